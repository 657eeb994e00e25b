# A UART in the loop. Paths are relative to this file.
model: uart.xml

# The head of uart.xml explains these, and has more. Times are in ns.
constants:
  BAUD: 9600
  DATA_BITS: 8
  PARITY: 0  # 0 is none, 1 odd and 2 even
  STOP_BITS: 1
  TOLERANCE: 2  # percent
  tIDLE: 0  # a longer pause fails; 0 is no limit
  tRESET: 0  # how long the device needs to make its lines idle
  # tECHO: 5_000_000  # the time for an echo, if the default for this BAUD does not suit
  CHECK_TX: true  # false if it has no tx; then drop that port, and all that names Tx below it
  SEND_RX: true  # false if it has no rx; likewise for Rx

# The model counts nanoseconds. The base clock only dates the edges, so it is fast.
clock: {frequency: 20 GHz, time_unit: 1 ns}
run: {duration: 50 ms, policy: random, seed: 1}

devices:
  - process: Tx
    lua: uart.lua
    ports:  # `pin` is the device's name for it
      - {pin: tx, direction: out, variable: tx}
      - {pin: rx, direction: in, variable: rx}
      # If the device shows what it has read:
      # - {pin: rx_valid, direction: out, variable: rx_valid}
      # - {pin: rx_data, direction: out, variable: rx_data}

queries:
  - {name: sends a frame, formula: E<> Tx.stop}
  - {name: parity is right, formula: "A[] !Tx.wrong_parity && !Rx.wrong_parity"}
  # If the device sends back each frame that it receives:
  - {name: echoes the data, formula: "A[] Tx.done imply Rx.had(Tx.count - 1, Tx.data)"}
  - {name: echoes in time, formula: "A[] Tx.count < Rx.count imply Rx.age[Tx.count % DEPTH] <= tECHO"}
  # If it shows what it has read:
  # - {name: reads the data, formula: "A[] rx_valid imply rx_data == Rx.data"}
  # - {name: reads in time, formula: "A[] Reader.count < Rx.count imply Rx.age[Reader.count % DEPTH] <= tREAD"}

values: [Tx.data, Rx.data]

trace: {signals: ["pins.*", "*.location"], to: 1_000_000_000}  # the first second
allow: [race, no-observer]  # what `taemu lint` finds in the model is meant
