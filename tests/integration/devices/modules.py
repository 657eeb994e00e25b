"""The checks of variables, lines, ties and clocks that a module must pass in Verilog and in VHDL.

The module `board` counts its clock's edges in `n`. Unless its `mode` is QUIET, it pulls `sda` low from 100 to
199, drives 01 on the low bits of `data` from 300, pulls `irq` low from 500 and `scl` from 700, each for 100.
`fallen` is `sda` behind a register on the falling edge, and `relayed` is the same for `ask`.
A stimulus at time t is at the pins in cycle 50 t + 3.
"""
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dump import Dump
from program import Run
from rig import RigTest

MODEL = """broadcast chan ask;
bool sda = true, scl = true, irq = true, beat, fallen = true, relayed = true,
  held = true, other = true, other_scl = true, unused = true;
int[0,15] data = 15, word = 15;
int[0,63] seen = 63;
int made;
process A() { state s; init s; trans s -> s { sync ask?; }; }
process B() { state s; init s; }
system A, B;
"""
# With FIGHTS it drives `sda` high. `beat` is bit 0 of `n` with FAST, and otherwise bit 3.
USUAL, FIGHTS, FAST, QUIET = range(4)

if TYPE_CHECKING:
    from echo import EchoTest as EchoBase
    Base = RigTest
else:
    Base = EchoBase = object


