taemu_library(engines
  SOURCES audit.cpp emulator.cpp find_divider.cpp judge.cpp recorder.cpp systemc_engine.cpp
  PUBLIC taemu_tester
  PRIVATE taemu_systemc)
