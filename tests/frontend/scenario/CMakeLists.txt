taemu_test(scenario SOURCES scenario_test.cpp LINK taemu_scenario)
