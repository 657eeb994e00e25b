"""`taemu generate` and `taemu mutate`."""
import json
import re
import unittest
from pathlib import Path

from gear_test import PINS
from program import ROOT, call
from rig import CHOICE, WINDOW, RigTest, answer, needs_plugin, ports
from shrink_test import FINISH
from wired_test import BACK, CHAIN, FRONT, relay

CASES = ROOT.parent / "shared/scenarios/conformance"
GEAR = (ROOT.parent / "shared/corpus/models/ftsrg+theta/subprojects/xta/xta-analysis/src/test/resources"
        / "engine-classic.xta")
# After a, b, b, a and b, an `a` within 5000 time units opens the door.
DOOR = """broadcast chan a, b, open;
process Dut() { clock x; state s0, s1, s2, s3, s4, s5, opens { x <= 4 }; init s0;
  trans s0 -> s1 { sync a?; }, s1 -> s2 { sync b?; }, s2 -> s3 { sync b?; }, s3 -> s4 { sync a?; },
    s4 -> s5 { sync b?; assign x = 0; }, s5 -> opens { guard x <= 5000; sync a?; assign x = 0; },
    s5 -> s0 { guard x > 5000; sync a?; }, opens -> s0 { guard x >= 1; sync open!; }; }
process Env() { clock y; state e; init e;
  trans e -> e { guard y >= 6; sync a!; assign y = 0; }, e -> e { guard y >= 6; sync b!; assign y = 0; }; }
system Dut, Env;
"""
DOOR_LUA = """local code, done, since = "abbab", 0, 0
local function press(key)
  if done < 5 then
    if code:sub(done + 1, done + 1) == key then done, since = done + 1, now() end
  elseif key == "a" then
    if now() - since <= {window} * us then after({delay}, function() emit("open") end) end
    done = 0
  end
end
on("a", function() press("a") end)
on("b", function() press("b") end)
"""
ECHO = """int[0,15] d, q; broadcast chan req, ack;
process Dut() { clock x; state idle, busy { x <= 10 }; init idle;
  trans idle -> busy { sync req?; assign x = 0; }, busy -> idle { guard q == d; sync ack!; }; }
process Env() { clock y; state a; init a;
  trans a -> a { select v: int[0,15]; guard y >= 20; sync req!; assign y = 0, d = v; }; }
system Dut, Env;
"""


def pair(declarations, states, edges, *sends):
    """A specification, and an environment that takes one of these edges at least 20 time units apart."""
    loops = ", ".join("e -> e { " + re.sub(r"^(select[^;]*;)?", r"\1 guard y >= 20;", send) + " y = 0; }"
                      for send in sends)
    return f"""{declarations}
        process Dut() {{ clock x; state {states}; init idle; trans {edges}; }}
        process Env() {{ clock y; state e; init e; trans {loops}; }}
        system Dut, Env;"""


class SuiteTest(RigTest):
    def command(self, *arguments, status=0):
        done = call(*arguments)
        self.assertIn(done.returncode, (0, 1) if status is None else (status,), done.stdout + done.stderr)
        return " ".join((done.stdout + done.stderr).split())

    def generate(self, file, *options, status=0):
        self.suite = self.folder / f"{file.stem}-tests"
        return self.command("generate", file, "--out", self.folder, *options, status=status)

    def run_suite(self, status):
        return self.command(self.suite, "--no-trace", status=status)

    def check_suite(self, model, pins, right, *wrong, **keys):
        said = self.generate(self.scenario(model, self.device(right, pins), **keys))
        self.run_suite(0)
        for script in wrong:
            with self.subTest(script):
                self.device(script, pins)
                self.run_suite(1)
        return said


