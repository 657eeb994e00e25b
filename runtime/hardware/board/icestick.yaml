# Lattice's iCEstick.
device: hx1k
package: tq144
programmer: ice40_generic
clock: {pin: 21, frequency: 12 MHz, pll: core}
uart: {in: 9, out: 8}
leds: {running: 99, failed: 97, passed: 95}
header: {
  J2.1: 78, J2.2: 79, J2.3: 80, J2.4: 81, J2.7: 87, J2.8: 88, J2.9: 90, J2.10: 91,
  J1.3: 112, J1.4: 113, J1.5: 114, J1.6: 115, J1.7: 116, J1.8: 117, J1.9: 118, J1.10: 119,
  J3.3: 62, J3.4: 61, J3.5: 60, J3.6: 56, J3.7: 48, J3.8: 47, J3.9: 45, J3.10: 44}
