"""The pins on the page must not look better than the run was, in a real browser."""
import json
from pathlib import Path

from browser import END, Firefox
from page import PageTest
from program import ROOT

# `req` comes at 20.06 µs, and `ack` is allowed from 5 to 10 µs after it.
WINDOW = """broadcast chan req; {kind} ack; bool level;
process Dut() {{
  clock x;
  state idle, busy {{ x <= 10 }};
  init idle;
  trans idle -> busy {{ sync req?; assign x = 0; }}, busy -> idle {{ guard x >= 5; sync ack!; }};
}}
process Env() {{
  clock y;
  state a {{ y <= 20 }}, b {{ {invariant} }}, c;
  init a;
  trans a -> b {{ guard y >= 20; sync req!; assign y = 0; }}{edges};
}}
system Dut, Env;
"""
REQ = {"pin": "req", "direction": "in", "channel": "req"}
ACK = {"pin": "ack", "direction": "out", "channel": "ack"}
LEVEL = {"pin": "level", "direction": "out", "variable": "level"}
RELAY = """broadcast chan req, mid, ack;
process Relay(broadcast chan &from, broadcast chan &to) {
  clock x;
  state idle, busy { x <= 5 };
  init idle;
  trans idle -> busy { sync from?; assign x = 0; }, busy -> idle { sync to!; };
}
process Env() { state a, b; urgent a; init a; trans a -> b { sync req!; }; }
A = Relay(req, mid);
B = Relay(mid, ack);
system A, B, Env;
"""