@needs_plugin
class Generate(SuiteTest):
    def test_a_fault_in_the_last_tick_of_a_long_window_after_six_inputs(self):
        for resolution in (1, 5):
            def door(window, delay):
                device = self.device(DOOR_LUA.format(window=window, delay=delay), "a? b? open!")
                return self.scenario(DOOR, device, clock={"time_unit": "1 us", "resolution": resolution})

            said = self.generate(door(5000, 50))
            self.assertIn("edges 8 of 8 taken bounds 4 of 4 sides tried", said)
            tick = 1 / resolution
            for window, delay, status in ((5000, 50, 0), (5000, 200, 0), (5000 - tick / 2, 50, 1),
                                          (5000 + tick * 1.5, 50, 1)):
                with self.subTest(resolution=resolution, window=window, delay=delay):
                    door(window, delay)
                    self.assertNotIn("script stopped", self.run_suite(status) if status == 0 else "")
                    self.run_suite(status)

    def test_a_device_that_skips_a_step_of_a_sequence_fails(self):
        right = DOOR_LUA.format(window=5000, delay=50)
        skips = (right.replace("= done + 1, now()", f"= done + (done == {step} and 2 or 1), now()")
                 for step in range(4))
        stays_open = right.replace("    done = 0\n", "")
        self.check_suite(DOOR, "a? b? open!", right, *skips, stays_open)

    def test_a_test_waits_for_a_deadline_that_its_specification_does_not_have(self):
        model = pair("broadcast chan req, ack;", "idle, busy",
                     "idle -> busy { sync req?; }, busy -> idle { sync ack!; }", "sync req!; assign")
        deadline = {"trigger": "req!", "response": "ack!", "within": 900}
        self.check_suite(model, "req? ack!", answer(60), "", queries=[deadline])

    def test_an_edge_into_a_timelock_has_a_test_that_expects_it(self):
        model = pair("broadcast chan req, go, ack;",
                     "idle, w { x <= 30 }, busy { x <= 5 }, stuck; commit stuck",
                     "idle -> w { sync req?; assign x = 0; }, w -> busy { sync go?; assign x = 0; },"
                     "w -> stuck { guard x == 30; }, busy -> idle { sync ack!; }",
                     "sync req!; assign", "sync go!; assign")
        right = """local since
            on("req", function() since = since or now() end)
            on("go", function() if since then since = nil after(60, function() emit("ack") end) end end)"""
        gives_up_aloud = right + """ on("req", function() local own = since
            after(1490, function() if since == own then emit("ack") end end) end)"""
        said = self.check_suite(model, "req? go? ack!", right, gives_up_aloud)
        self.assertIn("edges 4 of 4 taken", said)
        self.assertIn("1 test ends in a timelock of the model", said)

    def test_each_bit_of_a_data_input_is_tried(self):
        def echo(value):
            script = f'on("req", function() set("q", {value}) after(60, function() emit("ack") end) end)'
            return self.scenario(ECHO, self.device(script, "req? ack! $d? $q!"))

        self.assertIn("bits 8 of 8 values tried", self.generate(echo('get("d")')))
        self.run_suite(0)
        for bit in (1, 2, 4, 8):
            for stuck in (f'get("d") | {bit}', f'get("d") & ~{bit}'):
                echo(stuck)
                self.run_suite(1)

    @unittest.skipUnless(CASES.exists(), f"{CASES} is absent")
    def test_the_devices_that_an_eager_run_leaves_untested_fail(self):
        for case in ("untested-input", "untested-data"):
            self.generate(CASES / case / "s.yaml")
            self.assertIn("conformance fault", self.run_suite(1))

    def test_edges_are_sorted_by_proof(self):
        model = CHOICE.replace("think -> yes { },", "think -> yes { }, yes -> no { guard x > 10; },")
        said = self.generate(self.scenario(model, self.device(answer(200, "nak"), "req? ack! nak!")))
        self.assertIn("edges 1 of 6 taken, 1 unreachable, 4 the device's own choice", said)
        self.assertRegex(said, r"Proved unreachable: \S.*?m.xta:\d+:\d+: Dut: yes -> no Proved")
        self.run_suite(0)
        self.device("", "req? ack! nak!")
        self.run_suite(1)

    def test_stored_data_is_read_back(self):
        model = pair("int[0,15] d, q, r; broadcast chan wr, rd, ack;", "idle, busy { x <= 10 }",
                     "idle -> idle { sync wr?; assign r = d; }, idle -> busy { sync rd?; assign x = 0; },"
                     "busy -> idle { guard q == r; sync ack!; }",
                     "select v: int[0,15]; sync wr!; assign d = v,", "sync rd!; assign")
        script = ('local r = 0 on("wr", function() r = get("d") & %d end)'
                  'on("rd", function() set("q", r) after(60, function() emit("ack") end) end)')
        self.check_suite(model, "wr? rd? ack! $d? $q!", script % 15, script % 7, script % 14)

    def test_a_bound_whose_effect_shows_only_later(self):
        model = pair("broadcast chan a, b, ack;", "idle, w, ok, busy { x <= 10 }",
                     "idle -> w { sync a?; assign x = 0; }, w -> ok { guard x <= 50; sync a?; },"
                     "w -> idle { guard x > 50; sync a?; }, ok -> busy { sync b?; assign x = 0; },"
                     "busy -> idle { sync ack!; }", "sync a!; assign", "sync b!; assign")
        script = """local s, t = "idle", 0
            on("a", function() if s == "idle" then s, t = "w", now()
              elseif s == "w" then s = now() - t <= %d * us and "ok" or "idle" end end)
            on("b", function() if s == "ok" then s = "idle" after(60, function() emit("ack") end) end end)"""
        self.check_suite(model, "a? b? ack!", script % 50, script % 49, script % 51, script % 1000)

    def test_an_input_comes_while_a_variable_shuts_its_edge(self):
        model = pair("bool m; broadcast chan req, ack;", "idle, busy { x <= 10 }",
                     "idle -> busy { guard m; sync req?; assign x = 0; }, busy -> idle { sync ack!; }",
                     "assign m = !m,", "sync req!; assign")
        script = 'on("req", function() if get("m") >= %d then after(60, function() emit("ack") end) end end)'
        self.assertIn("2 of 2 values", self.check_suite(model, "req? ack! $m?", script % 1, script % 0))

    def test_each_channel_of_an_array_is_sent_on(self):
        model = pair("broadcast chan req[2], ack;", "idle, busy { x <= 10 }",
                     "idle -> busy { select i: int[0,1]; sync req[i]?; assign x = 0; },"
                     "busy -> idle { sync ack!; }", "select i: int[0,1]; sync req[i]!; assign")
        pins = [{"pin": f"r{i}", "direction": "in", "channel": f"req[{i}]"} for i in (0, 1)] + ports("ack!")
        first, second = (answer(60).replace("req", pin) for pin in ("r0", "r1"))
        self.check_suite(model, pins, first + second, first, second)

    def test_a_query_that_needs_an_eager_environment_does_not_fail_a_right_device(self):
        self.check_suite(FINISH % 15, "req? ack!", answer(300), answer(501), queries=["A[] not Mon.late"])

    def test_an_edge_that_time_forces_is_not_the_devices_own_choice(self):
        circle = WINDOW.replace("busy { x <= 10 }", "busy { x <= 10 }, other { x <= 10 }").replace(
            "busy -> idle", "busy -> other { }, other -> busy { }, busy -> idle")
        timer = WINDOW.replace("busy { x <= 10 }", "busy").replace("system ", """
            process Timer() { clock t; state off, on { t <= 10 }; init off;
              trans off -> on { sync req?; assign t = 0; }, on -> off { sync ack?; }; }
            system Timer, """)
        for model, processes in ((circle, "Dut"), (timer, ["Dut", "Timer"])):
            said = self.generate(self.scenario(model, {**self.device(""), "process": processes}))
            self.assertNotRegex(said, r"own choice:(?:(?!Unknown).)*busy -> idle")

    def test_wired_devices(self):
        def chain(delay):
            front = self.device(relay("req", "ping", 46) + relay("pong", "ack", 49), FRONT, "Front")
            back = self.device(relay("ping", "pong", delay), BACK, "Back")
            return self.scenario(CHAIN.format(kind="broadcast", hop=2), front, back)

        self.assertIn("edges 6 of 6 taken", self.generate(chain(100)))
        self.run_suite(0)
        chain(101)
        self.run_suite(1)


