"""The AVR's CPU, ports, interrupts, sleep and watchdog, and the refusal of every other unit."""
import re

from avr_test import ANSWER, BUSY, FirmwareTest, gaps, macros_of, needs_avr

ONE_ASK = "stimuli: [{send: ask, at: 50}]"
NOP = '#define NOP asm volatile("nop")\n'
LOG = "volatile char log_;\n#define LOG(name, n) ISR(name##_vect) { log_ = log_ << 2 | n; }\n"


@needs_avr
class Cpu(FirmwareTest):
    def test_the_cycles_of_instructions(self) -> None:
        for text, cycles in {
            "nop": 1, "mul r2, r2": 2, "adiw r24, 1": 2, "lpm": 3, "push r0;pop r0": 4, "jmp 1f;1:": 3,
            "lds r0, 0x100": 2, "lds r0, 0x3e": 2, "sts 0x3e, r0": 2, "sbi 0x1e, 0": 2, "in r0, 0x3f": 1,
            "rcall 1f;rjmp 2f;1:ret;2:": 9, "call 1f;rjmp 2f;1:ret;2:": 10, "cpse r0, r0;lds r0, 0": 3,
            "cpse r0, r0;adiw r24, 12;nop": 3, "sbic 0x1e, 1;sbiw r24, 15;nop": 3,
            "sbi 0x1f, 0": 2 + 4,  # a read of the EEPROM halts the CPU
        }.items():
            with self.subTest(text):
                lines = f"sbi 5, 1;{text};cbi 5, 1".replace(";", "\\n")
                changes = self.levels(f'int main(void) {{ DDRB = 2; asm("{lines}"); }}', 400)
                self.assertEqual(gaps(changes), {cycles + 2})

    def test_the_stack_and_status_registers(self) -> None:
        self.assert_holds("""CHECK(SP == RAMEND - 2); SREG = 0x80; CHECK(SREG & 0x80);
          cli(); CHECK(!(SREG & 0x80)); GPIOR0 = 5; GPIOR2 = 6; CHECK(GPIOR0 + GPIOR2 == 11);""")

    def test_a_large_flash(self) -> None:
        self.assert_holds("""CHECK(SP == RAMEND - 3); CHECK(pgm_read_byte_far(0x30000) == 255 && RAMPZ == 3);
          EIND = 1; CHECK(EIND == 1);""", "#include <avr/pgmspace.h>", mcu="atmega2560")
        code = """ISR(INT2_vect, ISR_NAKED) { PORTB |= 2; PORTB &= ~2; for (;;); }
        int main(void) { DDRB = 2; EICRA = 0x30; EIMSK = 4; sei(); sleep_mode(); }"""
        done = self.passing(self.scenario(code, mcu="atmega2560", more=ONE_ASK))
        self.assertEqual(done.report["ports"][1]["max_latency_cycles"], 5 + 5 + 3 + 2)


@needs_avr
class Ports(FirmwareTest):
    def test_pull_ups(self) -> None:
        self.assert_holds("""CHECK(PINC == 0); PORTC = 0xff; NOP; CHECK(PINC == 0x7f);
          MCUCR = 1 << PUD; NOP; CHECK(PINC == 0); MCUCR = 0; PORTC = 1; NOP; CHECK(PINC == 1);""", NOP)

    def test_a_pin_reads_back_a_cycle_later(self) -> None:
        self.assert_holds("""char first, second; DDRC = 1;
          asm volatile("out 8, %2\\nin %0, 6\\nin %1, 6" : "=&r"(first), "=r"(second) : "r"((char)1));
          CHECK(first == 0 && second == 1); PINC = 3; CHECK(PORTC == 2);""")


@needs_avr
class Interrupts(FirmwareTest):
    def test_each_kind_of_edge_sets_its_flag_while_masked(self) -> None:
        for sense, (rise, fall) in enumerate(((0, 0), (1, 1), (0, 1), (1, 0))):
            with self.subTest(sense):
                self.assert_holds(f"""DDRD = 4; EICRA = {sense}; PORTD = 4; NOP; CHECK(EIFR == {rise});
                  EIFR = 1; PORTD = 0; NOP; CHECK(EIFR == {fall});""", NOP)

    def test_a_pin_change_takes_three_cycles_and_needs_its_mask(self) -> None:
        self.assert_holds("""char early, late; DDRC = 3; PCMSK1 = 1; PORTC = 2; _delay_us(1); CHECK(!PCIFR);
          asm volatile("sbi 8, 0\\nnop\\nnop\\nin %0, 0x1b\\nin %1, 0x1b" : "=r"(early), "=r"(late));
          CHECK(early == 0 && late == 2);""")

    def test_pending_interrupts_wait_and_come_in_the_order_of_their_vectors(self) -> None:
        self.assert_holds("""DDRD = 12; EICRA = 15; TCCR0B = 1; _delay_us(20); TCCR0B = 0;
          PORTD = 8; PORTD = 12; sei(); _delay_us(9); CHECK(log_ == 0);
          cli(); TIMSK0 = 1; EIMSK = 3; sei(); _delay_us(20); CHECK(log_ == 033 && !EIFR && !(TIFR0 & 1));
          cli(); log_ = PORTD = 0; PORTD = 12; EIFR = 1; sei(); _delay_us(9); CHECK(log_ == 2);""",
                          LOG + "LOG(INT0, 1) LOG(INT1, 2) LOG(TIMER0_OVF, 3)")

    def test_a_low_level_is_not_remembered(self) -> None:
        self.assert_holds("DDRD = 4; EIMSK = 1; PORTD = 4; sei(); _delay_us(9); CHECK(!log_);",
                          LOG + "LOG(INT0, 1)")

    def test_one_instruction_follows_reti(self) -> None:
        code = """ISR(INT0_vect, ISR_NAKED) { reti(); }
        int main(void) { DDRB = 2; EIMSK = 1; sei(); PORTB |= 2; PORTB &= ~2; }"""
        self.assertEqual(gaps(self.levels(code, 400)), {4 + 3 + 4 + 2})


