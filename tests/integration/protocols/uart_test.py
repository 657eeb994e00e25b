"""The UART of the library."""
import unittest

from library import ProtocolTest, needs_plugin, table, values, vcd
from program import ROOT

RECORDINGS = ROOT.parent / "shared/scenarios/recordings"
BIT = 10_000  # ns, at 100,000 baud


def frames(*words: str, pin: str = "TX", bit: float = BIT, start: int = 5000) -> list[tuple[int, str, int]]:
    """The changes of a line that has these levels, one for each bit."""
    levels = "1" + "".join(words)
    return [(start + round(i * bit), pin, int(level))
            for i, level in enumerate(levels[1:]) if level != levels[i]]


def frame(byte: int) -> str:
    return "0" + f"{byte:08b}"[::-1] + "1"


class Uart(ProtocolTest):
    protocol = "uart"
    nanoseconds = 12_000_000


@needs_plugin
class InTheLoop(Uart):
    def test_the_stand_in_echoes(self):
        done = self.assert_passes(self.play())
        sent, received = values(done)["Tx.data"], values(done)["Rx.data"]
        self.assertGreater(len(set(sent)), 5)
        self.assertEqual(sent, received[:len(sent)])
        for name in ("tBIT_min", "tBIT_max"):
            self.assertAlmostEqual(table(done)[name], 1e9 / 9600, delta=1)

    def test_other_formats(self):
        for form in ({"DATA_BITS": 7, "PARITY": 2}, {"DATA_BITS": 9, "PARITY": 1, "STOP_BITS": 2},
                     {"DATA_BITS": 5, "BAUD": 19200}):
            with self.subTest(form):
                self.assert_passes(self.play(constants=form, **form))

    def test_timing_bugs(self):
        stop = "for _ = 1, p.STOP_BITS do send_bit(1) end"
        bugs = {
            "3% fast": ({"wait(bit_time)\nend": "wait(0.97 * bit_time)\nend"}, "tBIT_min"),
            "3% slow": ({"wait(bit_time)\nend": "wait(1.03 * bit_time)\nend"}, "tBIT_max"),
            "a short start bit": ({"send_bit(0)": 'set("tx", 0) wait(0.7 * bit_time)'}, "tBIT_min"),
            "a glitch": ({"send_bit(0)": 'set("tx", 0) wait(1) set("tx", 1) wait(1) send_bit(0)'},
                         "tBIT_min"),
            "no stop bit": ({stop: "send_bit(0) send_bit(0) send_bit(1)", "queue[1] >> i & 1": "0"},
                            "tBIT_max"),
            "half a stop bit": ({stop: 'set("tx", 1) wait(bit_time / 2) send_bit(0)',
                                 "queue[1] >> i & 1": "0"}, "tSTOP"),
            "stuck low": ({stop: 'set("tx", 0) do return end', "queue[1] >> i & 1": "0"}, "tBIT_max"),
        }
        for bug, (edits, name) in bugs.items():
            with self.subTest(bug):
                self.assert_violates(self.play(script=edits), name)

    def test_one_stop_bit_for_two(self):
        self.assert_violates(self.play(constants={"STOP_BITS": 2}, more="""
            after(100 * us, function() queue = {1, 2} start(send_queue) end)"""), "tSTOP")

    def test_the_wrong_parity(self):
        for parity in (1, 2):
            done = self.play(constants={"PARITY": parity}, PARITY=3 - parity)
            self.assertIn("Tx.wrong_parity", self.assert_fault(done))
            self.assertIn(("parity is right", False),
                          [(q["name"], q["passed"]) for q in done.report["queries"]])
            self.assertNotIn("must be", self.assert_fault(done))

    def test_a_receiver_that_samples_too_late_or_drops_frames(self):
        late = {"wait(1.5 * bit_time)": "wait(1.95 * bit_time)", "  receiving = false\n  show": "  show",
                "    wait(bit_time)\n  end": "    if i < 7 then wait(bit_time) end\n  end\n"
                                             "  after(bit_time / 2, function() receiving = false end)"}
        self.assert_query_fails(self.play(script=late), "echoes the data")
        drops = {"table.insert(queue, data)": "if now() > 5 * ms then return end table.insert(queue, data)"}
        self.assert_query_fails(self.play(script=drops), "echoes in time")

    def test_an_echo_that_falls_ever_further_behind(self):
        self.nanoseconds = 50_000_000
        done = self.play(script={"table.remove(": "wait(700000) table.remove("})
        self.assert_query_fails(done, "echoes in time")

    def test_the_time_for_an_echo_is_that_of_each_frame(self):
        def play(delay, baud=115_200, **constants):
            buffered = {"table.insert(": f"after({delay} * ns, function() table.insert(",
                        "start(send_queue) end": "start(send_queue) end end)"}
            return self.play(script=buffered, constants={"BAUD": baud, **constants}, BAUD=baud)
        self.assertGreater(len(values(self.assert_passes(play(2_000_000)))["Tx.data"]), 64)
        self.assert_query_fails(play(3_200_000), "echoes in time")
        self.assert_passes(play(3_200_000, tECHO=4_000_000))
        self.nanoseconds = 50_000_000
        self.assert_passes(play(1, baud=2400))

    def test_a_frame_that_is_forgotten_or_was_never_sent_is_no_echo(self):
        # With tECHO at 1 ns, Rx remembers three frames. This device drops just as many.
        drops = {"table.insert(queue, data)":
                 "seen = (seen or 0) + 1 if seen <= 3 then return end table.insert(queue, data)"}
        self.assert_query_fails(self.play(script=drops, constants={"tECHO": 1}), "echoes the data")
        done = self.play(more="after(us, function() queue = {0} start(send_queue) end)",
                         constants={"RX_DELAY": 20_000_000})
        self.assert_query_fails(done, "echoes the data")

    def test_a_wire_is_an_echo(self):
        self.assert_passes(self.play(script={"if level == 0 and not receiving then start(receive) end":
                                             'set("tx", level)'}))

    def test_each_frame_must_be_shown_at_any_rate(self):
        self.assert_passes(self.play_showing(constants={"BAUD": 2400}, BAUD=2400))
        every_other = {"  show(data)": "  skip = not skip if not skip then show(data) end"}
        self.assert_query_fails(self.play_showing(every_other, {"BAUD": 115_200}, BAUD=115_200),
                                "reads in time")

    def test_a_parallel_output(self):
        self.assert_passes(self.play_showing())
        self.assert_query_fails(self.play_showing({"  show(data)": "  show(data & 127)"}), "reads the data")
        self.assert_query_fails(self.play_showing({"  show(data)": ""}), "reads in time")

    def test_a_dead_device(self):
        dead = {"start(receive)": ""}
        self.assert_query_fails(self.play(script=dead), "sends a frame")
        self.assert_violates(self.play(script=dead, constants={"tIDLE": 5_000_000}), "tIDLE")

    def test_a_device_with_one_direction(self):
        def without(*lines):
            return {line: "# " + line for line in lines}
        echo = without("- {name: echoes the", "- {name: echoes in")
        sends = "queue = {0x41, 0x42} start(send_queue)"
        script = {'on("rx", function(level)': "after(us, function()",
                  "if level == 0 and not receiving then start(receive) end": sends}
        for send_rx in (False, True):
            done = self.play(script=script, scenario=echo | without("- {pin: rx,"),
                             constants={"SEND_RX": send_rx, "tIDLE": 11_000_000})
            self.assertEqual(values(self.assert_passes(done))["Tx.data"], [0x41, 0x42])
        self.assert_query_fails(self.play(script=script, scenario=without("- {pin: rx,")), "echoes the data")
        done = self.play(script={"start(send_queue)": ""}, constants={"CHECK_TX": False}, SHOWS=1,
                         scenario={"# - {": "- {"} | echo | without("- {pin: tx,", "- {name: sends"))
        self.assertGreater(len(values(self.assert_passes(done))["Rx.data"]), 5)

    def test_a_line_that_is_low_during_the_reset(self):
        boot = 'set("tx", 0) after(30 * us, function() set("tx", 1) end)'
        self.assert_fault(self.play(more=boot))
        self.assert_fault(self.play(more=boot, constants={"tRESET": 29_999}))
        self.assert_passes(self.play(more=boot, constants={"tRESET": 30_000}))


