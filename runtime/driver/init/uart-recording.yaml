# A recording of a UART. Paths are relative to this file.
model: uart.xml

# The head of uart.xml explains these, and has more. Times are in ns.
constants:
  BAUD: 9600
  DATA_BITS: 8
  PARITY: 0  # 0 is none, 1 odd and 2 even
  STOP_BITS: 1
  TOLERANCE: 2  # percent
  tIDLE: 0  # a longer pause fails; 0 is no limit
  tRESET: 0  # if the recording starts in mid-transfer, the time of a pause
  tSAMPLE: 0  # the sample period, if that is more than about 1% of a bit
  CHECK_RX: false  # true to judge a second line; then add Rx to `process`, its port, and Rx.data

clock: {time_unit: 1 ns}
run: {policy: random}  # the model leaves its choices open

devices:
  - process: [Tx]
    capture: uart.vcd
    ports:  # `pin` is the signal's name in the recording
      - {pin: TX, direction: out, variable: tx}
      # - {pin: RX, direction: out, variable: rx}

queries:
  - {name: has a frame, formula: E<> Tx.stop}
  - {name: parity is right, formula: "A[] !Tx.wrong_parity && !Rx.wrong_parity"}

values: [Tx.data]

trace: {signals: ["pins.*", "*.location"], to: 1_000_000_000}  # the first second
allow: [race, no-observer]  # what `taemu lint` finds in the model is meant
