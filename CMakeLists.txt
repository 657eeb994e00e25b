cmake_minimum_required(VERSION 3.22)
project(taemu VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  # The build type is the parent project's to choose, so only taemu's own folders get the flags.
  string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

option(TAEMU_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TAEMU_INSTALL "Make the rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})
option(TAEMU_WERROR "Treat warnings as errors" OFF)
option(TAEMU_FUZZER "Build the fuzzer of the parsers; needs Clang" OFF)

include(cmake/targets.cmake)
include(cmake/add_test.cmake)
find_package(PkgConfig REQUIRED)
include(cmake/systemc.cmake)
if(NOT TARGET PkgConfig::SystemC)
  message(FATAL_ERROR "pkg-config finds no SystemC. Install libsystemc-dev, or add its folder to PKG_CONFIG_PATH.")
endif()
find_package(fmt REQUIRED)

include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME taemu)
# CMake skips the install rules of an excluded folder, and builds its targets only where they are needed.
set(exclusion "")
if(NOT TAEMU_INSTALL)
  set(exclusion EXCLUDE_FROM_ALL)
endif()

foreach(folder
    model/support model/network model/jit model/semantics model/tester model/symbolic model/conformance
    model/periphery model/systemc model/hardware/circuit model/hardware/lowering frontend/source frontend/uppaal
    frontend/scenario frontend/scenario/wiring frontend/lint frontend/formats frontend/formats/flat
    frontend/formats/recording runtime/os runtime/results
    runtime/devices/capture runtime/devices runtime/engines/native/codegen runtime/engines
    runtime/hardware/export runtime/hardware/cosim runtime/hardware/synth runtime/hardware/board
    runtime/output/waveform runtime/output
    runtime/campaign runtime/testgen runtime/driver runtime/apps/common runtime/apps/cli runtime/apps/library)
  add_subdirectory(${folder} ${exclusion})
endforeach()
set_target_properties(taemu PROPERTIES EXCLUDE_FROM_ALL OFF)
add_executable(taemu::program ALIAS taemu)

if(TAEMU_INSTALL)
  include(cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/package.cmake)
  endif()
endif()

if(TAEMU_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
  foreach(folder support cases docs frontend/formats frontend/scenario frontend/source frontend/uppaal fuzz
      install integration/board integration/cli integration/devices integration/hardware integration/html integration/library
      integration/lint integration/protocols integration/slurm integration/waveform integration/wiring lint model
      model/compiler model/conformance model/symbolic runtime/devices runtime/driver runtime/engines runtime/hardware runtime/os runtime/output
      runtime/results scenarios)
    add_subdirectory(tests/${folder})
  endforeach()
endif()
