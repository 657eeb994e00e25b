# An airbag controller, and two monitors that time it from impact to deployment.
# To see a requirement break, slow the controller down with --constant DELAY=21.
model: airbag.xml

clock:
  frequency: 50 MHz
  time_unit: 1 us # so a tick is 50 cycles

run:
  duration: 100 us

queries:
  - name: deploys within 20 us
    formula: A[] not Property1.failed
  # The controller takes 17 us. That this one breaks shows that the monitor works.
  - name: deploys within 15 us
    formula: A[] not Property2.failed
    expect: violated
  - name: airbag deploys
    formula: E<> Actuator.activated

trace:
  to: 40 # in ticks; nothing moves after that
