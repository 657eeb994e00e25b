# A remote control switches a television on and off. The model lets it send at any time.
model: remote.xml

clock:
  frequency: 1 kHz
  time_unit: 20 ms

run:
  duration: 10 s
  # An eager remote control would send in every round, and a lazy one never. Try another --seed.
  policy: random
  seed: 1

queries:
  - name: switches on
    formula: E<> Television.ON
  - name: never blocks
    formula: A[] not deadlock

trace:
  signals: [now, Remote.*, Television.*] # without the base clock, a trace is small
