find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
taemu_library(report
  SOURCES json.cpp junit.cpp output.cpp phrases.cpp steps.cpp terminal.cpp text.cpp
  PUBLIC taemu_verdicts
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
