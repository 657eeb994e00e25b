# A Zeno timelock: from x == 1 on, the model fires for ever and time stands still.
# No hardware can do that, so the tester raises a fault.
model: zeno.xml

run:
  ticks: 5
  expect_fault: zeno # the scenario passes only if this fault is raised
