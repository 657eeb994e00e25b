find_package(Threads REQUIRED)
taemu_library(driver COLD
  SOURCES *.cpp board/*.cpp hardware/*.cpp init/*.cpp load/*.cpp run/*.cpp tests/*.cpp
  PUBLIC taemu_board taemu_cosim taemu_engines taemu_formats taemu_os taemu_output taemu_testgen taemu_wiring
  PRIVATE taemu_campaign taemu_capture taemu_devices taemu_flat taemu_lint taemu_synth taemu_waveform
    Threads::Threads)
target_compile_definitions(taemu_driver PRIVATE TAEMU_VERSION="${PROJECT_VERSION}")
foreach(protocol uart spi i2c half-bridge)
  set(example ${PROJECT_SOURCE_DIR}/scenarios/devices/protocols/${protocol})
  taemu_embed(taemu_driver taemu::driver ${example}.xml ${example}.yaml ${example}.lua init/${protocol}-recording.yaml)
endforeach()
