"""Arduino sketches with the real core: the examples and their twins, tabs, prototypes and libraries."""
import os
import shutil
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

from airbag import EXAMPLES
from avr_bench import BenchTest, Wave, level_at, times, wave_of
from avr_test import needs_avr
from avr_twi_test import FREE, SCL, decode, phases
from avr_usart_test import frame
from program import call, run

needs_core = unittest.skipUnless(Path("/usr/share/arduino/hardware/arduino/avr").is_dir(),
                                 "needs arduino-core-avr")
# A check that holds gives a pulse on pin 9, which is PB1.
CHECK = "#define CHECK(x) do { if (!(x)) for (;;); DDRB |= 2; PORTB |= 2; PORTB &= ~2; } while (0)\n"


def changes_in(text: str) -> int:
    return len(wave_of([level for byte in text.encode() for level in frame(byte)], 0, 1))


@needs_avr
@needs_core
class Examples(BenchTest):
    def check(self, name: str, changes: int, right: str, wrong: str, blame: str) -> None:
        folder = Path(shutil.copytree(EXAMPLES / "arduino" / name, self.folder / name))
        done = run(folder / f"{name}.yaml", self.folder / "out")
        self.assertEqual((done.status, done.report["ports"][-1]["events"]), (0, changes), done.errors)
        sketch = folder / f"{name}.ino"
        sketch.write_text(sketch.read_text().replace(right, wrong))
        twin = run(folder / f"{name}.yaml", self.folder / "out")
        self.assertEqual((twin.status, twin.report["faults"][0]["kind"]), (1, "conformance"))
        self.assertRegex(twin.report["faults"][0]["message"], blame)

    def test_blink(self) -> None:
        self.check("blink", 5, "delay(20)", "delayMicroseconds(20000)", "early")

    def test_fade(self) -> None:
        self.check("fade", 53, "delay(10)", "delay(6)", "early")

    def test_echo(self) -> None:
        self.check("echo", changes_in("Hi!"), "void loop() {", "void loop() { delay(2);", "late|did not come")

    def test_meter(self) -> None:
        self.check("meter", changes_in("300\r\n812\r\n155\r\n"), "delay(20)", "Serial.flush(); delay(20)",
                   "late|did not come")


@needs_avr
@needs_core
class SketchTest(BenchTest):
    def sketch(self, setup: str, before: str = "", after: str = "", **keys: Any) -> dict[str, Wave]:
        self.write("s.ino", f"{CHECK}{before}\nvoid setup() {{ {setup} }}\nvoid loop() {{}}\n{after}")
        return self.probe(setup, firmware="s.ino", frequency="16 MHz", **keys)


class Building(SketchTest):
    def test_prototypes(self) -> None:
        self.sketch("""CHECK(table[0]() == 1); CHECK(Box().get() == 2); CHECK(twice(Point{3}).x == 6);
          CHECK(larger(4, 5) == 5); CHECK(map(0.5f, 2.f) == 1); CHECK(chosen() == 7); CHECK(hidden() == 8);
          CHECK(step(ON) == 9);""", """
          const char* text = "void fake() { // }"; /* int other() { */
          int (*table[])() = {one};
          struct Box { int twice, a; Box(); int get() { return two(); } };
          Box::Box() : twice{1}, a{2} {}
          typedef struct { int x; } Point;
          enum class Unused { x };
          enum State { OFF, ON };
          static int hidden();
          namespace own { int one(int) { return '}'; } }
          """, """
          int one() { return 1; }
          static inline int __attribute__((noinline))
          two(void) { return 2; }
          Point twice(const Point& p) { return {2 * p.x}; }
          template <class T> T larger(T a, T b) { return a > b ? a : b; }
          float map(float a, float b) { return a * b; }
          #if 0
          Missing chosen() { {
          #else
          int chosen() { return 7; }
          #endif
          int hidden() { return 8; }
          int step(State s, int) { return 0; }
          int step(State s) { return 8 + s; }
          bool operator==(Point a, Point b) { return a.x == b.x; }
          ISR(INT1_vect) { one(); }
          """)

    def test_tabs_as_editors_save_them(self) -> None:
        self.write("b \"tab\".INO", "\ufeffint late = early + 1;\r\nint last() { return late; } // end")
        self.write("A.ino", "int early = 4;\n")
        self.write("part.h", 'extern "C" int in_c(void); int in_cpp();')
        self.write("part.c", "int in_c(void) { int class = 1; return class; }")
        (self.folder / "src/deep").mkdir(parents=True)
        self.write("src/deep/more.cpp", "#include <EEPROM.h>\nint in_cpp() { return EEPROM.read(0); }")
        self.write("other.ino", "void setup() {}\nvoid loop() {}")
        self.write("bare.c", "#include <avr/interrupt.h>\nEMPTY_INTERRUPT(INT0_vect)\nint main(void) {}")
        self.sketch("CHECK(last() == 5); CHECK(in_c() + in_cpp() == 256);", '#include "part.h"')
        self.write("A.ino", "int early = 5;\n")
        self.sketch("CHECK(last() == 6);")

    def test_a_library_of_the_users(self) -> None:
        (self.folder / "Own/src/avr").mkdir(parents=True)
        self.write("Own/src/Own.h", "int own();")
        self.write("Own/src/avr/Own.cpp", "#include <Own.h>\nint own() { return 3; }")
        self.write("s.ino", CHECK + "#include <Own.h>\nvoid setup() { CHECK(own() == 3); }\nvoid loop() {}")
        self.probe("CHECK(1);", firmware=["s.ino", "Own/src/avr/Own.cpp"], frequency="16 MHz")

    def test_errors_are_in_the_users_files(self) -> None:
        scenario = self.bench("", firmware="s.ino", frequency="16 MHz")
        whole = "void setup() { f(); }\nvoid loop() {}\n"
        for main, tab, place, cause in (
                (whole + "\nvoid f() {\n  nothing();\n}", "", r"s\.ino:5", "was not declared"),
                (whole, "\n\nvoid f() { int x = ; }", r"tab\.ino:3", "expected primary-expression"),
                (whole, "\nNo f() {}", r"tab\.ino:2", "does not name a type"),
                ("\n#include <Absent.h>\n" + whole, "", r"s\.ino:2", "Absent.h: No such file"),
                (whole + "void f() { {", "", r"s\.ino:3", "at end of input"),
                ("void setup() {}", "", r"s\.yaml:1", "undefined reference to `loop'")):
            with self.subTest(cause):
                self.write("s.ino", main)
                self.write("tab.ino", tab)
                self.assert_refused(scenario, place, cause)

    def test_what_is_missing(self) -> None:
        self.write("s.ino", "void setup() {}\nvoid loop() {}\n")
        self.assert_refused(self.scenario("", firmware="s.ino", mcu="atmega2560"), r"s\.yaml:7", "the ADC")
        with mock.patch.dict(os.environ, TAEMU_ARDUINO=str(self.folder)):
            done = call(self.scenario("", firmware="s.ino"), "--out", self.folder / "out")
        self.assertEqual(done.returncode, 3)
        self.assertIn("arduino-core-avr", done.stdout + done.stderr)


