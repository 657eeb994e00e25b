taemu_library(verdicts SOURCES recorded.cpp verdicts.cpp PUBLIC taemu_scenario taemu_verifyta)
