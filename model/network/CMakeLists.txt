taemu_library(network SOURCES estimate.cpp footprint.cpp network.cpp text.cpp walk.cpp)
