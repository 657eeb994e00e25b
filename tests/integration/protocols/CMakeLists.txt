foreach(topic Uart Spi I2c Other_Side Half_Bridge Parameters Values Init Idle_Ticks Released)
  string(TOLOWER ${topic} file)
  taemu_script_test(Protocols.${topic} ${file}_test)
endforeach()
