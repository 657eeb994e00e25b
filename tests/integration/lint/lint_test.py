"""`taemu lint`, as its users call it. In a model, `@` stands before each place that must get a caret."""
import json
import re
import unittest
import xml.etree.ElementTree as ET

from program import ROOT, ProgramTest, call, run


def process(name, edges, states="a, b", rest=""):
    return f"process {name} {{ clock x; state {states}; {rest} init a; trans {edges}; }}\n"


def one(edges, names="", states="a, b", rest=""):
    return f"{names}\n{process('P()', edges, states, rest)}system P;"


def two(first, second, names, states="a, b"):
    return f"{names}\n{process('P()', first)}{process('Q()', second, states)}system P, Q;"


def monitor(receive, timeout="x > 16", states="a, b, c"):
    edges = f"{receive}, a -> c {{ guard {timeout}; }}"
    return two("a -> b { sync go!; }", edges, "broadcast chan go;", states)


def listeners(guard, mark):
    return ("chan c; int[0,1] turn;\n" + process("P()", mark + "a -> b { sync c!; }")
            + process("Q(const int[0,1] i)", f"a -> b {{ guard {guard}; sync c?; }}") + "system P, Q;")


def tick(update, guard="true", names="int[0,3] n; int[0,9] m; int wide;"):
    return one(f"a -> a {{ guard x >= 1 && {guard}; assign x = 0, {update}; }}", names, "a")


def alarm(edges):
    """A process that waits for `go` in `a`, and sends `alarm` on one of these edges."""
    return ("broadcast chan go; urgent broadcast chan alarm;\n" + process("P()", "a -> b { sync go!; }")
            + process("Q()", edges + ", a -> c { guard x >= 17; }", "a, b, c, d") + "system P, Q;")


def flag(restore, partner="sync c?;"):
    return two("@a -> b { guard n == 0; sync c!; assign n = 1; }, b -> a { assign " + restore + "; }",
               "a -> a { " + partner + " }", N + "chan c;", "a")


def meeting(receivers):
    return two("@a -> b { guard g > 3; sync c!; }", receivers, "clock g; chan c;")


F = "int[0,3] n; int v[2]; void f(int[0,1] k) { n = k; }"
N = "int[0,9] n, m;"
ABC = "a, b, c"

