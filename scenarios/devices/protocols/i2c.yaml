# An I2C controller in the loop; for a target, see the end. Paths are relative to this file.
model: i2c.xml

# The head of i2c.xml explains these, and has more. Times are in ns.
constants:
  TARGET: false
  FAST: false  # Fast-mode, or else Standard-mode
  tTIMEOUT: 1_000_000  # a line that is stuck for longer fails
  tIDLE: 0  # a longer pause fails; 0 is no limit
  tRESET: 0  # how long the device needs to make its lines idle
  NACK: true  # the target withholds its first acknowledge, and some later ones
  # STRETCH: 0  # the longest clock stretching that the controller must allow for, if less than 0.9 ms

# The model counts nanoseconds. The base clock only dates the edges, so it is fast.
clock: {frequency: 20 GHz, time_unit: 1 ns}
run: {duration: 50 ms, policy: random, seed: 1}

devices:
  - process: Bus
    lua: i2c.lua
    ports:  # `pin` is the device's name for it
      - {pin: scl, direction: inout, variable: scl, drive: target_scl}
      - {pin: sda, direction: inout, variable: sda, drive: target_sda}
      # If a module leaves the buffer to its pad, add such as: input: scl_i, output: scl_o, enable_low: scl_t
      # If the device shows what it has read:
      # - {pin: rx_valid, direction: out, variable: rx_valid}
      # - {pin: rx_data, direction: out, variable: rx_data}

queries:
  - {name: makes a transfer, formula: E<> Bus.free}
  - {name: gets an acknowledge, formula: E<> Target.accepted}  # one that gives up needs NACK: false
  - {name: releases SDA, formula: "A[] Bus.high && Target.sends imply sda == target_sda"}
  # If it shows what it has read:
  # - {name: reads the reply, formula: "A[] rx_valid imply rx_data == Target.data"}
  # - {name: shows a byte, formula: E<> rx_valid}

values: [Bus.data, Bus.ack]

trace: {signals: ["pins.*", "*.location"], to: 1_000_000_000}  # the first second
allow: [race, impossible-guard, no-observer]  # what `taemu lint` finds in the model is meant

# If the device is a target, set TARGET, and ADDRESS to its address. The process Controller then writes to it,
# reads from it and calls other addresses. The ports stay as they are. Take these queries:
#
# queries:
#   - {name: acknowledges, formula: "A[] !Controller.unanswered"}
#   - {name: releases SDA, formula: "A[] !Controller.intruded"}
#   - {name: sends data, formula: E<> Controller.answered}
#   # If a read gives the last byte that was written:
#   - {name: reads back, formula: "A[] Controller.has_read() imply Controller.answer == Controller.data"}
#   # If it shows what it has read, with the ports rx_valid and rx_data as above:
#   #   - {name: reads the byte, formula: "A[] rx_valid imply rx_data == Controller.data"}
#   #   - {name: shows a byte, formula: E<> rx_valid}
