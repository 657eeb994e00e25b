taemu_library(campaign
  SOURCES assess.cpp batch.cpp hardware.cpp prepare.cpp requirements.cpp review.cpp single_run.cpp verifyta.cpp
          window.cpp
  PUBLIC taemu_report taemu_uppaal
  PRIVATE taemu_cosim taemu_engines taemu_export taemu_flat taemu_lint taemu_lowering taemu_synth taemu_tester
          taemu_tools taemu_trace)
