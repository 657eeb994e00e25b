taemu_library(verify
  SOURCES reference.cpp verify.cpp witness.cpp
  PUBLIC taemu_campaign taemu_zones
  PRIVATE taemu_replay taemu_trace)