class Libraries(SketchTest):
    def test_wire_between_two_boards(self) -> None:
        self.write("peer.ino", """#include <Wire.h>
          byte kept;
          void setup() {
            Wire.begin(0x20);
            Wire.onReceive([](int) { kept = Wire.read(); });
            Wire.onRequest([] { Wire.write(kept + 1); Wire.write(kept + 2); });
          }
          void loop() {}""")
        waves = self.sketch("""Wire.begin(); delay(1); Wire.beginTransmission(0x20); Wire.write(7);
          CHECK(Wire.endTransmission(false) == 0); CHECK(Wire.requestFrom(0x20, 2) == 2);
          CHECK(Wire.read() == 8 && Wire.read() == 9);
          Wire.beginTransmission(0x21); CHECK(Wire.endTransmission() == 2);""", "#include <Wire.h>",
                            lines=FREE, peer={"avr": "peer.ino", "mcu": "atmega328p", "frequency": "16 MHz"})
        self.assertEqual(decode(waves), "S 40+ 07+ S 41+ 08+ 09- P S 42- P")
        low, high = phases(waves[SCL])
        self.assertEqual(low[1] + high[1], 10)

    def test_spi_eeprom_and_tone(self) -> None:
        waves = self.sketch("""SPI.begin(); SPI.beginTransaction(SPISettings(125000, MSBFIRST, SPI_MODE0));
          CHECK(SPI.transfer(0xa6) == 255); long start = micros(); EEPROM.write(3, 9);
          CHECK(EEPROM.read(3) == 9 && (micros() - start) / 100 == 33); tone(7, 5000);""",
                            "#include <EEPROM.h>\n#include <SPI.h>", outputs="PB3 PB5 PD7", ties={"PB4": 1},
                            ticks=5000)
        self.assertEqual([level_at(waves["PB3"], time) for time in times(waves["PB5"])[::2]],
                         [1, 0, 1, 0, 0, 1, 1, 0])
        self.assertAlmostEqual(waves["PD7"][10][0] - waves["PD7"][0][0], 1000, delta=6)

    def test_one_tone_straight_after_another(self) -> None:
        edges = times(self.sketch("tone(7, 4000); delay(1); noTone(7); tone(7, 5000);", outputs="PD7")["PD7"])
        self.assertAlmostEqual(edges[-1] - edges[-11], 1000, delta=6)

    def test_pulse_in_and_an_interrupt_that_ends_a_sleep(self) -> None:
        self.sketch("""CHECK(labs(pulseIn(4, HIGH) - 500) < 10);
          attachInterrupt(0, [] { woken = micros(); }, RISING); while (!woken) sleep_mode();
          CHECK(abs(woken - 2500) < 16);""", "#include <avr/sleep.h>\nvolatile long woken;",
                    inputs={"PD4": [(200, 1), (700, 0)], "PD2": [(2500, 1)]})

    def test_software_serial(self) -> None:
        waves = self.sketch("port.begin(9600); while (!port.available()); port.write(port.read() + 1);",
                            "#include <SoftwareSerial.h>\nSoftwareSerial port(2, 3);", outputs="PD3",
                            inputs={"PD2": [(0, 1), *wave_of(frame(0x54), 500, 104.17)]})
        sent = waves["PD3"][1:]
        self.assertEqual([level_at(sent, sent[0][0] + 52 + 104 * i) for i in range(10)], frame(0x55))
