# The iCEBreaker. PMOD2 is free only once the board with the buttons and LEDs is broken off.
device: up5k
package: sg48
programmer: ice40_generic
clock: {pin: 35, frequency: 12 MHz, pll: pad}
uart: {in: 6, out: 9}
leds: {passed: 37, failed: 11, active: low}
header: {
  PMOD1A.1: 4, PMOD1A.2: 2, PMOD1A.3: 47, PMOD1A.4: 45, PMOD1A.7: 3, PMOD1A.8: 48, PMOD1A.9: 46, PMOD1A.10: 44,
  PMOD1B.1: 43, PMOD1B.2: 38, PMOD1B.3: 34, PMOD1B.4: 31, PMOD1B.7: 42, PMOD1B.8: 36, PMOD1B.9: 32, PMOD1B.10: 28,
  PMOD2.1: 27, PMOD2.2: 25, PMOD2.3: 21, PMOD2.4: 19, PMOD2.7: 26, PMOD2.8: 23, PMOD2.9: 20, PMOD2.10: 18}
