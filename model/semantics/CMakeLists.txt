taemu_library(semantics
  SOURCES candidates.cpp dependencies.cpp evaluator.cpp interpreter.cpp pairings.cpp rehearsal.cpp
          request_table.cpp successors.cpp
  PUBLIC taemu_network)