@needs_avr
class Sleep(FirmwareTest):
    def test_the_time_to_wake(self) -> None:
        code = """ISR(PCINT2_vect, ISR_NAKED) { PORTB |= 2; PORTB &= ~2; for (;;); }
        int main(void) { DDRB = 2; PCMSK2 = 4; PCICR = 4; SMCR = %d; sei(); sleep_cpu(); }"""
        # 3 cycles to see the change, the oscillator's, and 13 as from any interrupt in idle mode.
        for mode, start in {0: 0, 1: 0, 2: 6, 3: 6, 6: 6, 7: 6}.items():
            with self.subTest(mode):
                done = self.passing(self.scenario(code % (mode << 1 | 1), more=ONE_ASK))
                self.assertEqual(done.report["ports"][1]["max_latency_cycles"], 3 + start + 13)

    def test_an_edge_needs_a_clock_on_some_chips(self) -> None:
        code = """enum { N = %d }; ISR(INT%d_vect) { PULSE; }
        int main(void) { DDRB = 2; EICRA = 3 << 2 * N; EIMSK = 1 << N; SMCR = 5; sei(); sleep_cpu(); }"""
        self.assert_refused(self.scenario(code % (0, 0), more=ONE_ASK), r"s\.yaml:6", "edge comes on INT0")
        scenario = self.scenario(code % (2, 2), mcu="atmega2560", more=ONE_ASK)
        self.assertEqual(len(self.answers(scenario)), 1)


