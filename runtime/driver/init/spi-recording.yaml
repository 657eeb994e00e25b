# A recording of an SPI bus. Paths are relative to this file.
model: spi.xml

# The head of spi.xml explains these, and has more. Times are in ns.
constants:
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
  # From that of your controller:
  tSU_MISO: 50
  tHD_MISO: 50
  CHECK_MISO: true  # false if the recording lacks it; then drop all that names miso below
  tIDLE: 0  # a longer pause fails; 0 is no limit
  tRESET: 0  # if the recording starts in mid-transfer, the time of a pause

clock: {time_unit: 1 ns}
run: {policy: random}  # the model leaves its choices open

devices:
  - process: [Clock, Data]
    capture: spi.vcd
    ports:  # `pin` is the signal's name in the recording
      - {pin: SCK, direction: out, variable: sck}
      - {pin: CS, direction: out, variable: cs_n}
      - {pin: MOSI, direction: out, variable: mosi}
      - {pin: MISO, direction: inout, variable: miso}  # on an inout, z is high; or give pull: down

queries:
  - {name: has a transfer, formula: E<> Clock.done}
  - {name: mosi moves, formula: E<> has_both_levels(Data.mosi_word)}
  - {name: miso moves, formula: E<> has_both_levels(Data.miso_word)}

values: [Data.mosi_word, Data.miso_word]

trace: {signals: ["pins.*", "*.location"], to: 1_000_000_000}  # the first second
allow: [race, impossible-guard, masked-timeout]  # what `taemu lint` finds in the model is meant
