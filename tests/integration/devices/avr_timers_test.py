"""The AVR's timers, held to the datasheet's formulas and timing diagrams."""
from avr_test import FirmwareTest, gaps, needs_avr

WAIT = "#define WAIT __builtin_avr_delay_cycles\n"
# One count of timer 1, by a rising edge on T1. The timer is then as still as a stopped one.
COUNT = WAIT + """void count(int n) { DDRD |= 32; while (n--) { PORTD |= 32; PORTD &= ~32; } WAIT(4); }
#define MODE(m) (TCCR1A = (m) & 3, TCCR1B = (m) >> 2 << 3 | 7)
"""


def mode(number: int, action: int = 2, clock: int = 1) -> str:
    """Starts timer 1 with OC1A (PB1) at 99, and a TOP of 399 in ICR1 where that counts."""
    top = "ICR1 = 399;" if number in (8, 10, 12, 14) else ""
    return (f"DDRB = 2; TCCR1A = {action << 6 | number & 3}; TCCR1B = {number >> 2 << 3}; {top}"
            f"OCR1A = 99; TCCR1B |= {clock};")


@needs_avr
class Waveforms(FirmwareTest):
    def shape(self, body: str, cycles: int = 9000, pin: str = "PB1") -> tuple[int, int]:
        """The cycles high and low, once it has settled. The CPU is busy with long instructions."""
        code = f'int main(void) {{ {body} for (;;) asm("lpm\\nlpm" ::: "r0"); }}'
        changes = self.levels(code, cycles, pin)[2:]
        high = {fall - rise for rise, fall in zip(changes[::2], changes[1::2])}
        low = {rise - fall for fall, rise in zip(changes[1::2], changes[2::2])}
        self.assertEqual((len(high), len(low)), (1, 1), changes)
        return high.pop(), low.pop()

    def test_fast_pwm(self) -> None:
        for number, top in {5: 255, 6: 511, 7: 1023, 14: 399}.items():
            with self.subTest(number):
                self.assertEqual(self.shape(mode(number)), (100, top + 1 - 100))
        self.assertEqual(self.shape(mode(14, action=3)), (300, 100))

    def test_pwm_on_two_slopes(self) -> None:
        for number, top in {1: 255, 2: 511, 3: 1023, 8: 399, 10: 399}.items():
            with self.subTest(number):
                self.assertEqual(self.shape(mode(number)), (2 * 99, 2 * (top - 99)))
        self.assertEqual(self.shape(mode(10, action=3)), (600, 198))

    def test_leaving_pwm_takes_the_value_in_the_buffer(self) -> None:
        self.assertEqual(self.shape("DDRB = 2; TCCR1A = 1; OCR1A = 49; TCCR1A = 0x40; TCCR1B = 9;"), (50, 50))

    def test_a_running_timer_may_pass_through_a_reserved_mode(self) -> None:
        self.assertEqual(self.shape("DDRD = 32; OCR0A = 99; OCR0B = 24; TCCR0B = 9; TCCR0A = 0x23;",
                                    pin="PD5"), (25, 75))

    def test_toggling(self) -> None:
        for number, half in {0: 65536, 4: 100, 12: 400, 14: 400, 15: 100, 9: 198, 11: 198}.items():
            with self.subTest(number):
                self.assertEqual(self.shape(mode(number, action=1), 6 * half + 200), (half, half))

    def test_the_modes_of_the_narrow_timers(self) -> None:
        # TOP is 255 or OCRnA, and OCRnB is 10. Normal mode and CTC toggle the pin.
        shapes = {0: (256, 256), 1: (2 * 10, 2 * (255 - 10)), 2: (100, 100), 3: (11, 256 - 11),
                  5: (2 * 10, 2 * (99 - 10)), 7: (11, 100 - 11)}
        for timer, pin in ((0, "PD5"), (2, "PD3")):
            for number, expected in shapes.items():
                with self.subTest(timer=timer, mode=number):
                    action = 32 if number & 1 else 16
                    body = (f"DDRD = 40; OCR#A = 99; OCR#B = 10; TCCR#A = {action | number & 3};"
                            f"TCCR#B = {number >> 2 << 3 | 1};").replace("#", str(timer))
                    self.assertEqual(self.shape(body, pin=pin), expected)

    def test_a_mode_that_cannot_toggle_leaves_the_pin_to_its_port(self) -> None:
        self.assertEqual(len(self.levels(f"int main(void) {{ {mode(5, action=1)} PORTB = 2; }}")), 1)

    def test_timer_2_runs_on_in_power_save(self) -> None:
        code = "int main(void) { DDRB = 8; OCR2A = 99; TCCR2A = 0x42; TCCR2B = 1; SMCR = %d; sleep_cpu(); }"
        self.assertEqual(gaps(self.levels(code % 7, pin="PB3")), {100})
        self.assertEqual(self.levels(code % 5, pin="PB3"), [])

    def test_every_divider(self) -> None:
        for timer, pin, dividers in ((0, "PD6", (1, 8, 64, 256, 1024)),
                                     (2, "PB3", (1, 8, 32, 64, 128, 256, 1024))):
            for source, divider in enumerate(dividers, 1):
                with self.subTest(timer=timer, divider=divider):
                    body = f"DDRB = DDRD = 72; OCR{timer}A = 1; TCCR{timer}A = 0x42; TCCR{timer}B = {source};"
                    self.assertEqual(self.shape(body, 200 + 14 * divider, pin), (2 * divider, 2 * divider))

    def test_the_ends_of_the_range(self) -> None:
        self.assertEqual(self.shape(mode(5) + "OCR1A = 0;"), (1, 255))
        for number, value, changes in ((5, 255, 1), (1, 255, 1), (1, 0, 0), (8, 0, 0)):
            with self.subTest(number=number, value=value):
                body = mode(number).replace("= 99", f"= {value}")
                self.assertEqual(len(self.levels(f"int main(void) {{ {body} }}")), changes)

    def test_a_new_duty_waits_for_its_period(self) -> None:
        # The write comes in the middle of a pulse.
        for number, widths in {14: [100, 200], 10: [198, 398], 8: [99 + 199, 398]}.items():
            with self.subTest(number):
                body = mode(number) + "while (!(PINB & 2)); OCR1A = 199;"
                changes = self.levels(f"int main(void) {{ {body} }}")
                self.assertEqual([changes[1] - changes[0], changes[3] - changes[2]], widths)

    def test_the_prescaler_runs_freely_until_it_is_reset(self) -> None:
        code = WAIT + """int main(void) {
          DDRB = 2; WAIT(%d); %s PORTB = 2; TCCR0B = 4; while (!TCNT0); PORTB = 0;
        }"""
        free, later = (self.levels(code % (wait, "")) for wait in (10, 110))
        self.assertAlmostEqual(free[1], later[1], delta=4)
        for wait in (10, 110):
            rise, fall = self.levels(code % (wait, "GTCCR = 1 << PSRSYNC;"))
            self.assertAlmostEqual(fall - rise, 258, delta=4)

    def test_a_preload_sets_the_time_to_the_overflow(self) -> None:
        code = """ISR(TIMER1_OVF_vect, ISR_NAKED) { PORTB &= ~2; reti(); }
        int main(void) {
          DDRB = 2; TCNT1 = -1000; TIMSK1 = 1; sleep_enable(); sei(); TCCR1B = 1; PORTB |= 2; sleep_cpu();
        }"""
        # The first SBI takes 2 of the 1000 cycles. Waking, entering, JMP and CBI take 13 more.
        self.assertEqual(gaps(self.levels(code)), {1000 - 2 + 13})


