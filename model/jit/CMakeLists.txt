find_package(asmjit REQUIRED)
taemu_library(jit COLD
  SOURCES *.cpp
  PRIVATE asmjit::asmjit)
