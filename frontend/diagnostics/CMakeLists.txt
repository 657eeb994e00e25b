taemu_library(diagnostics SOURCES codes.cpp diagnostic.cpp sources.cpp PUBLIC taemu_network)
