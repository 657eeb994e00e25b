# The UART of ../protocols/uart.yaml, with a clock that a board has:
#   taemu board uart-board.yaml --simulate --board icestick
model: ../protocols/uart.xml

constants:
  UNIT: 1000  # times are in us
  BAUD: 9600
  SEND_RX: true

clock: {frequency: 12 MHz, time_unit: 1 us, timers: narrow}
run: {duration: 10 ms, policy: random, seed: 1}

devices:
  - process: Tx
    lua: ../protocols/uart.lua
    ports:
      - {pin: tx, direction: out, variable: tx}
      - {pin: rx, direction: in, variable: rx}

queries:
  - {name: sends a frame, formula: E<> Tx.stop}
  - {name: echoes the data, formula: "A[] Tx.done imply Rx.had(Tx.count - 1, Tx.data)"}
  - {name: echoes in time, formula: "A[] Tx.count < Rx.count imply Rx.age[Tx.count % DEPTH] <= tECHO"}

values: [Tx.data, Rx.data]

trace: {signals: ["pins.*", "*.location"], to: 10_000}
allow: [race, no-observer]
