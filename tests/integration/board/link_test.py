"""`taemu board --port`, with a script in the place of the board on a pseudo-terminal."""
import os
import re
import select
import threading
import tty
import zlib
from unittest import mock

from boards import BoardTest, needs_tools, port
from program import call

# The airbag's run has 5000 cycles, and `deploy` takes 2 more to pass its synchroniser.
CYCLES = 5002
IMPACT, DEPLOY = 1, 2


def summed(data):
    return data + zlib.crc32(data).to_bytes(4, "little")


def words(*changes, overflows=False):
    numbers = [(CYCLES - 2 - cycle) % 65536 | pins << 17 for cycle, pins in changes]
    numbers[-1] |= overflows << 16
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def record(impact=503, delay=850):
    deploy = impact + delay + 2
    return summed(words((0, 0), (impact, IMPACT), (impact + 1, 0), (deploy, DEPLOY), (deploy + 1, 0),
                        (CYCLES - 1, 0)))


class Link(BoardTest):
    def setUp(self):
        super().setUp()
        self.file = self.airbag()
        self.head = self.head_of(self.file)

    def head_of(self, file):
        self.report(0, "export", file, "--to", "top")
        digits = re.search(r"HEAD\(144'h(\w+)\)", (self.folder / "out/top.v").read_text())[1]
        return summed(bytes.fromhex(digits)[::-1])

    def board(self, head, *records, unplugs=False):
        """Answers each run with the next record, and gives its port."""
        far, near = os.openpty()
        tty.setraw(near)
        done = threading.Event()
        self.commands = bytearray()
        left = list(records)

        def serve():
            with open(far, "r+b", buffering=0) as line:
                while not done.is_set() and not (unplugs and self.commands and not left):
                    command = line.read(1)[0] if select.select([line], [], [], 0.02)[0] else 0
                    self.commands += bytes([command]) if command else b""
                    line.write(head if command == 0xB0 else left.pop(0) if command == 0xC0 else b"")

        thread = threading.Thread(target=serve)
        thread.start()
        for step in (lambda: os.close(near), thread.join, done.set):
            self.addCleanup(step)
        return os.ttyname(near)

    def assert_broken(self, text, device, *options):
        self.assert_error(3, text, "board", self.file, "--port", device, *options)

    def test_a_whole_record_is_judged(self):
        report = self.report(0, "board", self.file, "--port",
                             self.board(b"\xff the rest of a record" + self.head, record()))
        self.assertEqual(report["ports"][1]["max_latency_cycles"], 850)
        self.assertIn(bytes(0xA0 + int(digit, 16) for digit in f"{CYCLES - 1:011x}") + b"\xc0", self.commands)
        report = self.report(1, "board", self.file, "--port", self.board(self.head, record(delay=1001)))
        self.assertEqual(report["faults"][0]["cycle"], 1504)

    def test_a_failing_seed_is_not_run_again_for_its_trace(self):
        device = self.board(self.head, record(), record(delay=1001), record())
        self.report(1, "board", self.file, "--port", device, "--runs", 3)
        self.assertEqual(self.commands.count(0xC0), 3)
        self.assertTrue((self.folder / "out/s-seed2.vcd").exists())

    def test_an_overflow(self):
        overflowed = summed(words((0, 0), (503, IMPACT), overflows=True))
        self.assert_broken("overflowed in cycle 503 of the run with seed 1",
                           self.board(self.head, overflowed))

    def test_a_bad_checksum(self):
        whole = record()
        for at in (1, 3, 11, len(whole) - 1):
            damaged = whole[:at] + bytes([whole[at] ^ 2]) + whole[at + 1:]
            self.assert_broken("record with a bad checksum", self.board(self.head, damaged))

    def test_a_bad_checksum_in_a_later_run(self):
        self.assert_broken("bad checksum.* seed 2", self.board(self.head, record(), record()[:-1] + b"?"),
                           "--runs", 2)

    def test_a_head_with_a_bad_checksum(self):
        self.assert_broken("answers with a bad checksum", self.board(self.head[:-1] + b"?"))

    def test_a_silent_port(self):
        self.assert_broken("is silent", self.board(b""))

    def test_a_port_that_falls_silent(self):
        self.assert_broken("fell silent after cycle 5001", self.board(self.head, record()[:-1]))

    def test_a_port_with_something_else_on_it(self):
        self.assert_broken("answers, but not as a tester does", self.board(b"login: "))

    def test_an_unplugged_board(self):
        self.assert_broken("out of reach: it cannot be opened: No such file", self.folder / "ttyUSB1")
        self.assert_broken("was unplugged", self.board(b"", unplugs=True))
        self.assert_broken("was unplugged", self.board(self.head, record()[:9], unplugs=True))

    def test_a_file_that_is_no_port_stays_as_it_is(self):
        self.assert_broken("no serial port", self.write("notes.txt", "mine"))
        self.assertEqual((self.folder / "notes.txt").read_text(), "mine")

    def test_a_tester_that_differs_from_the_emulator(self):
        for impact in (502, 504):
            self.assert_broken(f"differs from the emulator's in cycle {min(impact, 503)}.*_impact is",
                               self.board(self.head, record(impact)))

    def test_a_line_that_rises_late_does_not_pass_a_dead_device(self):
        model = """bool sda = true, other = true; process Dut() { state a; init a; }
            process Env() { clock y; state a, b, c; init a; trans
              a -> b { guard y >= 10; assign other = false; },
              b -> c { guard y >= 20; assign other = true; }; }
            system Dut, Env;"""
        file = self.with_lua(model, "", [port("sda", "inout", "variable", drive="other")], run={"ticks": 100},
                             clock={"frequency": "50 MHz", "divider": 50})
        # The line is bit 0, and takes 2 cycles to come through. The environment's drive is bit 1.
        released = ((0, 3), (503, 1), (505, 0), (1003, 2), (1006, 3))
        for status, pulls in ((1, ()), (0, ((2000, 2), (2100, 3)))):
            sent = summed(words(*released, *pulls, (CYCLES - 1, 3)))
            report = self.report(status, "board", file, "--port", self.board(self.head_of(file), sent))
            self.assertEqual("untested" in [failure["kind"] for failure in report["failures"]], not pulls)

    def test_another_tester(self):
        for options in (("--divider", 40), ("--policy", "random"), ("--timers", "narrow")):
            self.assert_error(2, "holds the tester of another scenario", "board", self.file, "--port",
                              self.board(self.head), *options)
        self.assertEqual(self.head_of(self.airbag(21, queries=[], run={"seed": 5, "ticks": 7})), self.head)

    def test_a_time_limit(self):
        report = self.report(1, "board", self.file, "--port", self.board(self.head, b""), "--time-limit", 0.5)
        self.assertIn("unfinished", [failure["kind"] for failure in report["failures"]])

    @needs_tools
    def test_it_programs_the_board_if_asked(self):
        self.write("openFPGALoader", '#!/bin/sh\ncp "$3" "$(dirname "$0")/$2.bin"\n').chmod(0o755)
        # The board's clock is 50.25 MHz.
        head = summed(self.head[:6] + (50_250_000).to_bytes(4, "little") + self.head[10:-4])
        with mock.patch.dict(os.environ, PATH=f"{self.folder}{os.pathsep}{os.environ['PATH']}"):
            self.report(0, "board", self.file, "--port", self.board(head, record()), "--board", "icestick",
                        "--program")
        self.assertIn(bytes.fromhex("7EAA997E"), (self.folder / "ice40_generic.bin").read_bytes())

    def test_usage(self):
        for options, text in (((), "either --port or --simulate"), (("--simulate",), "need --board"),
                              (("--port", "x", "--program"), "need --board")):
            done = call("board", self.file, *options)
            self.assertEqual(done.returncode, 2)
            self.assertIn(text, done.stderr)
