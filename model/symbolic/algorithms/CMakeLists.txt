find_package(Boost REQUIRED)
find_package(Threads REQUIRED)
taemu_library(symbolic
  SOURCES *.cpp
  PUBLIC taemu_storage taemu_zone_graph
  PRIVATE Boost::headers Threads::Threads)
