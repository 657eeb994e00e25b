find_package(Boost REQUIRED)
find_package(Threads REQUIRED)
taemu_library(board COLD
  SOURCES *.cpp
  PUBLIC taemu_export taemu_lowering taemu_os taemu_scenario
  PRIVATE taemu_devices taemu_periphery taemu_synth Boost::headers Threads::Threads)
taemu_embed(taemu_board taemu::hardware cells.v icebreaker.yaml icestick.yaml link.v)
