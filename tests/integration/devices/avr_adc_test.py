"""The ATmega328P's ADC, held to the datasheet's timing diagrams and its formula for the result."""
from avr_bench import BenchTest, times
from avr_test import ANSWER, gaps, needs_avr

READ = """int convert(char mux) { ADMUX = mux; ADCSRA = 0xc3; while (ADCSRA & 64); return ADC; }
ISR(ADC_vect, ISR_NAKED) { PINB |= 1; reti(); }
"""
# The write to ADCSRA ends 2 cycles after PB0 has changed.
START = 'asm("sbi 3, 0\\nsts 0x7a, %%0" :: "r"((char)%d));'
# The voltage tells the time.
RAMP = {"ADC0": [(time, time) for time in range(1, 1000)]}
HANDLER = 13  # to wake, enter, jump and mark


@needs_avr
class Results(BenchTest):
    def test_each_channel_in_steps_of_the_supply(self) -> None:
        levels = [0, 1, 511, 512, 1000, 1023, 1024, 77]
        body = "".join(f"CHECK(convert({64 + i}) == {min(level, 1023)});" for i, level in enumerate(levels))
        self.probe(body + "CHECK(convert(0x4e) == 225); CHECK(!convert(0x4f)); CHECK(convert(0xc7) == 350);",
                   READ, inputs={f"ADC{i}": [(0, level)] for i, level in enumerate(levels)})

    def test_millivolts_and_references(self) -> None:
        self.probe("""CHECK(convert(0x40) == 1000 * 1024L / 3300); CHECK(convert(0) == 1000 * 1024L / 3300);
          CHECK(convert(0xc0) == 1000 * 1024L / 1100); CHECK(convert(0x4e) == 1100 * 1024L / 3300);""",
                   READ, ties={"AVCC": 3300, "ADC0": 1000})
        self.probe("CHECK(convert(0) == 500);", READ, ties={"AVCC": 3300, "ADC0": 1000, "AREF": 2048})

    def test_the_temperature_sensor_has_314_mv(self) -> None:
        self.probe("CHECK(convert(0xc8) == 314 * 1024L / 1100);", READ)

    def test_digital_pins_and_analog_ones_read_both_ways(self) -> None:
        self.probe("""CHECK(convert(0x41) == 1023 && convert(0x42) == 0); CHECK(PINC == 3);
          DIDR0 = 1; CHECK(PINC == 2); DIDR0 = 0; UNTIL(PINC == 2); CHECK(convert(0x40) == 307);""", READ,
                   inputs={"PC1": [(0, 1)], "ADC0": [(0, 615), (600, 308), (900, 307)]})

    def test_adlar_acts_at_once_and_adcl_locks_the_result(self) -> None:
        self.probe("""CHECK(convert(0x40) == 0x2a7); ADMUX = 0x6f; CHECK(ADC == 0x2a7u << 6);
          (void)ADCL; ADCSRA = 0xd3; UNTIL(ADCSRA & 16); CHECK(ADCH == 0xa9); CHECK(convert(0x4f) == 0);""",
                   READ, ties={"ADC0": 0x2a7})

    def test_refusals(self) -> None:
        self.refuses("convert(0x49);", "the reserved channel 9", READ)
        self.refuses("convert(0x80);", "the reserved reference 2", READ)
        self.refuses("convert(0x40);", "shorts the voltage on AREF", READ, ties={"AREF": 512})
        self.refuses("convert(0x40);", "a clock above 1 MHz", READ, frequency="10 MHz")
        self.refuses("ADCSRB = 1; ADCSRA = 0xa0;", "uses the analog comparator")
        self.refuses("", "to give millivolts", inputs={"ADC0": [(9, 2500)]})
        self.refuses("", "PC0 and ADC0 overlap", inputs={"PC0": [], "ADC0": []})
        self.refuses("", "ADC0 is an analog input", outputs="ADC0")
        self.refuses("DDRC = 1;", "makes PC0 an output", ties={"ADC0": 0})
        ports = ANSWER + ", {pin: ADC0, direction: in, variable: level}"
        for mcu, cause in {"atmega2560": "does not simulate the ADC", "atmega328p": "has one bit"}.items():
            self.assert_refused(self.scenario("int main(void) {}", ports, mcu=mcu), r"s\.yaml:9", cause)