@needs_avr
class Counts(FirmwareTest):
    def test_a_stopped_timer_keeps_its_count(self) -> None:
        self.assert_holds("""TCNT0 = 7; WAIT(50); CHECK(TCNT0 == 7);
          asm("out 0x25, %0\\nnop\\nnop\\nout 0x25, r1" :: "r"((char)1));
          WAIT(50); CHECK(TCNT0 == 10);""", WAIT)

    def test_a_load_reads_in_its_second_cycle(self) -> None:
        self.assert_holds("""char n; asm volatile("sts 0xb1, %1\\nlds %0, 0xb2" : "=r"(n) : "r"((char)1));
          CHECK(n == 1);""")

    def test_flags_come_as_the_count_leaves_their_value(self) -> None:
        self.assert_holds("""MODE(0); OCR1A = 0xfffe; OCR1B = 9; TCNT1 = 0xfffd;
          count(1); CHECK(TIFR1 == 0); count(1); CHECK(TIFR1 == 2); count(1); CHECK(TIFR1 == 3 && !TCNT1);
          TIFR1 = 0; CHECK(TIFR1 == 3); TIFR1 |= 1; CHECK(TIFR1 == 2); TIFR1 = 0xff; CHECK(!TIFR1);""", COUNT)

    def test_ctc_has_no_overflow(self) -> None:
        self.assert_holds("""MODE(4); OCR1A = 4; OCR1B = 9; count(5); CHECK(TIFR1 == 2 && TCNT1 == 0);
          TIFR1 = 2; MODE(12); ICR1 = 2; count(3); CHECK(TIFR1 == 32 && TCNT1 == 0);""", COUNT)

    def test_pwm_overflows_at_top_or_at_bottom(self) -> None:
        self.assert_holds("""OCR1A = OCR1B = 9; MODE(14); ICR1 = 4;
          count(4); CHECK(!TIFR1); count(1); CHECK(TIFR1 == 33); TIFR1 = 33;
          MODE(10); count(5); CHECK(TIFR1 == 32 && TCNT1 == 3);
          count(3); CHECK(TIFR1 == 32); count(1); CHECK(TIFR1 == 33 && TCNT1 == 1);""", COUNT)

    def test_a_count_that_misses_top_runs_on(self) -> None:
        self.assert_holds("""MODE(4); OCR1A = 4; OCR1B = 9; TCNT1 = 4; count(1); CHECK(TCNT1 == 5 && !TIFR1);
          TCNT1 = -3; count(3); CHECK(TCNT1 == 0 && TIFR1 == 1);
          MODE(14); ICR1 = 9; TCNT1 = -3; count(2); CHECK(TCNT1 == 0xffff);
          count(1); CHECK(!TCNT1);""", COUNT)

    def test_a_count_above_top_wraps_on_two_slopes_too(self) -> None:
        self.assert_holds("""ICR1 = 4; MODE(10); TCNT1 = -2; count(3); CHECK(TCNT1 == 1);
          count(4); CHECK(TCNT1 == 3);""", COUNT)

    def test_tsm_holds_the_timers_and_starts_them_together(self) -> None:
        self.assert_holds("""GTCCR = 0x83; TCCR0B = 2; TCCR1B = 2; WAIT(5); TCCR2B = 2; WAIT(99);
          CHECK(GTCCR == 0x83 && !TCNT0 && !TCNT1 && !TCNT2); GTCCR = 0; WAIT(80); GTCCR = 0x83;
          CHECK(TCNT0 == 10 && TCNT1 == 10 && TCNT2 == 10);""", WAIT)

    def test_prr_freezes_a_running_timer(self) -> None:
        self.assert_holds("""TCCR0B = 2; WAIT(80); power_timer0_disable(); WAIT(800); power_timer0_enable();
          CHECK(TCNT0 >= 10 && TCNT0 <= 12);""", WAIT)

    def test_the_noise_canceller_needs_four_equal_samples_and_takes_four_cycles(self) -> None:
        self.assert_holds("""DDRB = 3; asm("sts 0x81, %0\\nsbi 5, 0" :: "r"((char)0xc1)); WAIT(9);
          CHECK(ICR1 == 2 + 3 + 4); PORTB = 0; WAIT(9); TIFR1 = 32;
          asm("sbi 5, 0\\nnop\\ncbi 5, 0"); WAIT(9); CHECK(!(TIFR1 & 32));
          asm("sbi 5, 0\\nnop\\nnop\\ncbi 5, 0"); WAIT(9); CHECK(TIFR1 & 32);""", WAIT)

    def test_the_high_byte_passes_through_one_register(self) -> None:
        self.assert_holds("""TCNT1H = 1; CHECK(TCNT1 == 0); OCR1AH = 2; TCNT1L = 255; CHECK(TCNT1 == 0x2ff);
          MODE(0); (void)TCNT1L; count(1); CHECK(TCNT1H == 2);
          MODE(5); OCR1A = 0x123; CHECK(OCR1A == 0x23);""", COUNT)

    def test_a_forced_match_moves_only_the_pin(self) -> None:
        self.assert_holds("""DDRD = 64; TCCR0A = 0xc0; TCCR0B = 1 << FOC0A; WAIT(1);
          CHECK(PIND == 64 && !TIFR0 && !TCCR0B); TCCR0A = 0; WAIT(1); CHECK(!PIND);""", WAIT)

    def test_an_external_clock_on_falling_edges(self) -> None:
        self.assert_holds("""DDRD = 16; TCCR0B = 6; PORTD = 16; WAIT(9); CHECK(TCNT0 == 0);
          PORTD = 0; WAIT(9); CHECK(TCNT0 == 1);""", WAIT)

    def test_a_capture_comes_three_cycles_after_its_edge(self) -> None:
        self.assert_holds("""DDRB = 3; asm("sts 0x81, %0\\nsbi 5, 0" :: "r"((char)0x41)); WAIT(9);
          CHECK(ICR1 == 2 + 3 && TIFR1 & 32); TIFR1 = 32; PORTB = 0; WAIT(9); CHECK(!(TIFR1 & 32));
          TCCR1B = 1; PORTB = 1; PORTB = 0; WAIT(9); CHECK(TIFR1 & 32);""", WAIT)


