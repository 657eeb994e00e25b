"""The ATmega328P's USART, held to the datasheet's frames, baud rates and sampling."""
from itertools import product

from avr_bench import BenchTest, Wave, times, wave_of
from avr_test import needs_avr

NONE, EVEN, ODD = 0, 2, 3
SERIAL = """#define SEND(x) do { UNTIL(UCSR0A & 1 << UDRE0); UDR0 = x; } while (0)
#define HAS_DATA (UCSR0A & 1 << RXC0)
/* The error flags FE, DOR and UPE, then the ninth bit, and the byte. */
unsigned get(void) {
  UNTIL(HAS_DATA);
  unsigned high = (UCSR0A & 0x1c) << 8 | (UCSR0B & 2) << 7;
  return high | UDR0;
}
enum { FE = 0x1000, DOR = 0x800, UPE = 0x400 };
"""
RECEIVE = "UBRR0 = 1; UCSR0B = 1 << RXEN0;"  # a bit takes 32 cycles


def frame(data: int, size: int = 8, parity: int = NONE, stops: int = 1) -> list[int]:
    bits = [data >> i & 1 for i in range(size)]
    return [0, *bits, *([(sum(bits) + parity) % 2] if parity else []), *[1] * stops]


def line(levels: list[int], step: float = 32) -> dict[str, Wave]:
    return {"PD0": [(0, 1), *wave_of(levels, 200, step)]}


def settings(size: int, parity: int, stops: int, enable: str) -> str:
    return (f"UCSR0C = {parity << 4 | stops - 1 << 3 | min(size - 5, 3) << 1};"
            f"UCSR0B = 1 << {enable} | {4 if size == 9 else 0};")


@needs_avr
class Transmitter(BenchTest):
    def sent(self, body: str, before: str = "", ticks: int = 3000) -> dict[str, Wave]:
        waves = self.probe(body, SERIAL + before, outputs="PD1", ticks=ticks)
        # Enabling the transmitter takes the pin, with no help from DDRD, and drives it high.
        self.assertEqual(waves["PD1"].pop(0)[1], 1)
        return waves

    def test_all_thirty_frame_formats_back_to_back(self) -> None:
        formats = list(product(range(5, 10), (NONE, EVEN, ODD), (1, 2)))
        body = "UBRR0 = 1;" + "".join(
            f"{settings(*it, 'TXEN0')} MARK; UCSR0B |= 1; SEND(0x4b); UCSR0B &= ~1; SEND(0x96);"
            "UNTIL(UCSR0A & 64); UCSR0A = 64;" for it in formats)
        waves = self.sent(body + "MARK;", ticks=28_000)
        marks = times(waves["PB0"])
        for it, start, end in zip(formats, marks[:-1], marks[1:], strict=True):
            with self.subTest(it):
                wave = [change for change in waves["PD1"] if start <= change[0] < end]
                self.assertEqual(wave, wave_of(frame(0x14b, *it) + frame(0x96, *it), wave[0][0], 32))

    def test_the_baud_rate(self) -> None:
        for rate, is_double in ((0, 0), (0, 1), (12, 1), (259, 0)):
            with self.subTest(rate=rate, is_double=is_double):
                bit = (8 if is_double else 16) * (rate + 1)
                wave = self.sent(f"UBRR0 = {rate}; UCSR0A = {2 * is_double}; UCSR0B = 8; SEND(0x55);",
                                 ticks=200 + 12 * bit)["PD1"]
                self.assertEqual(wave, wave_of(frame(0x55), wave[0][0], bit))

    def test_the_buffer_holds_one_byte_and_txc_ends_the_last_stop_bit(self) -> None:
        waves = self.sent("""CHECK(UCSR0A == 32 && UCSR0C == 6); UBRR0 = 3; UCSR0B = 8; UDR0 = 1;
          CHECK(UCSR0A == 32); UDR0 = 2; CHECK(UCSR0A == 0); UDR0 = 3; UCSR0B = 0x48; sei(); sleep_mode();
          CHECK(UCSR0A == 32);""", "ISR(USART_TX_vect, ISR_NAKED) { PORTB |= 1; reti(); }")
        start = waves["PD1"][0][0]
        self.assertEqual(waves["PD1"], wave_of(frame(1) + frame(2), start, 64))
        # Waking, entering, JMP and SBI take 13 cycles.
        self.assertEqual(times(waves["PB0"]), [start + 20 * 64 + 13])

    def test_disabling_waits_for_the_data(self) -> None:
        wave = self.sent("UBRR0 = 1; UCSR0B = 8; UDR0 = 1; UDR0 = 2; UCSR0B = 0;")["PD1"]
        self.assertEqual(wave, wave_of(frame(1) + frame(2) + [0], wave[0][0], 32))

    def test_the_empty_buffer_interrupts_until_it_is_filled(self) -> None:
        self.sent("UBRR0 = 1; UCSR0B = 0x28; sei(); WAIT(50); CHECK(n == 4);",
                  "volatile char n; ISR(USART_UDRE_vect) { if (++n > 2) UDR0 = n; if (n > 3) UCSR0B = 8; }")

    def test_power_down_and_prr_freeze_a_frame(self) -> None:
        start = "UBRR0 = 1; UCSR0B = 8; UDR0 = 0; WAIT(100);"
        self.assertEqual(len(self.sent(start + "SMCR = 5; sleep_cpu();")["PD1"]), 1)
        pause = 'asm("sts 0x64, %0" :: "r"((char)2)); WAIT(498); PRR = 0;'
        fall, rise = times(self.sent(start + pause)["PD1"])
        self.assertEqual(rise - fall, 9 * 32 + 500)


