find_package(Threads REQUIRED)

# The program has the name `taemu` in this tree, so the library takes that name only as a file and once installed.
add_library(taemu_shared SHARED
  asmjit_stderr.cpp exit_guard.cpp hosted_run.cpp period.cpp pin_bridge.cpp session.cpp tester.cpp watchdog.cpp)
set_source_files_properties(asmjit_stderr.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(taemu::taemu ALIAS taemu_shared)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(taemu_shared PROPERTIES OUTPUT_NAME taemu EXPORT_NAME taemu LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INSTALL_RPATH_USE_LINK_PATH ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(taemu_shared PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(taemu_shared INTERFACE cxx_std_17)
taemu_declare(taemu_shared
  PUBLIC PkgConfig::SystemC
  PRIVATE taemu_apps Threads::Threads)
target_link_options(taemu_shared PRIVATE LINKER:--version-script=${exports} LINKER:--wrap=stderr)
taemu_warnings(taemu_shared)
