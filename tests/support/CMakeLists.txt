taemu_library(test_support SOURCES random_broadcasts.cpp random_network.cpp random_program.cpp PUBLIC taemu_uppaal)