@needs_avr
class Receiver(BenchTest):
    def test_every_size_and_parity(self) -> None:
        body, levels = "UBRR0 = 1;", []
        for size, parity in product(range(5, 10), (NONE, EVEN, ODD)):
            body += f"{settings(size, parity, 1, 'RXEN0')} CHECK(get() == {0x1b5 % (1 << size)});"
            levels += frame(0x1b5, size, parity, stops=4)
        self.probe(body, SERIAL, inputs=line(levels), ticks=8000)

    def test_errors_stay_with_their_frames(self) -> None:
        levels = frame(1, parity=ODD) + frame(2, parity=EVEN, stops=0) + [0, 0, 0, 1] + frame(3, parity=EVEN)
        self.probe(RECEIVE + """UCSR0C = 0x26; WAIT(1600); CHECK(get() == UPE + 1); CHECK(get() == FE + 2);
          CHECK(get() == 3 && !HAS_DATA);""", SERIAL, inputs=line(levels))

    def test_a_fourth_frame_overruns_the_third(self) -> None:
        levels = [level for data in (1, 2, 3, 4) for level in frame(data)]
        self.probe(RECEIVE + """WAIT(1600); CHECK(get() == DOR + 1); CHECK(get() == 2);
          CHECK(get() == DOR + 4); CHECK(UCSR0A == 32);""", SERIAL, inputs=line(levels))

    def test_rxc_comes_with_the_last_vote_on_the_stop_bit(self) -> None:
        handler = "ISR(USART_RX_vect, ISR_NAKED) { PORTB |= 1; for (;;); }"
        for is_double, bit, vote in ((0, 16, 10), (1, 8, 6)):
            waves = self.probe(f"UCSR0A = {2 * is_double}; UCSR0B = 0x90; sei(); sleep_mode();", handler,
                               inputs=line(frame(7), bit))
            # Sample 1 is a cycle after the edge, and the handler takes 13 more.
            self.assertEqual(times(waves["PB0"]), [200 + 9 * bit + vote + 13])

    def test_two_of_the_samples_8_to_10_decide(self) -> None:
        def samples(*high: int) -> list[int]:
            return [int(i in high) for i in range(1, 17)]
        spike = [0] * 8 + [1] * 40
        bits = samples() + samples(8, 9) + samples(9, 10) + samples(8, 10) + samples(9)
        bits += samples(*range(2, 9), *range(11, 17)) + samples() * 3 + [1]
        # The bench takes one change in a cycle, which is one sample here.
        self.probe("UCSR0B = 16; CHECK(get() == 7); WAIT(300); CHECK(!HAS_DATA);", SERIAL,
                   inputs=line(spike + bits, 1))

    def test_the_operating_range(self) -> None:
        # With 8 bits, the datasheet gives 95.36% to 104.58%.
        for speed, holds in ((0.955, True), (1.045, True), (0.935, False), (1.065, False)):
            with self.subTest(speed):
                self.probe(f"UBRR0 = 9; UCSR0B = 16; CHECK((get() == 0x55 && get() == 0x55) == {holds:d});",
                           SERIAL, inputs=line(frame(0x55) * 3, 160 / speed), ticks=6000)

    def test_multi_processor_mode_takes_only_addresses(self) -> None:
        levels = frame(1, 9) + frame(0x102, 9) + frame(3, 9)
        self.probe("""UBRR0 = 1; UCSR0A = 1; UCSR0B = 20; CHECK(get() == 0x102); UCSR0A = 0;
          CHECK(get() == 3);""", SERIAL, inputs=line(levels))

    def test_disabling_flushes_and_a_low_line_is_no_frame(self) -> None:
        self.probe(RECEIVE + "UNTIL(HAS_DATA); UCSR0B = 0; UCSR0B = 16; WAIT(900); CHECK(!HAS_DATA);", SERIAL,
                   inputs=line(frame(1, stops=0)))

    def test_refusals(self) -> None:
        self.refuses("UCSR0C = 0x86; UCSR0B = 8;", "the reserved mode 2 (UMSEL0 in UCSR0C)")
        self.refuses("UCSR0C = 0; UCSR0B = 12; UDR0 = 0;", "the reserved size 4")
        self.refuses("UCSR0C = 0x16; UCSR0B = 8; UDR0 = 0;", "the reserved parity 1")
        self.refuses("power_usart0_disable(); UNTIL(UCSR0A);", "reads UCSR0A while PRR has it powered off")


