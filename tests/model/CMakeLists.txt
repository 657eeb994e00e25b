taemu_test(model SOURCES circuit_test.cpp model_test.cpp LINK taemu_circuit taemu_tester taemu_uppaal)
