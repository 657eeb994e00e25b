taemu_test(symbolic
  SOURCES checker_test.cpp dead_variables_test.cpp hull_graph_test.cpp random_test.cpp search_test.cpp
    storage_test.cpp symmetry_test.cpp threads_test.cpp whole_ticks.cpp zone_graph_test.cpp zone_test.cpp
  LINK taemu_engines taemu_test_support taemu_symbolic)
# The plain search visits millions of states.
target_compile_options(symbolic_test PRIVATE -O1)
