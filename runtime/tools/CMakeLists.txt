taemu_library(tools SOURCES program.cpp)
