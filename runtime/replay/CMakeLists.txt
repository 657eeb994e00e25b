taemu_library(replay SOURCES replay.cpp xtr.cpp PUBLIC taemu_tester PRIVATE taemu_steps taemu_zones)
