taemu_library(tester
  SOURCES arbiter.cpp conflicts.cpp diagnosis.cpp gauge.cpp late_policies.cpp lookahead.cpp monitor.cpp
          offers.cpp plan.cpp random.cpp register_map.cpp requests.cpp script.cpp stepper.cpp timers.cpp
  PUBLIC taemu_semantics)
