taemu_library(codegen COLD
  SOURCES *.cpp
  PUBLIC taemu_tester)
