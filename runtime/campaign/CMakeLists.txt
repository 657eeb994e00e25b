taemu_library(campaign
  SOURCES assess.cpp batch.cpp prepare.cpp requirements.cpp review.cpp single_run.cpp verifyta.cpp window.cpp
  PUBLIC taemu_report taemu_uppaal
  PRIVATE taemu_engines taemu_lint taemu_tester taemu_tools taemu_trace)