class Recorded(Uart):
    def play_line(self, changes, **constants):
        file = self.write("bench.vcd", vcd(changes, changes[-1][0] + 20 * BIT, TX=1))
        return self.play_recording(file, BAUD=100_000, **constants)

    def test_every_byte_back_to_back_at_both_ends_of_the_tolerance(self):
        data = [*range(256), 255, 255, 0, 0]
        for bit in (9800, 10_200):
            done = self.assert_passes(self.play_line(frames(*map(frame, data), bit=bit)))
            self.assertEqual(values(done), {"Tx.data": data})
            self.assertEqual(table(done), {"tBIT_min": bit, "tBIT_max": bit, "tSTOP": bit, "tSTOP_avg": bit})

    def test_high_bits_before_the_stop_bit_do_not_lengthen_it(self):
        worst = table(self.assert_passes(self.play_line(frames(frame(0xFF), frame(0xF0), frame(0xFF)))))
        self.assertEqual((worst["tSTOP"], worst["tSTOP_avg"]), (None, BIT))

    def test_one_wrong_parity_bit_in_the_last_frame(self):
        for byte, right in ((0x01, "1"), (0x81, "0")):
            def play(parity):
                return self.play_line(frames(frame(byte)[:-1] + parity + "1"), PARITY=2)
            self.assertEqual(values(self.assert_passes(play(right))), {"Tx.data": [byte]})
            self.assert_query_fails(play("10"[int(right)]), "parity is right")

    def test_just_past_the_tolerance(self):
        self.assert_violates(self.play_line(frames(frame(0), bit=9799)), "tBIT_min")
        self.assert_violates(self.play_line(frames(frame(0), bit=10_202)), "tBIT_max")

    def test_a_missing_stop_bit_after_any_last_bit(self):
        self.assert_violates(self.play_line(frames(frame(0x80)[:-1], frame(0x55))), "tSTOP_avg")
        self.assert_violates(self.play_line(frames(frame(0xFF)[:-1], frame(0x55))), "tSTOP_avg")
        self.assert_violates(self.play_line(frames(frame(0x41)[:-1], frame(0x55))), "tBIT_max")

    def test_a_coarse_recording_needs_its_sample_period(self):
        data = list(range(0, 256, 7))
        coarse = [(time // 1500 * 1500, *rest) for time, *rest in frames(*map(frame, data))]
        self.assert_fault(self.play_line(coarse))
        self.assertEqual(values(self.assert_passes(self.play_line(coarse, tSAMPLE=1500))), {"Tx.data": data})

    def test_both_directions(self):
        edits = {"[Tx]": "[Tx, Rx]", "# - {": "- {", "[Tx.data]": "[Tx.data, Rx.data]"}

        def play(bit):
            changes = frames(*map(frame, b"ping")) + frames(*map(frame, b"pong"), pin="RX", bit=bit)
            file = self.write("bench.vcd", vcd(changes, 60 * BIT, TX=1, RX=1))
            return self.play_recording(file, edits, BAUD=100_000, CHECK_RX=True)
        self.assertEqual(values(self.assert_passes(play(BIT))),
                         {"Tx.data": list(b"ping"), "Rx.data": list(b"pong")})
        done = play(9500)
        self.assert_violates(done, "tBIT_min")
        self.assertEqual(table(done)["Rx.tBIT_min"], 9500)

    @unittest.skipUnless(RECORDINGS.exists(), f"needs {RECORDINGS}")
    def test_a_real_microcontroller(self):
        done = self.assert_passes(self.play_recording(RECORDINGS / "uart/hello_world_8n1_9600.vcd"))
        self.assertEqual(bytes(values(done)["Tx.data"]), b"Hello World!\r\n" * 4)
        self.assertEqual((table(done)["tBIT_min"], table(done)["tBIT_max"]), (104_000, 105_600))
