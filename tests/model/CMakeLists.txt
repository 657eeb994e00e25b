taemu_test(model SOURCES model_test.cpp LINK taemu_tester taemu_uppaal)