@needs_avr
class Timing(BenchTest):
    def test_the_first_conversion_takes_25_cycles_and_running_freely_13(self) -> None:
        for prescaler, divider in enumerate((2, 2, 4, 8, 16, 32, 64, 128)):
            with self.subTest(divider):
                body = f"sleep_enable(); sei(); {START % (0xe8 + prescaler)} for (;;) sleep_cpu();"
                start, *ends = times(self.probe(body, READ, ticks=100 + 66 * divider)["PB0"])
                # It starts on the next rising edge of its clock.
                self.assertEqual(ends[0] - start, 2 + (1 + 25) * divider + HANDLER)
                self.assertEqual(gaps(ends), {13 * divider})

    def test_the_instants_of_sampling(self) -> None:
        # A sample has the voltage of the cycle before.
        body = (f"int first, second; {START % 0xc3} while (ADCSRA & 64); first = ADC; {START % 0xc3}"
                "while (ADCSRA & 64); second = ADC;")
        first, second = times(self.probe(body, inputs=RAMP)["PB0"])
        edge = second + 2 + 8 - (second - first) % 8
        self.probe(body + f"CHECK(first == {first + 2 + 8 + 108 - 1}); CHECK(second == {edge + 12 - 1});",
                   inputs=RAMP)

    def test_a_trigger_resets_the_prescaler(self) -> None:
        waves = self.probe(f"""convert(0x40); EICRA = 3; ADCSRB = 2; ADCSRA = 0xb3; UNTIL(ADCSRA & 64);
          ADCSRA = 0xab; sei(); sleep_mode(); CHECK(ADC == {500 + 3 + 2 * 8 - 1});""", READ,
                           inputs={**RAMP, "PD2": [(500, 1), (700, 0), (800, 1)]})
        # The second edge finds the flag still set, and starts nothing.
        self.assertEqual(times(waves["PB0"]), [500 + 3 + 108 + HANDLER])

    def test_each_timer_flag_triggers(self) -> None:
        for source, (vector, mask) in enumerate({"0_COMPA": 2, "0_OVF": 1, "1_COMPB": 4, "1_OVF": 1,
                                                 "1_CAPT": 32}.items(), 3):
            with self.subTest(vector):
                period = 256 if vector[0] == "0" else 300
                waves = self.probe(f"""convert(0x40); ICR1 = 299; TCCR1A = 2; TCCR1B = 0x19; TCCR0B = 1;
                  TIMSK{vector[0]} = {mask}; ADCSRB = {source}; ADCSRA = 0xbb; sei();""",
                                   READ + f"EMPTY_INTERRUPT(TIMER{vector}_vect)")
                ends = times(waves["PB0"])
                self.assertAlmostEqual((ends[-1] - ends[1]) / (len(ends) - 2), period, delta=0.2)

    def test_the_channel_is_locked_when_a_conversion_starts(self) -> None:
        self.probe("""ADMUX = 0x40; ADCSRA = 0xe3; UNTIL(ADCSRA & 16); ADMUX = 0x41; ADCSRA = 0xb3;
          UNTIL(ADCSRA & 16); CHECK(ADC == 10); ADCSRA = 0xb3; UNTIL(ADCSRA & 16); CHECK(ADC == 20);
          ADCSRA = 16; WAIT(300); CHECK(ADCSRA == 0);""", ties={"ADC0": 10, "ADC1": 20})

    def test_noise_reduction_starts_a_conversion_and_power_down_stops_it(self) -> None:
        self.probe("TCCR2B = 1; ADCSRA = 0x8b; SMCR = 3; sei(); sleep_cpu(); CHECK(ADC == 10 && TCNT2 < 99);",
                   READ, ties={"ADC0": 10})
        self.assertEqual(self.probe("ADCSRA = 0xcb; SMCR = 5; sei(); sleep_cpu();", READ)["PB0"], [])
