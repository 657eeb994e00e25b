find_package(nlohmann_json REQUIRED)
taemu_library(campaign COLD
  SOURCES *.cpp
  PUBLIC taemu_engines taemu_os
  PRIVATE taemu_output nlohmann_json::nlohmann_json)
