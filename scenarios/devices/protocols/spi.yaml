# An SPI controller in the loop; for a peripheral, see the end. Paths are relative to this file.
model: spi.xml

# The head of spi.xml explains these, and has more. Times are in ns.
constants:
  PERIPHERAL: false
  MODE: 0
  WORD_BITS: 8
  LSB_FIRST: false
  # From the datasheet of your peripheral:
  fSCK: 1000  # kHz
  tCH: 400
  tCL: 400
  tCSS: 250
  tCSH: 250
  tCSD: 500
  tSU: 50
  tHD: 50
  tV: 100
  tIDLE: 0  # a longer pause fails; 0 is no limit
  tRESET: 0  # how long the device needs to make its lines idle

# The model counts nanoseconds. The base clock only dates the edges, so it is fast.
clock: {frequency: 20 GHz, time_unit: 1 ns}
run: {duration: 5 ms, policy: random, seed: 1}

devices:
  - process: [Clock, Data]
    lua: spi.lua
    ports:  # `pin` is the device's name for it
      - {pin: sck, direction: out, variable: sck}
      - {pin: cs_n, direction: out, variable: cs_n}
      - {pin: mosi, direction: out, variable: mosi}
      - {pin: miso, direction: in, variable: reply}
      # If the device shows what it has read:
      # - {pin: rx_valid, direction: out, variable: rx_valid}
      # - {pin: rx_data, direction: out, variable: rx_data}

queries:
  - {name: makes a transfer, formula: E<> Clock.done}
  - {name: mosi moves, formula: E<> has_both_levels(Data.mosi_word)}
  # If it shows what it has read:
  # - {name: reads the reply, formula: "A[] rx_valid imply rx_data == Peripheral.word"}
  # - {name: shows a word, formula: E<> rx_valid}

values: [Data.mosi_word, Peripheral.word]

trace: {signals: ["pins.*", "*.location"], to: 1_000_000_000}  # the first second
allow: [race, impossible-guard, masked-timeout]  # what `taemu lint` finds in the model is meant

# If the device is the peripheral, set PERIPHERAL. The process Controller then sends it random words.
# Give the device this process and these ports, and take these queries and values:
#
#   - process: Reply
#     ports:
#       - {pin: sck, direction: in, variable: dut_sck}
#       - {pin: cs_n, direction: in, variable: dut_cs_n}
#       - {pin: mosi, direction: in, variable: dut_mosi}
#       - {pin: miso, direction: out, variable: dut_miso}  # inout, if the device releases it
#
# queries:
#   - {name: miso moves, formula: E<> has_both_levels(Controller.answer)}
#   # If it sends back each word during the next:
#   - {name: echoes the word, formula: "A[] Controller.words > 1 imply Controller.answer == Controller.previous"}
#   # If it shows what it has read, with the ports rx_valid and rx_data as above:
#   #   - {name: reads the word, formula: "A[] rx_valid imply rx_data == Controller.word"}
#   #   - {name: shows a word, formula: E<> rx_valid}
#
# values: [Controller.word, Controller.answer]
