"""The AVR's clock prescaler, and what keeps its own time: the EEPROM's writes and timer 2's crystal."""
from avr_bench import BenchTest, times
from avr_test import gaps, needs_avr

PROGRAM = """#define PROGRAM(mode, byte) (EECR = (mode) << 4, EEDR = byte, EECR |= 4, EECR |= 2)
uint8_t cell(void) { return eeprom_read_byte(0); }
ISR(EE_READY_vect, ISR_NAKED) { PINB |= 1; EECR &= ~8; reti(); }
"""
SECONDS = """ISR(TIMER2_OVF_vect) { MARK; }
void start(char source) { ASSR = 32; TCCR2B = source; while (ASSR & 31); TIMSK2 = 1; SMCR = 7; sei(); }
"""


@needs_avr
class Prescaler(BenchTest):
    def test_it_divides_the_cpu_and_the_timers(self) -> None:
        body = "".join(f'clock_prescale_set({n}); asm("nop\\nsbi 3, 0\\nsbi 3, 0");' for n in range(9))
        marks = times(self.probe(body, ticks=9000)["PB0"])
        self.assertEqual([end - start for start, end in zip(marks[::2], marks[1::2])],
                         [2 << n for n in range(9)])
        waves = self.probe("clock_prescale_set(2); DDRD = 64; OCR0A = 9; TCCR0A = 0x42; TCCR0B = 1;",
                           outputs="PD6")
        self.assertEqual(gaps(times(waves["PD6"])), {40})

    def test_it_needs_its_timed_sequence(self) -> None:
        self.probe("""CLKPR = 3; CHECK(CLKPR == 0); CLKPR = 0x83; CLKPR = 3; CHECK(CLKPR == 0);
          CLKPR = 128; WAIT(3); CLKPR = 3; CHECK(CLKPR == 0); clock_prescale_set(3); CHECK(CLKPR == 3);""")
        self.refuses("clock_prescale_set(9);", "that division is reserved")

    def test_the_watchdog_keeps_its_period_and_its_reset_undoes_the_division(self) -> None:
        marks = times(self.probe("""MCUSR = 0; wdt_disable(); asm("sbi 3, 0\\nsbi 3, 0");
          wdt_enable(WDTO_15MS); clock_prescale_set(4);""", ticks=20_000)["PB0"])
        self.assertEqual(marks[3] - marks[2], 2)
        self.assertAlmostEqual(marks[2], 16_000, delta=150)


@needs_avr
class BrownOut(BenchTest):
    def test_waking_takes_60_us_if_the_timed_sequence_switched_it_off(self) -> None:
        for mode, code, start in ((5, "sleep_bod_disable();", 60), (5, "sleep_bod_disable(); WAIT(3);", 6),
                                  (5, "MCUCR = 1 << BODS;", 6), (1, "sleep_bod_disable();", 0)):
            with self.subTest(code, mode=mode):
                waves = self.probe(f"PCMSK2 = PCICR = 4; SMCR = {mode}; {code} sei(); sleep_cpu();"
                                   "CHECK(!MCUCR);", "ISR(PCINT2_vect, ISR_NAKED) { PINB |= 1; reti(); }",
                                   inputs={"PD2": [(200, 1)]}, ticks=400)
                # The flag takes 3 cycles, and the handler 13.
                self.assertEqual(times(waves["PB0"]), [200 + 3 + start + 13])


@needs_avr
class Eeprom(BenchTest):
    def test_the_time_of_each_mode_whatever_the_clock(self) -> None:
        for mode, duration, division in ((0, 3300, 0), (1, 1800, 0), (2, 1800, 0), (0, 3300, 2)):
            with self.subTest(mode=mode, division=division):
                start, end = times(self.probe(f"""clock_prescale_set({division}); PROGRAM({mode}, 0);
                  PINB |= 1; EECR |= 8; sei(); sleep_mode();""", PROGRAM, ticks=4000)["PB0"])
                # The CPU halts for 2 cycles and marks in 2. The handler takes 13.
                self.assertEqual(end - start, duration + (13 - 4 << division))

    def test_what_each_mode_leaves(self) -> None:
        self.probe("""PROGRAM(0, 0x3c); CHECK(cell() == 0x3c); PROGRAM(2, 0x0f); CHECK(cell() == 0x0c);
          PROGRAM(0, 0xf0); CHECK(cell() == 0xf0); PROGRAM(1, 0); CHECK(cell() == 0xff);
          eeprom_write_byte((void*)E2END, 7); CHECK(eeprom_read_byte((void*)E2END) == 7 && cell() == 255);""",
                   PROGRAM, ticks=15_000)
        self.refuses("PROGRAM(3, 0);", "the reserved mode 3", PROGRAM)

    def test_it_needs_its_timed_sequence(self) -> None:
        self.probe("""EECR |= 2; CHECK(EECR == 0); EECR = 6; WAIT(9); CHECK(EECR == 0);
          EECR |= 4; WAIT(3); EECR |= 2; CHECK(EECR == 0); EECR |= 4; WAIT(2); EECR |= 2;
          CHECK(EECR == 2);""")

    def test_a_write_shuts_out_the_next_access(self) -> None:
        self.probe("""PROGRAM(0, 1); EEAR = 5; PROGRAM(1, 2); EECR |= 1;
          CHECK(EEAR == 0 && EECR == 2 && EEDR == 2); CHECK(cell() == 1);""", PROGRAM, ticks=4000)

    def test_a_write_outlasts_a_reset(self) -> None:
        self.probe("""if (MCUSR == 1) { wdt_enable(WDTO_15MS); _delay_ms(15); PROGRAM(0, 9); for (;;); }
          CHECK(EECR == 2); CHECK(cell() == 9);""", PROGRAM, ticks=20_000)


@needs_avr
class Crystal(BenchTest):
    def test_it_counts_seconds_in_power_save(self) -> None:
        waves = self.probe("start(5); for (;;) { sleep_cpu(); OCR2B = 0; while (ASSR & 31); }", SECONDS,
                           ticks=3_100_000)
        self.assertEqual((len(waves["PB0"]), gaps(times(waves["PB0"]))), (3, {128 * 256 * 10**6 // 32768}))

    def test_a_write_takes_two_edges(self) -> None:
        waves = self.probe("""ASSR = 32; TCNT2 = 9; OCR2A = 7; CHECK(ASSR == 0x38 && !TCNT2 && OCR2A == 7);
          while (ASSR & 31); MARK; OCR2B = 1; while (ASSR & 31); MARK; CHECK(TCNT2 == 9);""")
        self.assertAlmostEqual(gaps(times(waves["PB0"])).pop(), 2 * 10**6 / 32768, delta=5)

    def test_what_the_datasheet_warns_of(self) -> None:
        for body, cause in {"ASSR = 32; OCR2A = 1; OCR2A = 2;": "writes OCR2A again",
                            "start(1); OCR2A = 1; sleep_cpu();": "sleeps while ASSR shows a write",
                            "start(1); for (;;) sleep_cpu();": "sleeps again within",
                            "start(1); sleep_cpu(); return TCNT2;": "reads TCNT2 before",
                            "start(1); SMCR = 5; sleep_cpu();": "stops the crystal",
                            "clock_prescale_set(6); ASSR = 32;": "four times the crystal's frequency",
                            "ASSR = 64;": "sets EXCLK in ASSR"}.items():
            self.refuses(body, cause, SECONDS, frequency="8 MHz", ticks=9000)
