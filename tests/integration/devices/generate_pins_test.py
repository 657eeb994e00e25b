"""`taemu generate` and `taemu mutate`, where pins and hidden edges make a run unlike the closed model."""
from generate_test import SuiteTest, pair
from lines_test import line
from rig import WINDOW, answer, needs_plugin, ports
from shrink_test import FINISH

REQUEST = "sync req!; assign"
ACK = 'after(60, function() emit("ack") end)'


@needs_plugin
class Levels(SuiteTest):
    def test_an_invariant_makes_an_output_follow_an_input(self):
        model = pair("int[0,3] d, q; broadcast chan req;", "idle, held { x <= 5 || q == d }",
                     "idle -> held { sync req?; assign x = 0; }, held -> held { sync req?; assign x = 0; }",
                     "select v: int[0,3]; sync req!; assign d = v,")
        script = 'on("req", function() after(%d, function() set("q", get("d") & %d) end) end)'
        self.check_suite(model, "req? $d? $q!", script % (250, 3), "", script % (251, 3), script % (9, 1))
        self.assertNotIn("is one more", self.command("mutate", self.suite, status=None))

    def test_an_invariant_on_an_input_does_not_hold_the_environment_back(self):
        model = pair("bool stop; broadcast chan req, ack, nak;",
                     "idle, busy { x <= 50 && !stop }, ends { x <= 5 }",
                     "idle -> busy { guard !stop; sync req?; assign x = 0; },"
                     "busy -> idle { guard x >= 40; sync ack!; }, busy -> ends { guard stop; assign x = 0; },"
                     "ends -> idle { sync nak!; }", REQUEST, "assign stop = !stop,")
        deaf = """local job
            on("req", function() if job or get("stop") == 1 then return end
              local own = {} job = own
              after(2200, function() if job == own then job = nil emit("ack") end end) end)"""
        right = deaf + """ on("stop", function(level) if job and level == 1 then
            job = nil after(60, function() emit("nak") end) end end)"""
        self.assertIn("edges 4 of 4 taken", self.check_suite(model, "req? ack! nak! $stop?", right, deaf))

    def test_a_line_that_the_environment_pulls_forces_an_edge(self):
        model = pair("bool sda = true, other = true; broadcast chan ack;",
                     "idle { sda }, busy { x <= 10 }, low { !sda }",
                     "idle -> busy { guard !sda; assign x = 0; }, busy -> low { sync ack!; },"
                     "low -> idle { guard sda; }", "assign other = !other,")
        said = self.check_suite(model, [line(drive="other"), *ports("ack!")],
                                f'on("sda", function(level) if level == 0 then {ACK} end end)', "")
        self.assertIn("edges 3 of 3 taken", said)

    def test_a_line_that_the_specification_describes_forces_an_edge_too(self):
        model = pair("bool sda = true, other = true; broadcast chan ack;", "idle, busy { x <= 10 }, low",
                     "idle -> busy { assign sda = false, x = 0; }, busy -> low { sync ack!; },"
                     "low -> idle { assign sda = true; }", "assign other = !other,")
        said = self.check_suite(model, [line(drive="other"), *ports("ack!")],
                                f'on("sda", function(level) if level == 0 then {ACK} end end)', "")
        self.assertNotRegex(said, r"own choice:(?:(?!Unknown).)*idle -> busy")

    def test_data_is_read_back_after_a_write_that_has_its_own_answer(self):
        model = pair("int[0,7] d, q, r; broadcast chan wr, rd, ack;",
                     "idle, wrote { x <= 10 }, reads { x <= 10 }",
                     "idle -> wrote { sync wr?; assign r = d, x = 0; }, wrote -> idle { sync ack!; },"
                     "idle -> reads { sync rd?; assign x = 0; }, reads -> idle { guard q == r; sync ack!; }",
                     "select v: int[0,7]; sync wr!; assign d = v,", "sync rd!; assign")
        script = (f'local r = 0 on("wr", function() r = get("d") %s {ACK} end)'
                  f'on("rd", function() set("q", r) {ACK} end)')
        self.check_suite(model, "wr? rd? ack! $d? $q!", script % "",
                         *(script % stuck for bit in (1, 2, 4) for stuck in (f"| {bit}", f"& ~{bit}")))

    def test_each_edge_that_reads_an_input_gets_each_bit(self):
        model = pair("int[0,7] d, q; broadcast chan a, b, ack;", "idle, one { x <= 10 }, two { x <= 10 }",
                     "idle -> one { sync a?; assign x = 0; }, one -> idle { guard q == d; sync ack!; },"
                     "idle -> two { sync b?; assign x = 0; }, two -> idle { guard q == 7 - d; sync ack!; }",
                     *(f"select v: int[0,7]; sync {name}!; assign d = v," for name in "ab"))
        script = (f'on("a", function() set("q", get("d") & %d) {ACK} end)'
                  f'on("b", function() set("q", 7 - (get("d") & %d)) {ACK} end)')
        self.check_suite(model, "a? b? ack! $d? $q!", script % (7, 7),
                         *(script % masks for masks in ((3, 7), (6, 7), (7, 3), (7, 6))))

    def test_no_test_expects_a_timelock_that_a_free_output_avoids(self):
        model = pair("bool q; broadcast chan req, ack;",
                     "idle, w { x <= 5 }, busy { x <= 5 }, stuck; commit stuck",
                     "idle -> w { sync req?; assign x = 0; }, w -> stuck { guard x == 5 && !q; },"
                     "w -> busy { guard x == 5 && q; assign x = 0; }, busy -> idle { sync ack!; }", REQUEST)
        said = self.check_suite(model, "req? ack! $q!", 'set("q", 1)' + answer(300))
        self.assertNotIn("ends in a timelock", said)

    def test_the_rest_of_a_query_about_a_free_output_still_guides_the_tests(self):
        self.check_suite("int[0,3] q;" + FINISH % 15, "req? ack! $q!", answer(300), answer(501),
                         queries=["A[] not Mon.late and q < 3"])


