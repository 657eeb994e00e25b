"""Lines that devices and the environment share, and inputs that are tied.

A stimulus at time t is on its line in cycle 50 t + 3.
"""
import itertools
import json
import random
import shutil
import unittest
from pathlib import Path
from typing import Any

from dump import Dump
from program import Run, call
from rig import WINDOW, RigTest, answer, at, needs_plugin, ports

FREE = """bool sda = true, other = true, other_on, ask, busy;
int[0,15] bus = 15, word = 15, mask, seen;
process A() { state s; init s; }
process B() { state s; init s; }
process C() { state s; init s; }
system A, B, C;
"""
# The same, with an observer that takes an edge whenever the line has changed.
BUSY = FREE.replace("C() { state s; init s;", """C() { bool was = true; state s; init s;
  trans s -> s { guard was != sda; assign was = sda; };""")
# The environment pulls the line low for 2 us. The device must hold it low until 5 to 6 us have passed.
STRETCH = """bool scl = true, clock_out = true;
process Dut() {
  clock x;
  state high, low { x <= 6 };
  init high;
  trans high -> low { assign scl = !scl, x = 0; }, low -> high { guard x >= 5; assign scl = !scl; };
}
process Env() {
  clock y;
  state rests { y <= 20 }, pulls { y <= 2 }, waits;
  init rests;
  trans rests -> pulls { guard y >= 10; assign clock_out = false, y = 0; },
    pulls -> waits { guard y >= 2; assign clock_out = true; }, waits -> rests { guard scl; assign y = 0; };
}
system Dut, Env;
"""
PULL, RELEASE = 'set("sda", 0)', 'release("sda")'
COUNT_EDGES = 'local n = 0 on("sda", function() n = n + 1 set("seen", n) end)\n'


def line(name: str = "sda", **keys: object) -> dict[str, Any]:
    return {"pin": name, "direction": "inout", "variable": name, **keys}


def sets(variable: str, *changes: tuple[int, int]) -> list[dict[str, Any]]:
    return [{"set": variable, "at": time, "value": value} for time, value in changes]


def pulse(start: int, end: int) -> str:
    return at(start, PULL) + at(end, RELEASE)


def counts(done: Run, pin: str = "sda") -> dict[str, int]:
    return {port["process"]: port["events"] for port in done.report["ports"] if port["pin"] == pin}


