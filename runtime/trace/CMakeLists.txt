taemu_library(trace
  SOURCES layout.cpp names.cpp output_file.cpp selection.cpp timescale.cpp trace.cpp vcd.cpp view.cpp
  PUBLIC taemu_tester)
