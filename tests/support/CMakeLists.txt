taemu_library(test_support SOURCES random_network.cpp PUBLIC taemu_uppaal)