@needs_plugin
class Timeouts(SuiteTest):
    def test_an_input_comes_after_a_hidden_timeout(self):
        script = """local ready = 0
            on("req", function() if now() >= ready then ready = now() + %d * us """ + ACK + " end end)"
        for kind, guard in (("broadcast", 40), ("broadcast", 30), ("", 40), ("", 30)):
            with self.subTest(kind=kind, guard=guard):
                model = pair(f"{kind} chan req; broadcast chan ack;",
                             "idle, busy { x <= 5 }, cools { x <= 40 }",
                             "idle -> busy { sync req?; assign x = 0; }, busy -> cools { sync ack!; },"
                             f"cools -> idle {{ guard x >= {guard}; }}", REQUEST)
                said = self.check_suite(model, "req? ack!", script % (40 if kind else guard), script % 9999)
                self.assertNotIn("warning", said)
                self.assertNotIn("itself fails", self.command("mutate", self.suite, status=None))

    def test_a_later_output_is_not_harmless_if_another_process_waits_for_it(self):
        model = WINDOW.replace("busy { x <= 10 }", "busy").replace("system ", """
            process Timer() { clock t; state off, on { t <= 5 }; init off;
              trans off -> on { sync req?; assign t = 0; }, on -> off { sync ack?; }; }
            system Timer, """)
        file = self.scenario(model, {**self.device(""), "process": ["Dut", "Timer"]}, ticks=5)
        self.assertIn("`x >= 5` is one more", self.command("mutate", file, status=1).split("Survived:")[1])

    def test_a_test_that_the_model_cuts_short_is_a_warning(self):
        model = WINDOW.replace("state a { y <= 20 }", "state a, z { y <= 3 }").replace("a -> a", "a -> z")
        self.assertIn("1 test ends while the specification still owes something",
                      self.generate(self.scenario(model, self.device(""))))