@needs_plugin
class Protocols(SuiteTest):
    def copy_of(self, protocol):
        for file in (ROOT / "scenarios/devices/protocols").glob(f"{protocol}.*"):
            self.write(file.name, file.read_text())
        return self.folder / f"{protocol}.yaml"

    def test_a_uart_gets_frames_with_each_bit_and_must_echo_them(self):
        said = self.generate(self.copy_of("uart"), "--max-states", "20000")
        self.assertIn("9 the device's own choice", said)
        self.assertIn("bits 18 of 18 values tried", said)
        self.run_suite(0)
        self.write("uart.lua", 'set("tx", 1)')
        self.assertIn("✗ echoes in time", self.run_suite(1))

    def test_a_specification_with_lines_runs_as_the_device(self):
        said = self.generate(self.copy_of("i2c"), "--max-states", "20000")
        self.assertIn("Bus: high -> free (a test gives it the chance)", said)
        self.run_suite(0)


class Files(SuiteTest):
    def test_with_no_device_the_suite_takes_the_edges_of_the_model(self):
        said = self.generate(ROOT / "scenarios/airbag/airbag.xml")
        report = json.loads(call(self.suite, "--no-trace", "--json", "-").stdout)
        never = set.intersection(*(set(test["coverage"]["edges"]["never"]) for test in report["scenarios"]))
        self.assertEqual(sorted(edge.split(" (")[0] for edge in never),
                         ["Property1: armed -> failed", "Property2: armed -> met"])
        self.assertIn("edges 8 of 10 taken, 2 unreachable", said)

    def test_an_earlier_suite_is_replaced_but_no_edited_test(self):
        model = self.write("m.xta", WINDOW)
        self.generate(model)
        (first,) = self.suite.iterdir()
        text = first.read_text()
        self.write("m-tests/m-7.yaml", text)
        mine = self.write("m-tests/m-2024.yaml", "model: ../m.xta")
        self.generate(model, "--force")
        self.assertEqual((sorted(self.suite.iterdir()), first.read_text()), ([first, mine], text))
        first.write_text("# mine\n" + text)
        self.assertIn("is not as taemu wrote it", self.generate(model, status=2))


