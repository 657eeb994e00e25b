taemu_library(semantics SOURCES evaluator.cpp PUBLIC taemu_network)
