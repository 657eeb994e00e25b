find_package(nlohmann_json REQUIRED)
taemu_library(steps SOURCES steps.cpp PUBLIC taemu_diagnostics PRIVATE nlohmann_json::nlohmann_json)