def waveform(done: Run, signal: str) -> list[tuple[int, int]]:
    """The cycles in which a pin takes a new value, with that value."""
    dump = Dump(Path(done.report["trace"]))
    return [(time // 2, int(value[1:], 2)) for time, value in dump.changes[dump.codes["pins." + signal]]]


class LineTest(RigTest):
    def free(self, *devices: dict[str, Any], **keys: Any) -> Path:
        return self.scenario(FREE, *devices, **keys)

    def stretcher(self, cycles: int | str, **keys: Any) -> Path:
        script = f"""on("scl", function(level)
          if level == 0 then set("scl", 0) after({cycles}, function() release("scl") end) end
        end)"""
        return self.scenario(STRETCH, self.device(script, [line("scl", drive="clock_out")]), **keys)

    def assert_run(self, file: Path) -> Run:
        done = self.judge(file)
        self.assert_passes(done)
        return done

    def assert_fails(self, done: Run, kinds: str, text: str) -> None:
        found = " ".join(failure["kind"] for failure in done.report["failures"])
        self.assertEqual((done.status, found), (1, kinds))
        self.assertIn(text, done.report["failures"][0]["message"])

    def assert_refused(self, file: Path, *texts: str) -> None:
        done = self.judge(file)
        self.assertEqual(done.status, 2, done.report)
        self.assertRegex(done.errors, r"\.(yaml|xta|lua):\d+:\d+: error")
        for text in texts:
            self.assertIn(text, " ".join(done.errors.split()))


@needs_plugin
class WithTheEnvironment(LineTest):
    def test_low_from_either_side_shows_in_the_same_cycle(self) -> None:
        device = self.device(pulse(600, 900) + pulse(2000, 2001), [line(drive="other")], "A")
        for options in ((), ("--every-cycle",)):
            done = self.judge(self.free(device, stimuli=sets("other", (10, 0), (14, 1), (30, 0), (31, 1))),
                              *options)
            self.assert_passes(done)
            self.assertEqual(waveform(done, "A_sda"),
                             [(0, 1), (503, 0), (900, 1), (1503, 0), (1553, 1), (2000, 0), (2001, 1)])
            self.assertEqual(counts(done), {"A": 3})

    def test_a_pull_down_and_a_push_pull_drive(self) -> None:
        device = self.device(at(2000, 'set("sda", 1)') + at(2100, RELEASE),
                             [line(drive="other", drive_enable="other_on", pull="down")], "A")
        done = self.judge(self.free(device, stimuli=sets("other_on", (10, 1), (20, 0))))
        self.assert_passes(done)
        self.assertEqual(waveform(done, "A_sda"), [(0, 0), (503, 1), (1003, 0), (2000, 1), (2100, 0)])

    def test_a_specification_that_writes_the_line(self) -> None:
        for cycles in (250, 300):
            self.assertGreater(counts(self.assert_run(self.stretcher(cycles)), "scl")["Dut"], 4)
        self.assert_fault(self.judge(self.stretcher(249)), 752, "scl = 1 came after", "1 cycle early")
        self.assert_fault(self.judge(self.stretcher(301)), 804, "scl = 1 came after", "1 cycle late")

    def test_a_dead_device_does_not_pass(self) -> None:
        hidden = 'on("sda", function(level) if level == 0 then set("sda", 0) release("sda") end end)'
        for script in ("", PULL, pulse(503, 703), pulse(550, 600), hidden):
            with self.subTest(script):
                device = self.device(script, [line(drive="other")], "A")
                stimuli = sets("other", (10, 0), (14, 1))
                self.assert_fails(self.judge(self.free(device, stimuli=stimuli)), "untested vacuous", "dead")
                file = self.scenario(BUSY, device, stimuli=stimuli)
                for options in ((), ("--runs", 2)):
                    self.assert_fails(self.judge(file, *options), "untested", "dead device")

    def test_a_latency_counts_from_the_change_that_the_device_sees(self) -> None:
        script = 'on("sda", function(level) if level == 0 and now() < 600 then ' + \
            at(300, PULL + ' set("busy", 1)') + at(310, RELEASE) + "end end)"
        device = self.device(script, [line(drive="other"), *ports("$busy!")], "A")
        report = self.assert_run(self.free(device, stimuli=sets("other", (10, 0), (14, 1)))).report
        keys = "pin", "events", "min_latency_cycles", "max_latency_cycles"
        self.assertEqual([tuple(port[key] for key in keys) for port in report["ports"]],
                         [("sda", 2, 100, 100), ("sda_drive", 2, None, None), ("busy", 1, 100, 100)])

    def test_a_handover_is_no_edge(self) -> None:
        device = self.device(COUNT_EDGES + pulse(703, 1003), [line(drive="other"), *ports("$seen!")], "A")
        done = self.assert_run(self.free(device, stimuli=sets("other", (10, 0), (14, 1), (20, 0), (24, 1))))
        self.assertEqual(waveform(done, "A_seen"), [(0, 0), (503, 1), (1203, 2)])

    def test_the_guard_of_an_input_reads_the_line_from_before_its_cycle(self) -> None:
        model = "bool sda = true, other = true;\n" + WINDOW.replace("{ sync req?;", "{ guard sda; sync req?;")
        model = model.replace("sync req!; assign", "sync req!; assign other = false,")
        device = self.device(answer(250), [line(drive="other"), *ports("req? ack!")])
        self.assert_run(self.scenario(model, device, ticks=35))

    def test_a_fight(self) -> None:
        stimuli = sets("other", (10, 0), (14, 1))
        for start, end, cycle in ((100, 504, 503), (702, 800, 702), (600, 601, 600), (100, 503, None),
                                  (703, 800, None)):
            device = self.device(at(start, 'set("sda", 1)') + at(end, RELEASE) + pulse(2000, 2100),
                                 [line(drive="other")], "A")
            for options in ((), ("--every-cycle",)):
                done = self.judge(self.free(device, stimuli=stimuli), *options)
                if cycle is None:
                    self.assert_passes(done)
                    continue
                self.assert_fault(done, cycle, "the line `sda`", f"at {cycle / 50:.2f} µs",
                                  "A (pin sda) drives it high, and the environment (`other`) drives it low")
                self.assertEqual(done.report["ticks"], cycle // 50 + 1)

    def test_a_fight_in_the_first_and_the_last_cycle(self) -> None:
        for cycle in (0, 49, 4999):
            device = self.device(at(cycle, PULL), [line(drive="other", drive_enable="ask")], "A")
            file = self.scenario(FREE.replace("ask,", "ask = true,"), device)
            for options in ((), ("--every-cycle",)):
                self.assert_fault(self.judge(file, *options), cycle, "(`other`) drives it high")


@needs_plugin
class SeveralDevices(LineTest):
    def test_a_handover_is_no_edge_and_no_fight(self) -> None:
        for first, second in ((PULL, PULL), ('set("sda", 1)', PULL)):
            devices = [self.device(pulse(50, 60) + at(100, first) + at(200, RELEASE), [line()], "A"),
                       self.device(at(200, second) + at(300, RELEASE), [line()], "B"),
                       self.device(COUNT_EDGES, [line(), *ports("$seen!")], "C")]
            for order in itertools.permutations(devices):
                done = self.judge(self.free(*order))
                self.assert_passes(done)
                self.assertEqual([cycle for cycle, _ in waveform(done, "C_seen")],
                                 [0, 50, 60, 100 if first == PULL else 200, 300])

    def test_those_that_hand_over_see_no_edge(self) -> None:
        for watcher in "AB":
            devices = [self.device(script + COUNT_EDGES * (name == watcher),
                                   [line(), *ports("$seen!" * (name == watcher))], name)
                       for name, script in (("A", pulse(100, 200)), ("B", pulse(200, 300)))]
            for order in (devices, devices[::-1]):
                self.assertEqual(waveform(self.judge(self.free(*order)), watcher + "_seen"),
                                 [(0, 0), (100, 1), (300, 2)])

    def test_a_handover_on_a_signal_is_no_edge(self) -> None:
        devices = [self.device(pulse(100, 200) + at(200, 'set("ask", 1)'), [line(), *ports("$ask!")], "A"),
                   self.device(f'on("ask", function() {PULL} end)' + at(300, RELEASE),
                               [line(), *ports("$ask?")], "B"),
                   self.device(COUNT_EDGES, [line(), *ports("$seen!")], "C")]
        for order in itertools.permutations(devices):
            self.assertEqual(waveform(self.judge(self.free(*order)), "C_seen"), [(0, 0), (100, 1), (300, 2)])

    def test_a_fight_that_ends_within_its_cycle_is_none(self) -> None:
        yields = at(50, 'set("sda", 1)') + f'on("ask", function() {RELEASE} set("busy", 1) end)'
        devices = [self.device(yields, [line(), *ports("$ask? $busy!")], "A"),
                   self.device(at(100, PULL + ' set("ask", 1)'), [line(), *ports("$ask!")], "B")]
        for order in (devices, devices[::-1]):
            self.assert_passes(self.judge(self.free(*order)))

    def test_each_device_must_move_the_line(self) -> None:
        devices = [self.device(pulse(100, 200), [line()], "A"), self.device("", [line()], "B")]
        for order in (devices, devices[::-1]):
            done = self.judge(self.free(*order))
            self.assert_fails(done, "untested", "B never moved a line")
            self.assertEqual(counts(done), {"A": 2, "B": 0})

    def test_it_does_not_matter_which_device_moves_the_line(self) -> None:
        devices = [self.device(pulse(100, 200), [line(), *ports("$busy!")], "A"),
                   self.device(at(9, 'set("ask", 1)'), [line(), *ports("$ask!")], "B")]
        for order in (devices, devices[::-1]):
            report = self.assert_run(self.free(*order)).report
            self.assertEqual([port["direction"] for port in report["ports"]], ["inout", "out"] * 2)

    def test_an_input_can_read_a_line(self) -> None:
        devices = [self.device(pulse(100, 200), [line(drive="other")], "A"),
                   self.device(COUNT_EDGES, "$sda? $seen!", "B")]
        done = self.judge(self.free(*devices, stimuli=sets("other", (10, 0))))
        self.assertEqual(waveform(done, "B_seen"), [(0, 0), (100, 1), (200, 2), (503, 3)])

    def test_a_line_that_never_settles(self) -> None:
        flips = f'on("busy", function(high) if high == 1 then {PULL} else {RELEASE} end end)'
        follows = at(70, 'set("busy", 1)') + 'on("sda", function(level) set("busy", level) end)'
        self.assert_refused(self.free(self.device(flips, [line(), *ports("$busy?")], "A"),
                                      self.device(follows, [line(), *ports("$busy!")], "B")),
                            "never settle in cycle 70")

    def test_random_drives_of_four_bits(self) -> None:
        for seed in range(30):
            draw = random.Random(seed)
            pull = draw.choice((0, 15))
            # The environment comes last. Its drive is the same word throughout, under a changing mask.
            word = draw.randrange(16)
            plans = [{50 * time + 3: (word if name == "E" or draw.random() < 0.9 else draw.randrange(16),
                                      draw.randrange(16))
                      for time in sorted(draw.sample(range(1, 12), 5))} for name in "ABCE"]
            pins = [line("bus", drive="word", drive_enable="mask", pull="up" if pull else "down")]
            devices = [self.device("".join(at(cycle, f'drive("bus", {level}, {mask})')
                                           for cycle, (level, mask) in plan.items()), pins, name)
                       for name, plan in zip("ABC", plans[:draw.randrange(1, 4)])]
            wanted, fight = resolved([*plans[:len(devices)], plans[-1]], pull)
            stimuli = sets("mask", *((cycle // 50, mask) for cycle, (_, mask) in plans[-1].items()))
            file = self.scenario(FREE.replace("word = 15", f"word = {word}"), *devices, ticks=15,
                                 stimuli=stimuli, allow="untested", run={"on_fault": "continue"})
            with self.subTest(seed=seed):
                done = self.judge(file, *["--every-cycle"] * (seed % 2))
                self.assertEqual([fault["cycle"] for fault in done.report["faults"]], fight, done.errors)
                self.assertEqual(waveform(done, "A_bus"), wanted)


def resolved(plans: list[dict[int, tuple[int, int]]], pull: int) -> tuple[list[tuple[int, int]], list[int]]:
    """The changes of a line, bit by bit, and the cycle of its first fight if it has one."""
    changes, fights = [(0, pull)], []
    drives = [(0, 0)] * len(plans)
    for cycle in sorted(set().union(*plans)):
        drives = [plan.get(cycle, drive) for plan, drive in zip(plans, drives)]
        levels = [{level >> bit & 1 for level, mask in drives if mask >> bit & 1} for bit in range(4)]
        value = sum(min(driven, default=pull & 1) << bit for bit, driven in enumerate(levels))
        fights += [cycle] * ({0, 1} in levels)
        changes += [(cycle, value)] * (value != changes[-1][1])
    return changes, fights[:1]


@needs_plugin
class OtherCommands(LineTest):
    def test_a_trace_is_a_recording(self) -> None:
        for cycles, status in ((250, 0), (249, 1), (301, 1)):
            file = self.stretcher(cycles)
            recording = shutil.copy(self.judge(file).report["trace"], self.folder / "run.vcd")
            again = self.judge(file, "--capture", recording)
            self.assertEqual((again.status, len(again.report["faults"])), (status, status), again.errors)
            self.assertEqual([port["pin"] for port in again.report["ports"]], ["scl"])

    def test_a_recording_has_only_the_line(self) -> None:
        tie = {"pin": "mode", "direction": "in", "constant": 3}
        device = {"process": "Dut", "capture": "run.vcd", "ports": [tie, line("scl", drive="clock_out")]}
        for rise, status in ((25, 0), (24, 1)):
            self.write("run.vcd", "$timescale 1 us $end $var wire 1 c scl $end $enddefinitions $end\n"
                                  f"#0 1c\n#20 0c\n#{rise} 1c\n#90\n")
            self.assertEqual(self.judge(self.scenario(STRETCH, device)).status, status)

    def test_a_recording_needs_one_name_of_a_shared_line(self) -> None:
        devices = [self.device("", [line(pin="a_sda")], "A"), self.device("", [line(pin="b_sda")], "B")]
        for name in ("a_sda", "b_sda", "c_sda"):
            file = self.write("run.vcd", f"$timescale 1 us $end $var wire 1 c {name} $end\n"
                                         "$enddefinitions $end\n#0 1c\n#20 0c\n#30 1c\n#90\n")
            done = self.judge(self.scenario(BUSY, *devices), "--capture", file)
            if name == "c_sda":
                self.assertIn("has no signal 'a_sda'", done.errors)
            else:
                self.assertEqual((done.status, counts(done, "a_sda")), (0, {"A": 2}), done.errors)

    def test_a_campaign_and_its_replay(self) -> None:
        file = self.stretcher("math.random(250, 300)", run={"policy": "random"})
        self.assert_passes(self.judge(file, "--runs", 8))
        first = self.judge(file, "--seed", 5)
        steps = shutil.copy(self.folder / "out/steps.jsonl", self.folder / "steps.jsonl")
        again = self.judge(file, "--replay", steps)
        self.assertEqual((again.status, again.report["ports"], again.steps),
                         (0, first.report["ports"], first.steps))

    def test_the_export_has_the_line_and_the_drive(self) -> None:
        done = call("export", "--to", "verilog", self.stretcher(250), "--out", self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        top = (self.folder / "tester.v").read_text().partition("module tester (")[2]
        for port in ("input wire pin_Dut_scl", "output wire pin_Dut_scl_drive"):
            self.assertIn(port, top)

    @unittest.skipUnless(shutil.which("iverilog"), "Icarus Verilog is not installed")
    def test_a_cosimulation_replays_the_line(self) -> None:
        def compared(file: Path) -> tuple[int, int, list[str]]:
            done = call("cosim", file, "--with", "icarus", "--no-trace", "--json", "-")
            self.assertIn("replays what that did", done.stdout, done.stderr)
            report = json.loads(done.stdout)["scenarios"][0]["cosim"]
            return done.returncode, report["cycles"], report["difference"]

        self.assertEqual(compared(self.stretcher(260, ticks=40)), (0, 2000, None))
        shared = self.free(self.device(pulse(100, 200), [line(drive="other")], "A"),
                           self.device(pulse(200, 600), [line()], "B"),
                           stimuli=sets("other", (10, 0), (14, 1)), ticks=20)
        self.assertEqual(compared(shared), (0, 1000, None))


@needs_plugin
class Ties(LineTest):
    def test_a_script_reads_them(self) -> None:
        for constant, delay, status in ((250, "", 0), ("0xF9", "", 1), (-300, "-", 0), (True, "500 *", 0)):
            tie = {"pin": "delay", "direction": "in", "constant": constant}
            device = self.device(answer(f'{delay} get("delay")'), [tie, *ports("req? ack!")])
            done = self.judge(self.scenario(WINDOW, device))
            self.assertEqual((done.status, [port["pin"] for port in done.report["ports"]]),
                             (status, ["req", "ack"]), done.errors)

    @unittest.skipUnless(shutil.which("verilator"), "Verilator is not installed")
    @unittest.skipUnless(shutil.which("iverilog"), "Icarus Verilog is not installed")
    def test_a_cosimulation_wires_them(self) -> None:
        # `byte` is a keyword of SystemVerilog.
        self.write("d.v", """module d(input clk, req, input [8:0] delay, output ack);
          reg [8:0] byte = 0;
          always @(posedge clk) byte <= req ? delay : byte - (byte != 0);
          assign ack = byte == 1;
        endmodule""")
        tie = {"pin": "delay", "direction": "in", "constant": 300}
        device = {"process": "Dut", "verilog": "d.v", "top": "d", "ports": [tie, *ports("req? ack!")]}
        done = call("cosim", self.scenario(WINDOW, device, ticks=35), "--with", "icarus", "--no-trace")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertNotIn("replays", done.stdout)

    def test_mistakes(self) -> None:
        tie = {"pin": "ask", "direction": "in", "constant": 1}
        for pins, script, text in (([tie], "", "all pins of A are tied"),
                                   ([tie, *ports("$ask!")], "", "has another port too"),
                                   ([tie, line()], 'set("ask", 0)', "is an input"),
                                   ([tie | {"direction": "out"}], "", "only for an input"),
                                   ([tie | {"constant": "0x80000000"}], "", "to 0x7fffffff"),
                                   ([tie | {"constant": "0x"}], "", "to 0x7fffffff")):
            with self.subTest(text):
                self.assert_refused(self.free(self.device(script, pins, "A")), text)


@needs_plugin
class Mistakes(LineTest):
    def test_in_the_ports(self) -> None:
        for own, others, text in (
                ([line(pull="down")], [line(pull="up")], "another port pulls this line down"),
                ([line()], ports("$sda!"), "both drive `sda`"),
                (ports("$sda!"), [line()], "both drive `sda`"),
                ([line(drive="sda")], [line()], "cannot be the environment's drive"),
                ([line(drive="busy")], ports("$busy!"), "cannot be the environment's drive"),
                ([line("bus", drive="other")], [line()], "`other` has 1 bit, and the line `bus` has 4"),
                ([line(drive="other", drive_enable="mask")], [line()], "`mask` has 4 bits"),
                ([line(drive="other", drive_enable="ask")], [line(drive="other")], "another 'drive_enable'"),
                ([line(drive="otehr")], [line()], "did you mean 'other'"),
                ([line(drive_enable="other")], [line()], "needs 'drive'"),
                ([line(enable="oe")], [line()], "'enable' is only for Verilog"),
                ([line(direction="out", pull="up")], [line()], "only for an inout")):
            with self.subTest(text):
                self.assert_refused(self.free(self.device("", own, "A"), self.device("", others, "B")), text)

    def test_a_line_has_no_sign(self) -> None:
        file = self.scenario(FREE.replace("int[0,15]", "int"), self.device("", [line("bus")], "A"))
        self.assert_refused(file, "`bus` can be negative")

    def test_one_specification_may_write_a_line(self) -> None:
        def with_writers(names: str) -> Path:
            model = FREE
            for name in names:
                model = model.replace(f"{name}() {{ state s; init s;",
                                      f"{name}() {{ state s; init s; trans s -> s {{ assign sda = !sda; }};")
            return self.scenario(model, self.device(pulse(100, 200), [line()], "A"),
                                 self.device(pulse(300, 400), [line()], "B"))

        for names in "AB":
            self.assert_passes(self.judge(with_writers(names)))
        self.assert_refused(with_writers("AB"), "and so does the specification of A")
        self.assert_refused(with_writers("C"), "the variable that a port names as 'drive'")

    def test_in_a_script(self) -> None:
        for script, text in (('release("busy")', "'busy' is no inout"), ('set("sda", 2)', "holds 0 to 1"),
                             ('drive("sda", 0, 2)', "holds 0 to 1"), ('emit("sda")', "use set"),
                             ('on("sda", function(v) set("sda", 1 - v) end)' + at(9, PULL), "endless")):
            with self.subTest(text):
                self.assert_refused(self.free(self.device(script, [line(), *ports("$busy!")], "A")), text)
