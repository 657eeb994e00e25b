taemu_library(semantics
  SOURCES *.cpp compiler/*.cpp
  PUBLIC taemu_jit taemu_network)
