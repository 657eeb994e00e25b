taemu_library(kernel SOURCES board.cpp kernel.cpp search.cpp PUBLIC taemu_codegen)
