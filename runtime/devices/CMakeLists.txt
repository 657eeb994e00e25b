taemu_library(devices COLD
  SOURCES *.cpp */build.cpp hdl/*.cpp verilog/delays.cpp verilog/language.cpp verilog/pads.cpp verilog/pins.cpp
    vhdl/bench.cpp vhdl/entity.cpp vhdl/initial.cpp vhdl/rewrite.cpp vhdl/tokens.cpp
  PUBLIC taemu_os taemu_scenario)
taemu_embed(taemu_devices taemu::devices protocol.hpp serve.hpp hdl/edges.hpp hdl/module.hpp verilog/harness.cpp
  vhdl/transcript.hpp vhdl/vpi_harness.cpp)

# The plug-ins are programs of their own, each built only where its library is installed.
if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(plugins)
endif()
# taemu_plugin(NAME SOURCES ... LINK ... [COMPONENT ...]) makes the program taemu-NAME.
function(taemu_plugin name)
  cmake_parse_arguments(arg "" "COMPONENT" "SOURCES;LINK" ${ARGN})
  if(NOT arg_COMPONENT)
    set(arg_COMPONENT ${CMAKE_INSTALL_DEFAULT_COMPONENT_NAME})
  endif()
  add_executable(taemu-${name} ${arg_SOURCES})
  target_include_directories(taemu-${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(taemu-${name} PRIVATE ${arg_LINK})
  set_target_properties(taemu-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    EXCLUDE_FROM_ALL OFF INSTALL_RPATH_USE_LINK_PATH ON)
  taemu_warnings(taemu-${name})
  if(PROJECT_IS_TOP_LEVEL)
    add_dependencies(plugins taemu-${name})
  endif()
  install(TARGETS taemu-${name} COMPONENT ${arg_COMPONENT})
endfunction()
add_subdirectory(avr)
add_subdirectory(lua)
