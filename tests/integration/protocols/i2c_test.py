"""The I2C bus of the library."""
from library import ProtocolTest, needs_plugin, table, values, vcd

# The limits of UM10204, as the stand-in's parameters. A clock period is no shorter than 1 / fSCL.
STANDARD = {"HD_STA": 4000, "SU_STA": 4700, "SU_STO": 4000, "BUF": 4700, "LOW": 4700, "HIGH": 5300}
FAST = {"HD_STA": 600, "SU_STA": 600, "SU_STO": 600, "BUF": 1300, "LOW": 1300, "HIGH": 1200, "HD_DAT": 400}
LONG = 20_000_000  # ns, for what the target does only now and then


@needs_plugin
class I2c(ProtocolTest):
    protocol = "i2c"
    nanoseconds = 6_000_000

    def test_a_controller_reads_what_the_target_sends(self):
        done = self.assert_passes(self.play_showing(constants={"NACK": False}))
        data, acks = values(done)["Bus.data"], values(done)["Bus.ack"]
        self.assertEqual((data[0], data[2], data[5], acks[:6]), (0xA0, 0xA1, 0xA0, [1, 1, 1, 1, 0, 1]))
        self.assertGreater(table(done)["tTIMEOUT"], 10_000)  # the target has stretched the clock

    def test_a_target_at_another_address_does_not_acknowledge(self):
        self.assertEqual(values(self.play(constants={"ADDRESS": 0x50, "NACK": False}))["Bus.ack"][:3],
                         [1, 1, 1])
        self.assertEqual(values(self.play(constants={"ADDRESS": 0x51}))["Bus.ack"][:3], [0, 0, 0])

    def test_each_limit_passes_and_a_nanosecond_less_fails(self):
        self.nanoseconds = 1_500_000
        for fast, limits in ((False, STANDARD), (True, FAST)):
            constants = {"FAST": fast, "STRETCH": 0}
            period, high, valid, setup = (2500, 600, 900, 100) if fast else (10_000, 4000, 3450, 250)
            cases = {f"t{name}": (limits, {name: limits[name] - 1})
                     for name in ("HD_STA", "SU_STA", "SU_STO", "BUF")}
            cases |= {
                "tLOW": (limits | {"HIGH": period}, {"LOW": limits["LOW"] - 1}),
                "tHIGH": (limits | {"HIGH": high, "LOW": period}, {"HIGH": high - 1}),
                "tSCL": (limits, {"HIGH": limits["HIGH"] - 1}),
                "tVD_DAT": (limits | {"HD_DAT": valid}, {"HD_DAT": valid + 1}),
                "tSU_DAT": (limits | {"LOW": period, "HD_DAT": period - setup},
                            {"HD_DAT": period - setup + 1})}
            for name, (good, bug) in cases.items():
                with self.subTest(name, fast=fast):
                    rows = self.assert_passes(self.play(constants=constants, **good)).report["parameters"]
                    self.assertIn((name, 0), [(row["name"], row["margin_cycles"]) for row in rows])
                    done = self.play(constants=constants, **good | bug)
                    self.assert_violates(done, name)

    def test_the_hold_time(self):
        self.assertEqual(table(self.assert_passes(self.play(HD_DAT=0)))["tHD_DAT"], 0)
        self.assert_violates(self.play(HD_DAT=100, constants={"tHD_DAT": 300}), "tHD_DAT")

    def test_a_controller_that_ignores_stretching(self):
        deaf = {"  wait()\n": ""}
        self.assert_passes(self.play(script=deaf, constants={"STRETCH": 0}))
        self.assert_fault(self.play(script=deaf))

    def test_a_controller_that_drives_the_lines_high(self):
        self.assertIn("fight", self.assert_fault(self.play(script={"release(pin)": "set(pin, 1)"})))

    def test_a_slow_controller_meets_stretching_too(self):
        for phase in (12_500, 100_000, 990_000):
            self.nanoseconds = 500 * phase
            with self.subTest(phase):
                slow = {"LOW": phase, "HIGH": phase, "SU_STA": phase, "SU_STO": phase}
                self.assert_passes(self.play(**slow))
                self.assertEqual(self.play(script={"  wait()\n": ""}, **slow).status, 1)
                push_pull = {'put("scl", 1)\n  wait()': 'set("scl", 1)'}
                self.assertIn("fight", self.assert_fault(self.play(script=push_pull, **slow)))

    def test_a_single_transfer_meets_stretching_and_a_nack_with_any_seed(self):
        once = {"while true do": "do", '    put("sda", 1)\n  end': '    put("sda", 1)\n    wait(1e9)\n  end'}
        deaf_at_acknowledge = {"  wait()\n": "  if not deaf then wait() end\n", "    low_phase(i":
                               "    deaf = i < 0 low_phase(i"}
        for seed in range(1, 4):
            with self.subTest(seed):
                self.assert_passes(self.play("--seed", seed, script=once))
                self.assert_fault(self.play("--seed", seed, script=once | {"  wait()\n": ""}))
                self.assertEqual(self.play("--seed", seed, script=once | deaf_at_acknowledge).status, 1)
                done = self.play("--seed", seed, script=once | {"0xA0, 1)": "0xA0, 0)"})
                self.assert_query_fails(done, "releases SDA")

    def test_a_controller_that_gives_up_at_the_first_nack_is_not_tested_enough(self):
        script = {"    exchange(0xA0, 1)":
                  '    exchange(0xA0, 1) low_phase(0) wait(p.SU_STO) put("sda", 1) wait(1e9)'}
        self.assert_query_fails(self.play(script=script), "gets an acknowledge")
        self.assert_passes(self.play(script=script, constants={"NACK": False}))

    def test_the_target_stretches_for_less_than_the_timeout(self):
        self.nanoseconds = LONG
        done = self.assert_passes(self.play(constants={"tTIMEOUT": 50_000}))
        self.assertGreater(table(done)["tTIMEOUT"], 30_000)

    def test_a_controller_that_holds_sda_in_a_bit_of_the_target(self):
        self.nanoseconds = LONG
        self.assert_query_fails(self.play(script={"exchange(0xFF": "exchange(0x00"}), "releases SDA")
        for byte in ("0xA0", "255)", "0xA1"):
            with self.subTest(byte):
                done = self.play(script={f"{byte}, 1)": f"{byte}, 0)"}, constants={"STRETCH": 0})
                self.assert_query_fails(done, "releases SDA")

    def test_a_controller_may_stop_retry_or_go_on_without_an_acknowledge(self):
        self.nanoseconds = LONG
        restart = "low_phase(1) wait(p.SU_STA) start_condition()"
        reactions = {"stop": "goto stop", "retry": restart + " goto again", "go on": ""}
        for name, reaction in reactions.items():
            script = {"return seen >> 1": "return seen >> 1, seen & 1",
                      "    exchange(0xA0": "    ::again:: exchange(0xA0",
                      "    low_phase(0)": "    ::stop:: low_phase(0)"}
            for sent in ("exchange(0xA0, 1)", "exchange(math.random(0, 255), 1)", "exchange(0xA1, 1)"):
                script[sent] = f"if select(2, {sent}) == 1 then {reaction} end"
            with self.subTest(name):
                done = self.assert_passes(self.play_showing(script, {"STRETCH": 0}, HD_DAT=0))
                self.assertLessEqual({(0xA0, 0), (0xA0, 1), (0xA1, 0), (0xA1, 1)},
                                     set(zip(values(done)["Bus.data"], values(done)["Bus.ack"])))

    def test_broken_lines(self):
        def glitch(pin, at):
            return (f'after({at} * ns, function() set("{pin}", 0) end) '
                    f'after({at} * ns + 1, function() release("{pin}") end)')
        steady = {"STRETCH": 0}
        # SCL is first high from 15.7 to 20.7 us, with SDA high.
        self.assert_violates(self.play(more=glitch("scl", 18_000), constants=steady), "tHIGH")
        self.assert_violates(self.play(more=glitch("scl", 20_000), constants=steady), "tSCL", "tLOW")
        for pin, at in (("sda", 20_500), ("sda", 1000), ("scl", 1000)):
            with self.subTest(pin=pin, at=at):
                self.assert_fault(self.play(more=glitch(pin, at), constants=steady))
        for stuck in ("wait(p.SU_STO)", "wait(p.HD_DAT)", "wait(p.HD_STA)"):
            with self.subTest(stuck):
                self.assert_violates(self.play(script={stuck: "wait(1e8)"}), "tTIMEOUT")
        self.assert_query_fails(self.play(BUF=10**8), "makes a transfer")

    def test_a_byte_with_a_bit_missing(self):
        self.assert_fault(self.play(script={"for i = 7, -1, -1": "for i = 6, -1, -1"}))

    def test_a_read_whose_last_byte_is_acknowledged(self):
        # With no target, nothing keeps SDA low during the STOP.
        done = self.play(script={"exchange(0xFF, 1)": "exchange(0xFF, 0)"}, constants={"ADDRESS": 0})
        self.assertRegex(self.assert_fault(done), "^sda = 1 .* does not allow")

    def test_what_never_happens_is_not_measured(self):
        write = "    exchange(0xA0, 1)\n    exchange(math.random(0, 255), 1)\n"
        repeated_start = "    low_phase(1)\n    wait(p.SU_STA)\n    start_condition()\n"
        done = self.play(script={write + repeated_start: ""}, HD_DAT=0)
        worst = table(self.assert_passes(done))
        self.assertEqual([name for name in worst if worst[name] is None], ["tSU_STA"])
        # SDA changes as SCL falls, which is no STOP.
        self.assertEqual(worst["tSU_STO"], 4500)

    def test_a_recording_has_the_same_table_and_bytes(self):
        pins = {"SCL": "Bus_scl", "SDA": "Bus_sda"}
        loop = self.assert_passes(self.play())
        recorded = self.assert_passes(self.play_trace(loop, pins))
        self.assertEqual((table(recorded), values(recorded)), (table(loop), values(loop)))
        self.assert_violates(self.play_trace(self.play(HD_STA=2500), pins), "tHD_STA")


class Recorded(ProtocolTest):
    protocol = "i2c"

    def test_a_released_line_is_high(self):
        def play(released):
            changes = [(1000, "SDA", 0), (105_000, "SDA", released)]
            for i, bit in enumerate("10100000" "0" "0"):
                changes += [(5000 + 10_000 * i, "SCL", 0), (10_000 + 10_000 * i, "SCL", "z"),
                            (6000 + 10_000 * i, "SDA", released if bit == "1" else 0)]
            return self.play_recording(self.write("bench.vcd", vcd(changes, 110_000, SCL="z", SDA="z")))
        self.assertEqual(values(self.assert_passes(play("z"))), {"Bus.data": [0xA0], "Bus.ack": [1]})
        self.assertIn("SDA", self.assert_fault(play("x")))
