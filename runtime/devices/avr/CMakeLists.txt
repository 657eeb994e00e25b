# These run in taemu itself, beside build.cpp.
target_sources(taemu_devices PRIVATE compiler.cpp cpp_tokens.cpp prototypes.cpp sketch.cpp)

pkg_check_modules(Simavr QUIET IMPORTED_TARGET simavr libelf)
if(Simavr_FOUND)
  taemu_plugin(avr
    SOURCES adc.cpp avr_device.cpp brown_out.cpp clock_control.cpp comparator.cpp counter.cpp crystal.cpp
      eeprom.cpp hex.cpp image.cpp instructions.cpp interrupts.cpp layouts.cpp mcu.cpp notation.cpp
      peripherals.cpp ports.cpp refusal.cpp registers.cpp spi.cpp timer.cpp twi.cpp twi_master.cpp
      unit_clock.cpp usart.cpp usart_receiver.cpp usart_slave_clock.cpp watchdog.cpp wires.cpp
    LINK PkgConfig::Simavr fmt::fmt
    COMPONENT taemu_avr)
endif()