# For each code: models with words of the message, then models that come close and must be quiet.
CASES = {
    "race": ({
        two("a -> b { assign n = 1; }", "a -> b { assign n = 2; }", "int @n;"): "Q writes it",
        two("a -> b { assign n = 1; }", "a -> b { guard n == 0; }", "int @n;"): "Q reads it",
        two("a -> b { assign set(n); }", "a -> b { assign m = n; }",
            "int @n, m; void set(int &v) { v++; }"): "`n`",
        two(*["a -> b { guard g == 5; assign g = 0; }"] * 2, "clock @g;"): "writes `g`",
    }, [
        two(*["a -> b { guard g <= 5; assign g = 0; }"] * 2, "clock g;"),
        two(*["a -> b { guard g >= 5; assign g = 5; }"] * 2, "clock g;"),
        two("a -> b { sync c!; assign n = 1; }", "a -> b { sync c?; assign m = n; }", N + "chan c;"),
        two("a -> b { guard n == 0; assign n = 1; }", "a -> b { guard n == 1; assign n = 0; }", N),
        two("a -> b { assign n = 1; }", "a -> b { guard n == 1; }", N),
        two("a -> b { assign n = 1; }", "a -> b { assign n = 1; }", N),
        two("a -> b { assign v[0] = 1; }", "a -> b { assign v[1] = 2; }", "int v[2];"),
    ]),
    "overlapping-guards": ({
        one("a -> b { guard n < 5; }, @a -> c { guard n > 3; }", N, ABC):
            "`a -> b` (line 2), which wins because it is written first",
        one("@a -> b { }, a -> c { guard n > 3; }", N, ABC):
            "`a -> c` (line 2), which wins because it has more conditions",
        one("@a -> b { select i : int[2,5000]; assign n = i; }", "int n;"): "i = 2 over i = 3",
    }, [
        one("a -> b { guard n < 5; }, a -> c { guard 5 <= n; }", N, ABC),
        one("a -> b { guard n < m; }, a -> c { guard m <= n; }", N, ABC),
        one("a -> b { guard f(); }, a -> c { guard !f(); }", N + "bool f() { return n > 1; }", ABC),
        one("a -> b { guard f(); }, a -> c { guard n == 0; }", N + "bool f() { return n > 1; }", ABC),
        one("a -> b { guard x < n; }, a -> c { guard x >= n; }", N, ABC),
        one("a -> b { guard n == 1 || m == 1; }, a -> c { guard n != 1 && m != 1; }", N, ABC),
        one("a -> b { select i : int[0,9]; guard n == i; }", N),
    ]),
    "shadowed-edge": ({
        one("a -> b { guard x >= 3; }, @a -> c { guard x >= 5; }", "", ABC): "so is `a -> b`",
        one("a -> b { guard n < 3; }, a -> b { guard n >= 3; }, @a -> c { }", N, ABC): "or another edge",
    }, []),
    "impossible-guard": ({
        one("@a -> b { guard x > 5 && x < 3; }"): "can never hold",
        one("@a -> b { guard n > 9; }", N): "can never hold",
        one("@a -> b { guard x > 5; }", "", "a { x <= 5 }, b"): "invariant of `a`",
        one("@a -> b { guard x > 5; }", "", "a, b { x <= 5 }"): "invariant of `b`",
    }, [
        one("a -> b { guard x > 5; assign x = 0; }", "", "a, b { x <= 5 }"),
        process("P(const int[0,1] i)", "a -> b { guard i == 1; }") + "system P;",
    ]),
    "masked-timeout": ({
        monitor("@a -> b { sync go?; }"): "`x <= 16`",
        monitor("@a -> b { guard x <= 17; sync go?; }"): "`x > 16`",
        monitor("@a -> b { sync go?; }", "x >= 16", "a { x <= 16 }, b, c"): "`x < 16`",
        two("a -> b { sync go!; }", "@a -> b { sync go?; }, a -> b { guard x > 16; assign n++; }",
            "chan go; int n;"): "a late `go`",
        monitor("@a -> a { sync go?; assign x = 0; }", states="a, c"): "a late `go`",
        alarm("@a -> b { sync go?; }, c -> d { sync alarm!; }"): "`x < 17`",
        alarm("@a -> b { sync go?; }, c -> d { sync alarm!; }, d -> a { assign x = 0; }"): "`x < 17`",
        alarm("@a -> b { sync go?; }, b -> d { sync alarm!; }, c -> d { sync alarm!; }"): "`x < 17`",
    }, [
        monitor("a -> b { sync go?; }", "x == -1 || true"),
        alarm("a -> b { guard x < 17; sync go?; }, c -> d { sync alarm!; }"),
        alarm("a -> b { sync go?; }, b -> d { sync alarm!; }, c -> a { assign x = 0; }"),
        monitor("a -> b { guard x <= 16; sync go?; }"),
        monitor("a -> b { guard x <= 16; sync go?; }", "x >= 16"),
        monitor("a -> c { sync go?; }", states="a, c"),
        monitor("a -> a { sync go?; }", states="a, c"),
    ]),
    "several-listeners": ({listeners("true", "@"): "Q(0) gets it"}, [listeners("turn == i", "")]),
    "zero-time-loop": ({
        one("@a -> b { }, b -> a { }"): "`a -> b -> a`",
        one("@a -> b { guard x >= 1; }, b -> a { }"): "`a -> b -> a`",
        two("@a -> b { sync c!; }, b -> a { }", "a -> a { sync c?; }", "chan c;", "a"): "`a -> b -> a`",
        one("@a -> a { guard x >= 2; assign x = 2; }", states="a { x <= 2 }"): "`a -> a`",
        one("@a -> b { guard !t; assign t = true; }, b -> a { assign t = false; }", "bool t;",
            rest="commit a, b;"): "`a -> b -> a`",
        one("@a -> b { guard n == 0; assign n = 1; }, b -> a { guard n == 1; assign n = 0; }", N): "no time",
        flag("n = 0"): "`a -> b -> a`",
    }, [
        one("a -> a { guard x >= 2; assign x = 1; }", states="a { x <= 2 }"),
        flag("n = 2"), flag("n = 0, n++"), flag("n = 0", "guard x >= 1; sync c?; assign x = 0;"),
        two("a -> b { guard n == 0; assign n = 0; }, b -> a { sync c!; }",
            "a -> a { sync c?; assign n = 1; }", N + "chan c;", "a"),
        one("a -> b { guard x >= 1; }, b -> a { assign x = 0; }"),
        one("a -> b { guard n < 3; }, b -> a { assign n = 3; }", N),
        one("a -> b { guard n == 0; }, b -> a { guard n == 1; }", N),
        one("a -> a { }", states="a"),
        two("a -> b { sync c!; }, b -> a { }", "a -> b { sync c?; }", "chan c;"),
    ]),
    "no-whole-tick": ({
        one("@a -> b { guard x > 3 && x < 4; }"): "between two ticks",
        one("@a -> b { guard x > 3; }", "", "a { x < 4 }, b"): "between two ticks",
        meeting("a -> b { guard g < 4; sync c?; }"): "its partner `a -> b` (line 3) of Q",
        two("a -> b { guard g > 3; sync c!; }", "@a -> b { guard g < 4; sync c?; }",
            "clock g; broadcast chan c;"): "of P only between two ticks",
    }, [
        one("a -> b { guard x > 3 && x <= 4; }"),
        meeting("a -> b { guard g <= 4; sync c?; }"), meeting("a -> b { guard x < 4; sync c?; }"),
    ]),
    "unsent-channel": ({
        one("@a -> b { sync c?; }", "chan c;"): "sends on `c`",
    }, [two("a -> b { sync c[n]!; }", "a -> b { sync c[1]?; }", N + "chan c[10];")]),
    "unheard-channel": ({
        one("@a -> b { sync c!; }", "chan c;"): "never fires",
        one("@a -> b { sync c!; }", "broadcast chan c;"): "the broadcast `c`",
    }, [one("a -> b { sync c!; }", "urgent broadcast chan c;")]),
    "unreachable-location": ({one("c -> b { }", "", "a, b, @c"): "`c`, or to 1 more"}, []),
    "range-overflow": ({
        tick("@n++"): "may store 4 in `n`, whose range is 0..3",
        tick("@n = n - 1", "n < 3"): "may store -1",
        tick("n++, @n++", "n < 3"): "may store 4",
        tick("@n = m", "m < 5"): "may store 4",
        tick("up()", names="int[0,3] n; void up() { @n++; }"): "may store 4",
        one("a -> b { assign @n = 10; }", N): "stores 10",
        tick("f(@3)", names=F): "gives 3 as the parameter `k`, whose range is 0..1",
        tick("g(4)", names="int[0,3] n; void g(int k) { @n = k; }"): "stores 4",
        tick("v[@2] = 1", names=F): "gives 2 as an index of `v`, whose range is 0..1",
        tick("n = 0", "v[@2] == 1", F): "an index of `v`",
        tick("v[0] = v[@n]", "n > 1", F): "an index of `v`",
        tick("v[0] = n / @0", names=F): "divides by 0",
        one("a -> b { guard x >= 1; assign x = 0, @n++; }, b -> a { guard n <= 9; }", N): "may store 10",
    }, [
        tick("f(1)", names=F), tick("v[1] = 1", names=F),
        tick("v[i] = 1", "i < 2", F).replace("P()", "P(const int[1,2] i)"),
        tick("v[0] = 2 < 2 ? v[2] : 0", names=F), tick("n = 0", "(n < 4 || v[2] == 1)", F),
        tick("g(4)", names="int[0,3] n; void g(int k) { k--; n = k; }"),
        one("a -> b { guard x >= 1; assign x = 0, n++; }, b -> a { guard n < 9; }", N),
        tick("n++", "n < 3"), tick("n++", "n != 3"), tick("n = (n + 1) % 4"),
        tick("n = n < 3 ? n + 1 : 0"),
        tick("n = m", "m < 4"), tick("n++", "n < m"), tick("wide++"), tick("n = wide"),
        tick("n = 0, n++"),
        one("a -> b { assign n++; }", N),
    ]),
    "bad-allow": ({
        one("a -> b { }", "// taemu: allow race, @rcae"): "did you mean 'race'?",
        one("a -> b { }", "// taemu: allow @syntax"): "only warnings",
        one("a -> b { }", "// taemu: @alow race"): "silences nothing",
    }, [one("a -> b { }", "// For taemu: keep this small")]),
}