@needs_avr
class Watchdog(FirmwareTest):
    def pulses(self, code: str, ms: int = 100, mcu: str = "atmega328p") -> list[int]:
        scenario = self.scenario(code, ANSWER, ticks=1000 * ms, frequency="1 MHz", mcu=mcu, more=BUSY)
        return [tick // 1000 for tick in self.answers(scenario)]

    def test_it_interrupts_in_power_down(self) -> None:
        code = """ISR(WDT_vect) { PULSE; }
        int main(void) { DDRB = 2; %s set_sleep_mode(SLEEP_MODE_PWR_DOWN); sei(); for (;;) sleep_mode(); }"""
        self.assertEqual(self.pulses(code % "WDTCSR = 0x18; WDTCSR = 0x41;"), [32, 64, 96])
        # Only some chips take a new period without the timed sequence.
        self.assertEqual(self.pulses(code % "WDTCSR = 0x41;", 40), [16, 32])
        self.assertEqual(self.pulses(code % "WDTCR = 0x41;", 40, "attiny85"), [32])

    def test_an_interrupt_and_then_a_reset(self) -> None:
        code = """ISR(WDT_vect) { PULSE; }
        int main(void) {
          DDRB = 2;
          if (MCUSR == 9) { MCUSR = 0; wdt_disable(); PULSE; } else { WDTCSR = 0x48; sei(); }
          for (;;);
        }"""
        self.assertEqual(self.pulses(code), [16, 32])

    def test_what_holds_it_off(self) -> None:
        code = "int main(void) { DDRB = 2; PULSE; wdt_enable(WDTO_15MS); %s }"
        for mcu in ("atmega328p", "atmega8"):
            self.assertEqual(self.pulses(code % "for (;;) { _delay_ms(13); wdt_reset(); }", 40, mcu), [0])
            self.assertEqual(self.pulses(code % "wdt_disable();", 40, mcu), [0])
        for late in ("WDTCSR = 0;", "WDTCSR = 0x18; _delay_us(4); WDTCSR = 0;"):
            self.assertEqual(self.pulses(code % late, 20), [0, 16])


@needs_avr
class Refusals(FirmwareTest):
    def refused(self, body: str, *causes: str, mcu: str = "atmega328p") -> None:
        with self.subTest(body, mcu=mcu):
            scenario = self.scenario(f"int main(void) {{ {body} }}", ANSWER, mcu=mcu, ticks=20_000)
            for cause in causes:
                self.assert_refused(scenario, r"s\.yaml:6", cause)

    def test_a_chip_with_no_multiplier(self) -> None:
        for opcode in (0x9c22, 0x0200, 0x0308):
            self.refused(f'asm(".word {opcode}");', "cannot multiply", mcu="attiny85")

    def test_the_message_names_the_unit_the_register_and_the_mode(self) -> None:
        self.refused("eeprom_write_byte(0, 1);", "sets EEMWE in EECR", mcu="atmega8")
        for body, *causes in (("eeprom_write_byte(0, 1);", "uses the EEPROM", "sets EEMPE in EECR"),
                              ("UCSR0B = 0x18;", "uses the UART", "sets RXEN0, TXEN0 in UCSR0B"),
                              ("SPCR = 0x50;", "uses the SPI", "sets SPE, MSTR in SPCR"),
                              ("ADCSRA |= 0x80;", "uses the ADC", "sets ADEN in ADCSRA"),
                              ("TWCR = 4;", "uses the TWI")):
            self.refused(body, *causes, mcu="atmega2560")
        self.refused("USICR = 1;", "uses the USI", mcu="attiny85")
        self.refused("USBCON = 128;", "uses the USB", mcu="atmega32u4")
        self.refused("TRXPR = 1;", "uses the radio", mcu="atmega128rfa1")
        self.refused("XMCRA = 128;", "uses the external memory", mcu="atmega2560")
        self.refused("return ACSR;", "uses the analog comparator")
        self.refused("do ACSR = 1 << ACI; while (!(ACSR & 1 << ACO));", "uses the analog comparator")
        self.refused("MCUCR = 1;", "sets IVCE in MCUCR")
        self.refused("sleep_bod_disable();", "uses the brown-out detector", mcu="atmega644p")
        self.refused('asm("spm");', "uses self-programming")
        self.refused("SMCR = 9; sleep_cpu();", "SM = 4 in SMCR")
        self.refused("PINB = 1;", "PINB, which is read-only", mcu="atmega32")
        self.refused("WDTCSR = 0x18; WDTCSR = 0x2f;", "reserved period 15")
        self.refused("wdt_enable(WDTO_15MS);", "lets it time out", mcu="atmega8")
        self.refused("wdt_enable(WDTO_1S); _delay_ms(17); WDTCSR = 0x18; WDTCSR = 8;", "already over")
        self.refused("*(volatile char*)0x1f0 = 0;", "a reserved register", "0x1f0", mcu="atmega2560")
        self.refused("} FUSES = {0xff, 0xde, 0xff}; void f(void) {", "uses the fuses")

    def test_every_register_that_is_not_on_the_list(self) -> None:
        listed = (r"PIN.|DDR.|PORT.|T(IFR|IMSK|CCR|CNT).*|[OI]CR.*|GTCCR|ASSR|PC.*|EI.*|GPIOR.|EE.*"
                  r"|SMCR|SP[LH]|SREG|MCU.R|WDTCSR|CLKPR|PRR|AD.*|DIDR.|SP[CSD]R|TW.*|U.*|SPMCSR")
        for name, value in macros_of("atmega328p").items():
            if re.match(r"_SFR_(IO|MEM)8", value) and not re.fullmatch(listed, name):
                self.refused(f"return {name};", f"it reads {name}")

    def test_every_way_to_reach_a_register(self) -> None:
        for text in ("ld r0, X", "ld r0, X+", "st Y+, r0", "st Z, r0", "ld r0, Z+", "adiw r26, 1;ld r0, -X",
                     "adiw r28, 1;st -Y, r0", "adiw r30, 1;ld r0, -Z", "sbiw r28, 63;ldd r0, Y+63",
                     "sbiw r30, 21;std Z+21, r0", "lds r0, 0x2c", "sts 0x2c, r0", "in r0, 12", "out 12, r0",
                     "sbi 12, 0", "cbi 12, 0", "sbis 12, 0", "sbic 12, 0"):
            lines = f"ldi r26, 0x2c;clr r27;movw r28, r26;movw r30, r26;{text}".replace(";", "\\n")
            self.refused(f'asm("{lines}");', "UDR", mcu="atmega8")

    def test_units_may_be_switched_off(self) -> None:
        self.assert_holds("""ADCSRA &= ~(1 << ADEN); UCSR0B = SPCR = TWCR = 0; ACSR = 1 << ACD; MCUSR = 0;
          wdt_disable(); clock_prescale_set(clock_div_1); power_all_disable();
          ACSR = 0; ACSR &= ~(1 << ACIE); ACSR |= 1 << ACD; CHECK(!CLKPR && PRR == 0xef && !SPMCSR);""")
