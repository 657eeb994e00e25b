foreach(topic Verilog Vhdl Lua Avr Avr_Timers Avr_Units Avr_Chips Avr_Clocks Avr_Usart Avr_Spi Avr_Twi
    Avr_Adc Avr_Hex Arduino Julia Specification Ports Messages Untested
    Environment Wired Lines Replay Capture Gear Seed Coarse Hidden Engines Script Shrink Generate Generate_Pins
    Directed_Json)
  string(TOLOWER ${topic} file)
  taemu_script_test(Devices.${topic} ${file}_test)
endforeach()
