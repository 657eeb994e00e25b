taemu_library(network SOURCES network.cpp text.cpp)
