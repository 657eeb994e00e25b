"""The SPI bus of the library."""
from library import ProtocolTest, needs_plugin, table, values, vcd

PINS = {"SCK": "Clock_sck", "CS": "Clock_cs_n", "MOSI": "Clock_mosi", "MISO": "Clock_miso"}


@needs_plugin
class Spi(ProtocolTest):
    protocol = "spi"
    nanoseconds = 200_000

    def test_each_mode_passes_its_own_controller_and_no_other(self):
        for specified in range(4):
            for mode in range(4):
                with self.subTest(specified=specified, mode=mode):
                    done = self.play_showing(constants={"MODE": specified}, MODE=mode)
                    (self.assert_passes if mode == specified else self.assert_fault)(done)

    def test_the_wrong_phase_fails_even_if_the_data_meet_their_setup_and_hold(self):
        for mode, delay, name in ((0, 60, "tSKEW"), (2, 450, "tSKEW"),
                                  (1, 60, "tHD_CPHA"), (3, 249, "tHD_CPHA")):
            with self.subTest(mode):
                self.assert_violates(self.play(constants={"MODE": mode}, MODE=mode ^ 1, DELAY=delay), name)

    def test_mosi_may_change_just_ahead_of_the_shifting_edge(self):
        self.assert_passes(self.play(MODE=1, DELAY=451, constants={"MODE": 0}))
        # As shiftOut does: mosi, then a pulse of sck, each after 3 us.
        slow = {"ACTIVE": 3000, "REST": 6000, "LEAD": 6000, "DELAY": 3000, "LAG": 6000}
        for mode in (0, 1):
            self.assert_passes(self.play(constants={"MODE": mode}, **slow))

    def test_the_table(self):
        for mode, high, low in ((0, 450, 600), (3, 600, 450)):
            done = self.play(constants={"MODE": mode}, MODE=mode, ACTIVE=450, REST=600, LEAD=700, LAG=300)
            self.assertEqual(table(self.assert_passes(done)), {
                "tSCK": 1050, "tCH": high, "tCL": low, "tCSS": 700, "tCSH": 300, "tCSD": 20_000,
                "tTIMEOUT": 700, "tSU": 580 if mode == 0 else 430, "tHD": 470 if mode == 0 else 620,
                "tSKEW" if mode == 0 else "tHD_CPHA": None})

    def test_timing_bugs(self):
        bugs = {"tSCK": {"ACTIVE": 499}, "tCH": {"ACTIVE": 399, "REST": 700},
                "tCL": {"REST": 399, "ACTIVE": 700}, "tCSS": {"LEAD": 249}, "tCSH": {"LAG": 249},
                "tCSD": {"PAUSE": 499}, "tSU": {"DELAY": 451}, "tHD": {"DELAY": 549}}
        for name, parameters in bugs.items():
            with self.subTest(name):
                self.assert_violates(self.play(**parameters), name)

    def test_broken_lines(self):
        def pulse(pin, at):
            flip = f'function() set("{pin}", 1 - get("{pin}")) end'
            return f"after({at} * ns, {flip}) after({at} * ns + 1, {flip})"
        self.assert_violates(self.play(more=pulse("sck", 20_950)), "tSCK", "tCL")
        self.assert_violates(self.play(more=pulse("mosi", 21_490)), "tSU")
        for pin, at in (("sck", 10_000), ("cs_n", 10_000), ("cs_n", 24_400)):
            with self.subTest(pin=pin, at=at):
                self.assert_fault(self.play(more=pulse(pin, at)))
        self.assert_passes(self.play(more=pulse("sck", 10_000), constants={"SHARED_BUS": True}))
        self.assert_violates(self.play(LAG=10**6, constants={"tTIMEOUT": 50_000}), "tTIMEOUT")
        self.assert_query_fails(self.play(PAUSE=10**6), "makes a transfer")
        for level in "01":
            self.assert_query_fails(self.play(script={"math.random(0, 1)": level}), "mosi moves")

    def test_a_word_with_a_bit_missing(self):
        self.assertIn("cs_n = 1", self.assert_fault(self.play(WORD_BITS=7)))

    def test_a_controller_that_misreads(self):
        self.assert_query_fails(self.play_showing({'get("miso")': 'get("mosi")'}), "reads the reply")

    def test_the_words_in_either_order(self):
        fixed = {"math.random(0, 1)": "(sent % 12 < 2 and 1 or 0)", "local function shift_out()":
                 "local count = 0\nlocal function shift_out() local sent = count count = count + 1"}
        for order, word in ((False, 0xC00), (True, 0x003)):
            done = self.play(script=fixed, MODE=1, WORD_BITS=12,
                             constants={"MODE": 1, "WORD_BITS": 12, "LSB_FIRST": order})
            self.assertEqual(values(self.assert_passes(done))["Data.mosi_word"][:4], [word] * 4)

    def test_a_recording_has_the_same_words_and_judges_miso(self):
        loop = self.assert_passes(self.play())
        self.assertEqual(list(values(self.assert_passes(self.play_trace(loop, PINS))).values()),
                         list(values(loop).values()))
        slow = self.assert_passes(self.play(constants={"tV": 460}))
        self.assert_violates(self.play_trace(slow, PINS), "tSU_MISO")


class Recorded(ProtocolTest):
    protocol = "spi"

    def test_miso_may_be_released_between_transfers(self):
        def play(released):
            changes = [(1000, "CS", 0), (9500, "CS", 1), (9520, "MISO", released)]
            for i in range(8):
                changes += [(1100 + 1000 * i, "MOSI", i % 2), (1100 + 1000 * i, "MISO", i // 4),
                            (1500 + 1000 * i, "SCK", 1), (2000 + 1000 * i, "SCK", 0)]
            file = self.write("bench.vcd", vcd(changes, 11_000, SCK=0, CS=1, MOSI=0, MISO="z"))
            return self.play_recording(file)
        self.assertEqual(list(values(self.assert_passes(play("z"))).values()), [[0x55], [0x0F]])
        self.assertIn("MISO", self.assert_fault(play("x")))