def waveform(done: Run, pin: str, process: str = "A") -> list[tuple[int, int]]:
    """The cycles in which a pin takes a new value, with that value."""
    dump = Dump(Path(done.report["trace"]))
    changes = dump.changes[dump.codes[f"pins.{process}_{pin}"]]
    return [(time // 2, int(value[1:], 2)) for time, value in changes]


def low(variable: str, start: int, end: int, value: int = 0, rest: int = 1) -> list[dict[str, Any]]:
    return [{"set": variable, "at": start, "value": value}, {"set": variable, "at": end, "value": rest}]


class UnitChecks(EchoBase):
    """Mix it in before EchoTest, and define `unit`, which writes the module and gives its scenario."""

    def unit(self) -> Path:
        raise NotImplementedError

    def made(self, scenario: Path) -> int:
        return int(self.passed(scenario)["final"]["variables"]["made"])

    def test_variables_go_both_ways(self) -> None:
        report = self.passed(self.unit())
        self.assertEqual(report["final"]["variables"]["made"], 2 * -7 - 20)
        self.assertEqual([(port["events"], port["max_latency_cycles"]) for port in report["ports"]],
                         [(2, None), (2, 1), (1, None), (2, 0)])

    def test_every_cycle_agrees(self) -> None:
        self.assert_every_cycle_agrees(self.unit())


class ModuleChecks(Base):
    """Mix it in before RigTest, and set these."""

    kind: str
    file: str
    text: str

    def board(self, mode: int = USUAL, outputs: str = "", process: str = "A",
              pins: dict[str, dict[str, Any]] | None = None, **keys: object) -> dict[str, Any]:
        """The device. `pins` adds keys to its ports, and a key that is None goes."""
        self.write(self.file, self.text)
        ports: dict[str, dict[str, Any]] = {
            **{name: {"direction": "inout", "variable": name} for name in ("sda", "data", "irq", "scl")},
            **{name: {"direction": "out", "variable": name} for name in outputs.split()},
            **{name: {"direction": "in", "constant": value}
               for name, value in {"mode": mode, "tie": -300, "ask": 0}.items()}}
        ports["scl"] |= {"input": "scl_i", "output": "scl_o", "enable_low": "scl_t"}
        for name, more in (pins or {}).items():
            ports[name] = {key: value for key, value in (ports[name] | more).items() if value is not None}
        return {"process": process, self.kind: self.file, "top": "board", "reset": "rst",
                "ports": [{"pin": name, **port} for name, port in ports.items()], **keys}

    def run_boards(self, *boards: dict[str, Any], options: tuple[str, ...] = (), **keys: Any) -> Run:
        return self.judge(self.scenario(MODEL, *boards, ticks=30, allow=["untested"], **keys), *options)

    def assert_refused(self, board: dict[str, Any], text: str) -> None:
        done = self.run_boards(board)
        self.assertEqual(done.status, 2, done.report)
        self.assertRegex(done.errors, r"s\.yaml:1:\d+: error")
        self.assertIn(text, " ".join(done.errors.split()))

    def test_lines_go_both_ways(self) -> None:
        drives = {"sda": {"drive": "other"}, "data": {"drive": "word"}, "scl": {"drive": "other_scl"}}
        stimuli = low("other", 3, 5) + low("word", 7, 9, 7, 15) + low("other_scl", 15, 17)
        done = self.run_boards(self.board(outputs="seen", pins=drives), stimuli=stimuli)
        self.assert_passes(done)
        self.assertEqual(waveform(done, "sda"), [(0, 1), (100, 0), (253, 1)])
        self.assertEqual(waveform(done, "data"), [(0, 15), (300, 13), (353, 5), (400, 7), (453, 15)])
        self.assertEqual(waveform(done, "irq"), [(0, 1), (500, 0), (600, 1)])
        self.assertEqual(waveform(done, "scl"), [(0, 1), (700, 0), (853, 1)])
        # `seen` is the lines scl, sda and data, as the module reads them.
        self.assertEqual(waveform(done, "seen"), [(0, 63), (100, 47), (253, 63), (300, 61), (353, 53),
                                                  (400, 55), (453, 63), (700, 31), (853, 63)])

    def test_a_pull_down(self) -> None:
        done = self.run_boards(self.board(FIGHTS, "seen", pins={"sda": {"pull": "down"}}))
        self.assert_passes(done)
        self.assertEqual(waveform(done, "seen")[:3], [(0, 47), (100, 63), (200, 47)])

    def test_a_module_that_drives_an_open_drain_high(self) -> None:
        done = self.run_boards(self.board(FIGHTS, pins={"sda": {"drive": "other"}}),
                               stimuli=low("other", 3, 5))
        self.assertEqual((done.status, [fault["cycle"] for fault in done.report["faults"]]), (1, [153]))

    def test_a_tie(self) -> None:
        done = self.run_boards(self.board(outputs="made"))
        self.assertEqual(self.assert_passes(done)["final"]["variables"]["made"], -300)

    def test_pins_that_do_not_fit(self) -> None:
        cases: tuple[tuple[str, dict[str, Any], str], ...] = (
            ("mode", {"constant": 4}, "has 2 bits, too few for the constant 4"),
            ("mode", {"constant": -3}, "has 2 bits, too few for the constant -3"),
            ("data", {"variable": "unused"}, "has 4 bits, but the variable of its line has 1"),
            ("scl", {"input": None}, "nothing drives the input 'scl_i'"),
            ("scl", {"input": "ask"}, "used twice"),
            ("scl", {"enable_low": "scl_i"}, "is an input, but the enable needs an output"),
            ("scl", {"enable_low": "seen"}, "has 6 bits, but the variable of its line has 1"),
            ("scl", {"output": "scl_out"}, "has no pin 'scl_out' for the line's output"),
            ("irq", {"direction": "in"}, "is an output, but this port needs an input"),
        )
        for pin, keys, text in cases:
            with self.subTest(text):
                self.assert_refused(self.board(pins={pin: keys}), text)

    def test_a_clock_of_its_own_does_not_drift(self) -> None:
        for hertz, mode, edges in ((7_000_001, FAST, 1), (50_000_000, FAST, 1), (49_999_000, FAST, 1),
                                   (25_000_000, FAST, 1), (133_333_333, USUAL, 8), (400_000_000, USUAL, 8)):
            for options in ((), ("--every-cycle",)):
                with self.subTest(hertz=hertz, options=options):
                    done = self.run_boards(self.board(mode, "beat", frequency=f"{hertz} Hz"), options=options)
                    self.assert_passes(done)
                    cycles = (-(-change * edges * 50_000_000 // hertz) for change in range(1500))
                    self.assertEqual([cycle for cycle, _ in waveform(done, "beat") if cycle < 1490],
                                     [cycle for cycle in cycles if cycle < 1490])

    def test_an_output_that_is_too_fast_for_the_tester(self) -> None:
        for frequency, cycle in (("120 MHz", 0), ("51 MHz", 50)):
            with self.subTest(frequency):
                self.assert_refused(self.board(FAST, "beat", frequency=frequency),
                                    f"in cycle {cycle}: pin 'beat' changes twice in one cycle")

    def test_a_pulse_that_is_too_short_for_its_clock(self) -> None:
        ask = {"constant": None, "channel": "ask", "pulse": 7}
        self.assert_refused(self.board(pins={"ask": ask}, frequency="7 MHz"), "set 'pulse' to 8 or more")

    def test_wired_modules_agree_in_any_order(self) -> None:
        """`held` is `sda` behind a register. At 7 MHz, there are edges in the cycles 107 and 207."""
        for frequency, first, last in (("7 MHz", 108, 208), ("50 MHz", 101, 201), ("130 MHz", 101, 201)):
            boards = [self.board(), self.board(QUIET, "held", "B", frequency=frequency)]
            for order in (boards, boards[::-1]):
                with self.subTest(frequency, first=order[0]["process"]):
                    done = self.run_boards(*order)
                    self.assert_passes(done)
                    self.assertEqual(waveform(done, "held", "B"), [(0, 1), (first, 0), (last, 1)])

    def test_a_falling_edge_samples_what_has_settled(self) -> None:
        """It sees what a rising edge has sent in that cycle, but not what the same falling edge sends."""
        reads_fallen = {"ask": {"constant": None, "variable": "fallen"}}
        apart = reads_fallen | {name: {"variable": own} for name, own in (
            ("sda", "other"), ("data", "word"), ("irq", "unused"), ("scl", "other_scl"))}
        for boards, pin, cycles in (
                ([self.board(), self.board(QUIET, "fallen", "B")], "fallen", (100, 200)),
                ([self.board(outputs="fallen"), self.board(QUIET, "relayed", "B", reads_fallen)],
                 "relayed", (101, 201)),
                ([self.board(outputs="fallen"), self.board(QUIET, "relayed", "B", apart)],
                 "relayed", (101, 201))):
            for order, options in ((boards, ()), (boards[::-1], ()), (boards, ("--every-cycle",))):
                with self.subTest(pin, first=order[0]["process"], options=options):
                    done = self.run_boards(*order, options=options)
                    self.assert_passes(done)
                    self.assertEqual(waveform(done, pin, "B"), [(0, 1), *zip(cycles, (0, 1))])

    def test_an_output_that_floats(self) -> None:
        self.assert_refused(self.board(pins={"irq": {"direction": "out"}}), "in cycle 0: pin 'irq' ")
