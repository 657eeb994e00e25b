taemu_library(cosim
  SOURCES cosim.cpp dump.cpp hdl_benches.cpp mirror.cpp octave_bench.cpp simulators.cpp watched.cpp
  PUBLIC taemu_lowering
  PRIVATE taemu_engines taemu_export taemu_scenario taemu_tools)
