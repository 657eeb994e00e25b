# A button launches a rocket after a countdown. The guard `clk > 5` is strict, so it opens at tick 6.
# With no `queries` here, the model's own are checked.
model: rocket.xml

clock:
  frequency: 50 MHz
  divider: 50

run:
  ticks: 20