class Mutate(SuiteTest):
    def test_a_generated_suite_kills_what_a_short_run_does_not(self):
        file = self.scenario(DOOR, self.device("", "a? b? open!"), allow="untested")
        weak = self.command("mutate", file, status=1)
        self.assertRegex(weak, r"Survived: .*m.xta:4:\d+: Dut: s5 -> opens, a\?: the bound of `x <= 5000`")
        self.generate(file)
        self.assertIn(" 0 survived", self.command("mutate", self.suite))

    def test_every_mutant_of_a_window_is_killed_or_harmless(self):
        self.generate(self.scenario(WINDOW, self.device("")))
        self.assertIn("9: 7 killed, 2 proved harmless, 0 survived", self.command("mutate", self.suite))

    def test_only_what_no_test_could_kill_is_harmless(self):
        said = self.command("mutate", self.scenario(WINDOW, self.device(""), ticks=5), status=1)
        harmless, survived = said.split("Proved harmless:")[1].split("Survived:")
        self.assertEqual(re.findall(r"`(.*?)` is one (\w+)", harmless),
                         [("x <= 10", "less"), ("x >= 5", "more")])
        self.assertEqual(survived.count("m.xta:"), 7)

    def test_a_mutant_whose_window_is_empty_is_not_harmless(self):
        model = WINDOW.replace("x >= 5", "x >= 5 && x <= 5")
        said = self.command("mutate", self.scenario(model, self.device(""), ticks=5), status=1)
        self.assertNotIn("5`", said.split("Survived:")[0])

    def test_a_model_with_no_device_is_refused(self):
        self.assertIn("no specification", self.command("mutate", self.write("m.xta", WINDOW), status=2))


@needs_plugin
@unittest.skipUnless(GEAR.exists(), f"{GEAR} is absent")
class Gear(SuiteTest):
    model, process = GEAR, "GearControl"

    def controller(self, timeout):
        device = {"process": self.process, "lua": str(Path(__file__).with_name("gear.lua")),
                  "latency": "2 us", "parameters": {"SPEED_TIMEOUT": timeout, "LATENCY": 100},
                  "ports": ports(PINS)}
        return self.write("gear.yaml", json.dumps(
            {"model": str(self.model), "devices": [device], "queries": []}))

    def test_the_suite_covers_the_controller_and_kills_its_mutants(self):
        self.assertNotIn("unknown", self.generate(self.controller(155)))
        self.run_suite(0)
        self.controller(160)
        self.run_suite(1)
        score = re.search(r"score +(\d+)%", call("mutate", self.suite).stdout)
        self.assertGreaterEqual(int(score[1]), 95)


class GearWithTimelocks(Gear):
    model = (ROOT.parent / "shared/corpus/models/LovelyBuggies+Uppaal_GearControlSystem/src"
             / "project-sup-method.xml")
    process = "control"
