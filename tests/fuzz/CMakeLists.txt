# fuzzer.cpp is compiled in every tree, so that it is linted too.
taemu_library(fuzz_targets
  SOURCES fuzzer.cpp link.cpp recordings.cpp targets.cpp
  PRIVATE taemu_board taemu_recording taemu_scenario taemu_tester taemu_uppaal taemu_formats)
set_source_files_properties(fuzzer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
taemu_test(fuzz SOURCES replay_test.cpp LINK taemu_fuzz_targets taemu_os)

if(TAEMU_FUZZER)
  foreach(parser board formats recording scenario source uppaal)
    target_compile_options(taemu_${parser} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_executable(fuzzer fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE taemu_fuzz_targets -fsanitize=fuzzer)
endif()
