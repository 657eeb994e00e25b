# A recording of an I2C bus. Paths are relative to this file.
model: i2c.xml

# The head of i2c.xml explains these, and has more. Times are in ns.
constants:
  RECORDED: true
  FAST: false  # Fast-mode, or else Standard-mode
  tTIMEOUT: 1_000_000  # a line that is stuck for longer fails
  tIDLE: 0  # a longer pause fails; 0 is no limit
  tRESET: 0  # if the recording starts in mid-transfer, the time of a pause

clock: {time_unit: 1 ns}
run: {policy: random}  # the model leaves its choices open

devices:
  - process: Bus
    capture: i2c.vcd
    ports:  # `pin` is the signal's name in the recording. On an inout, z is high
      - {pin: SCL, direction: inout, variable: scl}
      - {pin: SDA, direction: inout, variable: sda}

queries:
  - {name: has a transfer, formula: E<> Bus.free}

values: [Bus.data, Bus.ack]

trace: {signals: ["pins.*", "*.location"], to: 1_000_000_000}  # the first second
allow: [race, impossible-guard, no-observer]  # what `taemu lint` finds in the model is meant