@needs_avr
class Refusals(FirmwareTest):
    def test_modes_that_are_not_checked(self) -> None:
        for body, cause in {
            mode(13): "it counts in mode 13 (WGM in TCCR1A)",
            mode(10, action=1): "COM1A is 1 (toggle) in mode 10",
            "TCCR0A = 0x13; TCCR0B = 1;": "COM0B is 1 (toggle) in mode 3",
            "TCNT1 = 300;" + mode(5): "TCNT1 is above TOP in mode 5",
            mode(1) + "_delay_us(20); TCNT1 = 0;": "clears TCNT1 on the way down",
            "power_timer0_disable(); OCR0A = 1;": "OCR0A of timer 0 while PRR",
        }.items():
            with self.subTest(body):
                self.assert_refused(self.scenario(f"int main(void) {{ {body} }}"), r"s\.yaml:6", cause)

    def test_timers_of_other_chips(self) -> None:
        for mcu, body, cause in (("attiny85", "TCCR1 = 1;", "timer 1"), ("attiny85", "TIMSK = 4;", "TOIE1"),
                                 ("atmega644", "ASSR = 32; TIMSK2 = 1;", "asynchronous mode (AS2 in ASSR)"),
                                 ("atmega644", "ASSR = 32; while (ASSR & 1);", "reads ASSR after asynch"),
                                 ("atmega644", "ASSR = 32; while (!TIFR2);", "reads TIFR2 after asynch"),
                                 ("atmega644", "TCCR2B = 1; SMCR = 7; sleep_cpu();", "SM = 3 in SMCR while"),
                                 ("atmega644", mode(14, action=1), "COM1A is 1 (toggle) in mode 14"),
                                 ("atmega32u4", "TCCR4B = 1;", "timer 4"),
                                 ("atmega2560", "TCCR0A = 0x80; TCCR1A = 8;", "the modulator"),
                                 ("atmega1281", "TCCR4B = 7;", "an external clock (CS = 7) in TCCR4B")):
            with self.subTest(mcu, body=body):
                scenario = self.scenario(f"int main(void) {{ {body} }}", "{pin: PB1, direction: out, "
                                         "channel: answer}", mcu=mcu)
                self.assert_refused(scenario, r"s\.yaml:6", cause)