class Pins(PageTest):
    def scenario(self, model: str, devices: list[object], **keys: object) -> Path:
        self.write("m.xta", model)
        return self.write("s.yaml",
                          json.dumps({"model": "m.xta", "run": {"ticks": 50}, "devices": devices} | keys))

    def responder(self, cycles: int, level_after: int | None = None, kind: str = "broadcast chan",
                  invariant: str = "true", edges: str = "", **keys: object) -> Path:
        """A device that gives `ack`, and may raise `level`, so many cycles after `req`."""
        rise = "" if level_after is None else f'after({level_after} * cycles, function() set("level", 1) end)'
        self.write("d.lua", f'on("req", function() after({cycles} * cycles, function() emit("ack") end) '
                            f"{rise} end)")
        device = {"process": "Dut", "lua": "d.lua", "ports": [REQ, ACK, LEVEL] if rise else [REQ, ACK]}
        return self.scenario(WINDOW.format(kind=kind, invariant=invariant, edges=edges), [device], **keys)

    def hints(self, kind: str) -> list[list[str]]:
        """The pin and the hint of each band of one kind."""
        return self.browser.each(f".pins rect.{kind}", "[it.parentNode.dataset.pin, it.textContent]")

    def assert_blames(self, pin: str, text: str, process: str) -> None:
        self.assertEqual(self.hints("miss"), [[pin, text]])
        self.assertEqual(self.browser.each(".margins tbody tr")[0], f"✗pin {pin}{text}")
        self.assertEqual(self.browser.each("[data-mover]", "it.dataset.mover"), [process])

    def test_an_output_as_its_window_opens_has_nothing_to_spare(self) -> None:
        self.show(self.responder(250))
        self.assertEqual(self.hints("spare"), [["ack", "0 s to spare"]])

    def test_a_change_on_another_pin_does_not_hide_a_lower_bound(self) -> None:
        for level_after in (250, 255):
            self.show(self.responder(260, level_after))
            self.assertEqual(self.hints("spare"), [["ack", "200 ns to spare"]])

    def test_a_late_device_with_a_busy_pin_does_not_look_dead(self) -> None:
        """`level` changes more often after the fault than a timeline holds."""
        self.write("d.lua", """on("req", function() after(1900 * us, function() emit("ack") end) end)
            local function toggle(to) set("level", to) after(10 * cycles, function() toggle(1 - to) end) end
            toggle(0)""")
        model = WINDOW.format(kind="broadcast chan", invariant="true", edges="").replace("<= 10", "<= 1000")
        device = {"process": "Dut", "lua": "d.lua", "ports": [REQ, ACK, LEVEL]}
        self.show(self.scenario(model, [device], run={"ticks": 5000}), "--no-trace", status=1)
        self.assert_blames("ack", "900 µs late", "Dut")
        self.assertEqual(self.browser.each(".step h3"), ["No step since tick 420"])

    def test_a_pulse_with_no_listener_is_red(self) -> None:
        scenario = self.responder(300, kind="chan", edges=", b -> c { guard y >= 9; sync ack?; }")
        for options in ((), ("--runs", 3, "--policy", "random")):
            self.show(scenario, *options, status=1)
            self.assert_blames("ack", "no process can receive it", "Dut")
            self.assertEqual(self.hints("spare"), [])

    def test_so_is_a_level_that_the_environment_cannot_take(self) -> None:
        self.show(self.responder(300, 100, invariant="!level"), status=1)
        self.assert_blames("level", "the environment cannot take it", "Dut")

    def test_so_is_a_fight_on_a_line(self) -> None:
        protocols = ROOT / "scenarios/devices/protocols"
        self.write("i2c.xml", (protocols / "i2c.xml").read_text())
        self.write("i2c.lua", (protocols / "i2c.lua").read_text().replace("release(pin)", "set(pin, 1)"))
        self.show(self.write("i2c.yaml", (protocols / "i2c.yaml").read_text()), status=1)
        self.assert_blames("scl", "two drivers fight", "Bus")
        self.assertEqual(self.browser.each("[data-pin=scl] tspan"), [" inout"])

    def test_so_is_an_input_at_fault(self) -> None:
        """In this recording, `req` comes at 4 µs and at 7 µs."""
        self.write("r.vcd", "$timescale 1 us $end $var wire 1 ! req $end $enddefinitions $end\n"
                            "#0 0!\n#4 1!\n#5 0!\n#7 1!\n#8 0!\n#20\n")
        model = """{kind} req;
            process Dut() {{ clock x; state a {{ {invariant} }}, b; init a; trans a -> b {{ sync req?; }}; }}
            process Env() {{ state a; init a; trans a -> a {{ sync req!; }}; }}
            system Dut, Env;"""
        for kind, invariant, text in (("chan", "true", "the specification cannot take it"),
                                      ("broadcast chan", "x <= 3", "1 µs late")):
            device = {"process": "Dut", "capture": "r.vcd", "ports": [REQ]}
            self.show(self.scenario(model.format(kind=kind, invariant=invariant), [device], run={},
                                    clock={"time_unit": "1 us"}), status=1)
            self.assert_blames("req", text, "Dut")

    def test_a_broken_query_is_named_among_green_lanes(self) -> None:
        deadline = {"name": "reply", "trigger": "req!", "response": "ack!", "within": 7}
        self.show(self.responder(351, queries=[deadline]), status=1)
        self.assertEqual((self.browser.each(".pins text.failure"), self.hints("spare")),
                         (["broken: reply"], []))

    def test_the_change_that_breaks_a_query_is_marked(self) -> None:
        self.show(self.responder(300, 100, queries=["A[] !level"]), status=1)
        self.assertEqual(self.readings(".terms"), {"level": "false → true"})
        self.assertEqual(self.readings(".variables", ".changed"), {"level": "false → true"})

    def test_an_expected_fault_does_not_look_failed(self) -> None:
        self.show(self.responder(550, run={"ticks": 50, "expect_fault": "conformance"}))
        self.assertEqual(self.browser.each(".margins tbody tr")[0], "✓pin ack1 µs late")
        self.browser.type(".lanes", END)
        self.browser.click(".verdicts button")
        self.assertEqual(self.browser.each("[data-mover]", "it.dataset.mover"), ["Dut"])

    def test_a_miss_names_its_device(self) -> None:
        self.write("d.lua", 'on("i", function() after(parameters.US * us, function() emit("o") end) end)')
        devices: list[object] = [
            {"process": process, "lua": "d.lua", "parameters": {"US": delay},
             "ports": [REQ | {"pin": "i", "channel": source}, ACK | {"pin": "o", "channel": target}]}
            for process, delay, source, target in (("A", 3, "req", "mid"), ("B", 6, "mid", "ack"))]
        self.show(self.scenario(RELAY, devices), status=1)
        self.assert_blames("B.o", "1 µs late", "B")


class PinsInFirefox(Pins):
    kind = Firefox