def clock(start: int, period: int, count: int, idle: int = 0) -> Wave:
    """`count` pulses, the first of which leaves the idle level at `start`."""
    return wave_of([1 - idle, idle] * count, start, period / 2, idle)


@needs_avr
class Synchronous(BenchTest):
    """XCK is PD4. Without UCPOL, a bit changes as XCK rises and is sampled as it falls."""

    def test_a_master_clocks_all_the_time(self) -> None:
        for rate, polarity in ((0, 0), (4, 0), (4, 1)):
            with self.subTest(rate=rate, polarity=polarity):
                period = 2 * (rate + 1)
                # U2X has no effect in this mode.
                waves = self.probe(f"""UBRR0 = {rate}; UCSR0A = 2; UCSR0C = {0x6e + polarity}; DDRD = 16;
                  UCSR0B = 8; UDR0 = 0x4b; UDR0 = 0x96;""", outputs="PD1 PD4", ticks=500)
                sent, xck = waves["PD1"][1:], waves["PD4"]
                start = sent[0][0]
                levels = frame(0x4b, 8, EVEN, 2) + frame(0x96, 8, EVEN, 2)
                self.assertEqual(sent, wave_of(levels, start, period))
                self.assertEqual([it for it in xck if start <= it[0] < start + 30 * period],
                                 clock(start, period, 30, polarity))

    def test_a_master_samples_on_the_other_edge(self) -> None:
        for polarity in (0, 1):
            body = f"UBRR0 = 9; UCSR0C = {0x46 + polarity}; DDRD = 16; UCSR0B = 16;"
            xck = self.probe(body, SERIAL, outputs="PD4", ticks=300)["PD4"]
            edge = next(time for time, level in xck if time > 200 and level == polarity)
            # Each bit is there only in the cycle before its edge.
            levels = [level for bit in frame(0xa6) for level in [bit] + [1 - bit] * 19][:-19]
            self.probe(body + "CHECK(get() == 0xa6);", SERIAL, ticks=600,
                       inputs={"PD0": [(0, 1), *wave_of(levels, edge - 1, 1)]})

    def test_a_slave_follows_xck_two_cycles_later(self) -> None:
        for polarity in (0, 1):
            with self.subTest(polarity):
                # The clock pauses within the frame.
                edges = clock(200, 6, 5, polarity) + clock(300, 6, 8, polarity)
                changes = times(edges)[::2]
                received = list(zip(changes, frame(0x1a6, 9, ODD)))
                waves = self.probe(f"""UCSR0C = {0x76 + polarity}; UCSR0B = 28; UDR0 = 0x4b;
                  CHECK(get() == 0x1a6); UNTIL(UCSR0A & 64); MARK;""", SERIAL, outputs="PD1", ticks=500,
                                   inputs={"PD4": [(0, polarity), *edges], "PD0": [(0, 1), *received]})
                self.assertEqual(waves["PD1"][1:], [(changes[place] + 2, level) for place, level
                                                    in wave_of(frame(0x4b, 9, ODD), 0, 1)])
                self.assertGreater(times(waves["PB0"])[0], changes[12])

    def test_a_slave_with_no_clock_sends_nothing(self) -> None:
        self.assertEqual(len(self.probe("UCSR0C = 0x46; UCSR0B = 8; UDR0 = 0;", outputs="PD1")["PD1"]), 1)

    def test_what_a_slave_cannot_follow(self) -> None:
        body = "UCSR0C = 0x46; UCSR0B = 16;"
        self.refuses(body, "a period under 5", inputs={"PD4": clock(200, 4, 3)})
        self.refuses(body, "a phase under 2", inputs={"PD4": [(200, 1), (201, 0)]})
        self.refuses(body, "RXD changes in the cycle in which it is sampled",
                     inputs={"PD4": clock(200, 10, 3), "PD0": [(0, 1), (205, 0)]})