XML = """<nta><declaration>{top}
int[1,3] n;</declaration><template><name>P</name><declaration>clock x;</declaration>
<location id="a"/><location id="b"/>
<location id="c">
{location}</location><init ref="a"/>
<transition><source ref="a"/><target ref="b"/>
<label kind="guard">x &lt; 0 {guard}</label>
{edge}</transition><transition><source ref="b"/><target ref="a"/>
<label kind="guard">false</label></transition>
</template><system>system P;</system><queries><query><formula>E&lt;&gt; P.d</formula>
<comment>{query}</comment></query></queries></nta>"""
IN_XML = ["starts-out-of-range", "unreachable-location", "impossible-guard", "impossible-guard", "bad-query"]
NARROW = one("a -> b { guard x > 3 && x < 4; }")


class Lint(ProgramTest):
    def lint(self, file, *options, status=0):
        done = call("lint", file, "--json", "-", *options)
        self.assertEqual(done.returncode, status, done.stderr)
        reports = json.loads(done.stdout)["scenarios"]
        return [found for report in reports for found in report["diagnostics"]]

    def codes(self, text, *options, name="m.xta"):
        return [found["code"] for found in self.lint(self.write(name, text), *options)]

    def test_each_check_points_at_its_place_and_can_be_silenced(self):
        for code, (loud, _) in CASES.items():
            for text, words in loud.items():
                with self.subTest(text):
                    before = text[:text.index("@")].split("\n")
                    found = self.lint(self.write("m.xta", text.replace("@", "")))
                    self.assertEqual([(d["code"], d["line"]) for d in found], [(code, len(before))])
                    # An assignment's caret stands on its operator.
                    columns = (1, 2, 3) if code == "range-overflow" else (1,)
                    self.assertIn(found[0]["column"] - len(before[-1]), columns)
                    self.assertIn(words, found[0]["message"] + found[0]["advice"])
                    self.assertEqual(found[0]["instance"] is None, code == "bad-allow")
                    self.assertEqual(self.lint(self.folder / "m.xta", "--allow", code), [])
                    if code != "bad-allow":
                        self.assertEqual(self.codes(text.replace("@", f"/* taemu: allow {code} */ ")), [])

    def test_near_misses_are_quiet(self):
        for _, quiet in CASES.values():
            for text in quiet:
                with self.subTest(text):
                    self.assertEqual(self.codes(text.replace("@", "")), [])

    def test_every_code_has_advice_a_line_in_the_docs_and_a_test(self):
        table = (ROOT / "frontend/source/codes.cpp").read_text()
        rows = re.findall(r'CodeInfo\{Code::(\w+),\s*"([a-z-]+)",\s*Severity::\w+,\s*"[^"]', table)
        self.assertEqual(len(rows), table.count("CodeInfo{"))
        self.assertGreater(len(rows), len(CASES))
        docs = (ROOT / "docs/lint.md").read_text(encoding="utf-8")
        tests = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "tests").rglob("*_test.*")
                        if file.suffix in (".cpp", ".py"))
        for enumerator, name in rows:
            with self.subTest(name):
                self.assertTrue(f"| `{name}` |" in docs, "no line in docs/lint.md")
                self.assertTrue(name in [*CASES, *IN_XML] or f"Code::{enumerator}" in tests
                                or re.search(rf'\[{name}\\?\]|\d:\d+ {name}"', tests), "no test")

    def test_instances_share_one_warning(self):
        text = process("P(const int[0,299] i)", "a -> b { select j : int[0,9]; guard x < 0; }") + "system P;"
        [found] = self.lint(self.write("m.xta", text))
        self.assertEqual((found["instance"], found["more_instances"]), ("P(0)", 299))
        self.assertIn("in process P(0) and 299 more", call("lint", self.folder / "m.xta").stdout)

    def test_settings_count(self):
        self.assertEqual(self.codes(NARROW, "--resolution", 2), [])
        self.assertEqual(self.codes(one("a -> b { }, a -> c { }", "", ABC), "--policy", "P=random"), [])
        limited = one("a -> b { guard n > K; }", N + "const int K = 8;")
        self.assertEqual(self.codes(limited), [])
        self.assertEqual(self.codes(limited, "--constant", "K=9"), ["impossible-guard"])

    def test_comments_in_xml_reach_their_element(self):
        def allow(code):
            return f'<label kind="comments">Known.\ntaemu: allow {code} (it is a stub)</label>'
        blank = dict.fromkeys(("top", "location", "guard", "edge", "query"), "")
        for field, comment, silenced in [
            ("top", "", []),
            ("top", "// taemu: allow starts-out-of-range", [0]),
            ("top", "// taemu: allow impossible-guard", []),
            ("top", "// taemu: allow-everywhere impossible-guard, bad-query", [2, 3, 4]),
            ("location", allow("unreachable-location"), [1]),
            ("location", allow("impossible-guard"), []),
            ("guard", "// taemu: allow impossible-guard", [2]),
            ("edge", allow("impossible-guard"), [2]),
            ("query", "taemu: allow bad-query", [4]),
        ]:
            with self.subTest(comment):
                self.assertEqual(self.codes(XML.format(**{**blank, field: comment}), name="m.xml"),
                                 [code for i, code in enumerate(IN_XML) if i not in silenced])

    def test_a_comment_on_its_own_line_reaches_the_next_line_of_code(self):
        for comment in ("// taemu: allow no-whole-tick", "/* taemu: allow no-whole-tick\n * why\n */\r\n"):
            self.assertEqual(self.codes(comment + NARROW), [])
        self.assertEqual(self.codes("int n; // taemu: allow no-whole-tick" + NARROW), ["no-whole-tick"])

    def test_stimuli_race_only_at_a_time_that_they_share(self):
        self.write("m.xta", one("a -> b { }", "int n, m;"))
        self.write("rows.csv", "time,name,value\n10,n,1\n20,m,1\n")
        for first, second, races in [
                ("at: [10, 30]", "at: 20", False), ("at: [10, 30]", "at: [20, 30]", True),
                ("every: 10", "at: 25", False), ("every: 10", "at: 40", True),
                ("every: 10, count: 3", "at: 40", False), ("every: 4", "at: 1, every: 6", False),
                ("every: 4", "every: 7", True), ("every: 4", "every: 7, count: 3", False),
                ("every: 7, count: 4", "every: 4", True), ("every: 4, at: 32", "every: 7, count: 7", False),
                (None, "at: 20", False), (None, "at: 10", True)]:
            with self.subTest(first=first, second=second):
                entry = f"set: n, value: 1, {first}" if first else "csv: rows.csv"
                text = f"model: m.xta\nstimuli: [{{{entry}}}, {{set: n, value: 2, {second}}}]"
                self.assertEqual(self.codes(text, name="s.yaml"), ["race"] * races)

    def test_a_scenario_silences_and_refuses_what_is_no_warning(self):
        self.write("m.xta", NARROW)
        for value in ("no-whole-tick", "[race, no-whole-tick]"):
            self.assertEqual(self.codes(f"model: m.xta\nallow: {value}", name="s.yaml"), [])
        [found] = self.lint(self.write("s.yaml", "model: m.xta\nallow: [rcae]"), status=2)
        self.assertEqual((found["line"], found["column"], found["advice"]), (2, 9, "did you mean 'race'?"))
        self.assertIn("only warnings", call("lint", self.folder / "m.xta", "--allow", "syntax").stderr)

    def test_a_run_has_the_reader_s_warnings_alone_and_silences_them(self):
        text = NARROW.replace("\n", "int[1,3] n;{}\n", 1)
        for comment, options, count in (("", [], 1), ("", ["--allow", "starts-out-of-range"], 0),
                                        ("// taemu: allow starts-out-of-range", [], 0)):
            model = self.write("m.xta", text.replace("{}", comment))
            self.assertEqual(len(run(model, self.folder, "--no-trace", *options).report["warnings"]), count)

    def test_statuses_and_reports(self):
        model = self.write("m.xta", NARROW)
        junit = self.folder / "r.junit"
        for options, status, kind in (([], 0, "skipped"), (["--strict"], 1, "failure")):
            done = call("lint", model, "--junit", junit, "--out", self.folder / "out", *options)
            self.assertEqual(done.returncode, status)
            self.assertRegex(done.stdout, r"(?s)\^\n.*taemu: allow no-whole-tick.* m: 1 warning\n$")
            self.assertNotIn("\x1b", done.stdout)
            self.assertIn("[no-whole-tick]", ET.parse(junit).find(f".//{kind}").text)
        self.assertFalse((self.folder / "out").exists())

        self.write("m.ta", one("a -> b { guard q; }"))
        found = self.lint(self.folder, status=2)
        self.assertEqual([(d["severity"], d["code"], d["line"]) for d in found],
                         [("error", "unknown-name", 2), ("warning", "no-whole-tick", 2)])
        docs = (ROOT / "docs/reports.md").read_text(encoding="utf-8")
        self.assertEqual([field for field in found[0] if f"`{field}`" not in docs], [])
        self.assertIn("[cannot-run]", call("lint", self.write("a.q", "")).stderr)

    def test_options_of_a_run_are_refused(self):
        done = call("lint", self.write("m.xta", NARROW), "--ticks", 5)
        self.assertEqual(done.returncode, 2)
        self.assertIn("--ticks has no meaning for lint [usage]", done.stderr)
        self.assertIn("--allow", call("lint", "--help").stdout)
        self.assertNotIn("--ticks", call("lint", "--help").stdout)

    def test_verifyta_is_never_started(self):
        self.write("m.xta", one("a -> b { }"))
        self.write("verifyta", '#!/bin/sh\ntouch "$0.ran"\n').chmod(0o755)
        self.lint(self.write("s.yaml", "model: m.xta\nuppaal: {verifyta: ./verifyta}\nqueries: [E<> P.b]"))
        self.assertFalse((self.folder / "verifyta.ran").exists())

    def test_the_examples_are_clean(self):
        self.assertEqual(self.lint(ROOT / "scenarios", "--strict"), [])


if __name__ == "__main__":
    unittest.main()
