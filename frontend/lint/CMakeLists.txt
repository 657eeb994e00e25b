taemu_library(lint
  SOURCES channels.cpp choices.cpp findings.cpp guards.cpp lint.cpp locations.cpp loops.cpp races.cpp ranges.cpp
          reasoner.cpp survey.cpp timeouts.cpp traffic.cpp
  PUBLIC taemu_diagnostics
  PRIVATE taemu_semantics)
