taemu_library(diagnostics SOURCES allowances.cpp codes.cpp diagnostic.cpp sources.cpp PUBLIC taemu_network)