@needs_avr
class MasterSpi(BenchTest):
    @staticmethod
    def start(rate: int, settings: int = 0) -> str:
        return f"UCSR0C = {0xc0 + settings}; DDRD = 16; UCSR0B = 24; UBRR0 = {rate};"

    def test_four_modes_and_both_orders_with_no_gap(self) -> None:
        for lsb_first, phase, polarity in product((0, 1), repeat=3):
            with self.subTest(lsb_first=lsb_first, phase=phase, polarity=polarity):
                def bits(*data: int) -> list[int]:
                    return [byte >> (i if lsb_first else 7 - i) & 1 for byte in data for i in range(8)]
                body = self.start(4, lsb_first << 2 | phase << 1 | polarity) + "UDR0 = 0x4a; UDR0 = 0x36;"
                waves = self.probe(body, SERIAL, outputs="PD1 PD4", ticks=300)
                sent = waves["PD1"][1:]
                start = sent[0][0]
                self.assertEqual(sent, wave_of(bits(0x4a, 0x36) + [1], start, 10))
                self.assertEqual(waves["PD4"][polarity:], clock(start + 5 - 5 * phase, 10, 16, polarity))
                # Each bit is there only in the cycle before its edge.
                levels = [level for bit in bits(0xc5, 0x17) for level in [bit] + [1 - bit] * 9]
                self.probe(body + "CHECK(get() == 0xc5); CHECK(get() == 0x17);", SERIAL, ticks=300,
                           inputs={"PD0": wave_of(levels, start + 4, 1, 0)})

    def test_half_the_cpus_clock_and_txc(self) -> None:
        waves = self.probe(self.start(0) + "UDR0 = 0x55; UDR0 = 0; UCSR0B = 0x48; sei(); sleep_mode();",
                           "ISR(USART_TX_vect, ISR_NAKED) { PORTB |= 1; for (;;); }", outputs="PD4")
        xck = waves["PD4"]
        self.assertEqual(xck, clock(xck[0][0], 2, 16))
        self.assertEqual(times(waves["PB0"]), [xck[-1][0] + 13])

    def test_the_third_of_four_unread_bytes_is_lost_with_no_flag(self) -> None:
        body = self.start(9) + "SEND(0); SEND(0); SEND(0); SEND(0); UNTIL(UCSR0A & 64);"
        start = self.probe(body, SERIAL, outputs="PD1")["PD1"][1][0]
        levels = [byte >> 7 - i & 1 for byte in (1, 2, 3, 4) for i in range(8)]
        self.probe(body + "CHECK(get() == 1); CHECK(get() == 2); CHECK(get() == 4 && !HAS_DATA);", SERIAL,
                   inputs={"PD0": wave_of(levels, start, 20, 0)})

    def test_xck_must_be_an_output(self) -> None:
        self.refuses("UCSR0C = 0xc0; UCSR0B = 8; UDR0 = 0;", "an SPI master whose XCK is an input")
