taemu_library(test_support
  SOURCES random_broadcasts.cpp random_network.cpp random_program.cpp random_symmetric.cpp
  PUBLIC taemu_uppaal)
