"""VHDL entities as devices."""
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from airbag import EXAMPLES, AirbagChecks
from echo import PORTS, EchoTest
from modules import ModuleChecks, UnitChecks
from program import run
from rig import RigTest

needs_ghdl = unittest.skipUnless(shutil.which("ghdl"), "ghdl is not installed")
IEEE = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;\n"
UNIT = IEEE + """use work.gains.all;
entity Unit is
  generic (Offset : integer := 0; Fault : natural := 0; Width : positive := 8); -- entity other is
  port (Clk, Rst_n, Ask : in std_logic; Given : in signed(Width - 1 downto 0); spare : in bit := '1';
        Answer : out std_logic; Made : out signed(15 downto 0); narrow : out unsigned(3 downto 0);
        wide : out std_logic_vector(69 downto 0); ratio : out real; span : out pair);
end;
architecture rtl of Unit is
  signal base, late : signed(15 downto 0);
  signal small : natural range 0 to 3;
  signal ring, never_set : std_logic;
begin
  assert Offset < 1000 report "the offset is too high";
  assert base = Offset report "not reset" severity error;
  process (clk, rst_n) begin
    if rst_n = '0' then base <= to_signed(Offset, 16); answer <= '0';
    elsif rising_edge(clk) then
      answer <= ask;
      if ask = '1' then
        if fault = 2 then std.env.finish; end if;
        if fault = 3 then report "squib " & integer'image(2) & " is open" severity failure; end if;
        assert fault /= 4 or ask = '0' report "no squib"; std.textio.write(std.textio.output, "");
        if fault = 5 then small <= small + 4; end if;
        if fault = 6 then answer <= never_set; end if;
        while fault = 7 loop end loop;
        if fault = 8 then answer <= 'Z'; end if;
        if fault = 9 then report "asked with " & integer'image(to_integer(given)); end if;
        if fault = 11 then small <= 1 / small; end if;
        if fault = 13 and unsigned'(never_set & '0') = 1 then small <= 1; end if;
      end if;
    end if;
  end process;
  late <= base when rising_edge(clk);
  made <= to_signed(200, 16) when ask = '1' and fault = 1 else resize(GAIN * given, 16) + late;
  ring <= not ring when ask = '1' and fault = 10 else '0';
  answer <= '0' when fault = 12 else 'Z';
  process begin wait until ask = '1' and fault = 14; wait for 10 ns; end process;
end;
"""
GAINS = "package gains is constant GAIN : integer := 2; type pair is record a, b : bit; end record; end;\n"
KEYS = "vhdl: [unit $x.vhd, gains.vhdl], top: UNIT, reset_low: rst_N, parameters: {OFFSET: -20, fault: 0}"
# Its pins' types and its statements are filled in.
TYPED = IEEE + """entity unit is generic ({generics});
  port (clk : in {bit}; ask : in {bit}; given : in {number}; answer : out {bit}; made : out {number});
end;
architecture rtl of unit is {declarations} begin
{statements}
end;
"""
BOARD = IEEE + """entity board is
  port (clk, rst, ask, scl_i : in std_logic; mode : in unsigned(1 downto 0); tie : in signed(15 downto 0);
        sda : inout std_ulogic; data : inout std_logic_vector(0 to 3);
        irq, scl_o, scl_t, beat, held, fallen, relayed : out std_logic;
        seen : out std_logic_vector(5 downto 0); made : out signed(15 downto 0));
end;
architecture rtl of board is
  signal n : unsigned(15 downto 0);
  signal part : natural;
begin
  process (clk) begin
    if rising_edge(clk) then
      n <= n + 1;
      if rst = '1' then n <= (others => '0'); end if;
      held <= sda;
    end if;
  end process;
  fallen <= sda when falling_edge(clk); relayed <= ask when falling_edge(clk);
  part <= 0 when mode = 3 else to_integer(n) / 100;
  sda <= 'H' when part /= 1 else '1' when mode = 1 else '0';
  data <= "ZZ01" when part = 3 else "ZZZZ";
  irq <= '0' when part = 5 else 'Z';
  scl_o <= '0' when part = 7 else 'U';
  scl_t <= '0' when part = 7 else '1';
  beat <= n(0) when mode = 2 else n(3);
  seen(4) <= '1' when sda = '1' else '0';
  seen(5) <= scl_i; seen(3 downto 0) <= data; made <= tie;
end;
"""


def setUpModule() -> None:
    """An empty cache shows what gets built. Both folders have a space in their names."""
    folder = tempfile.TemporaryDirectory(prefix="taemu cache ")
    unittest.addModuleCleanup(folder.cleanup)
    patch = mock.patch.dict(os.environ, XDG_CACHE_HOME=folder.name, TMPDIR=folder.name)
    patch.start()
    unittest.addModuleCleanup(patch.stop)


@needs_ghdl
class Airbag(AirbagChecks, EchoTest):
    example = "airbag-vhdl.yaml"
    source = "controller.vhd"
    latency = 850
    head = """entity controller is generic (delay_us : integer);
              port (clk, rst, impact : bit; deploy : out bit);
              end; architecture a of controller is signal n : natural; begin """
    silent = head + "end;"
    spurious = head + "n <= n + 1 when rising_edge(clk); deploy <= '1' when n = 150 else '0'; end;"

    def test_each_run_of_a_campaign_has_a_fresh_entity(self) -> None:
        deploy = self.passed(EXAMPLES / self.example, "--runs", 4, "--jobs", 2)["ports"][1]
        self.assertEqual([deploy[key] for key in ("events", "min_latency_cycles", "max_latency_cycles")],
                         [4, 850, 850])


@needs_ghdl
class Board(ModuleChecks, RigTest):
    kind, file, text = "vhdl", "board.vhd", BOARD

    def test_undefined_values_on_a_line(self) -> None:
        for old, new, text in (('"ZZ01"', '"ZZX1"', "cycle 300: pin 'data' is \"HHX1\""),
                               ("scl_o <= '0'", "scl_o <= 'X'", "cycle 700: pin 'scl_o' is 'X'"),
                               ("scl_t <= '0'", "scl_t <= 'U'", "cycle 700: pin 'scl_t' is 'U'")):
            with self.subTest(text):
                self.text = BOARD.replace(old, new)
                self.assert_refused(self.board(), text)


@needs_ghdl
class Unit(UnitChecks, EchoTest):
    def unit(self, fault: int = 0, keys: str = KEYS, text: str = UNIT, **settings: str) -> Path:
        self.write("unit $x.vhd", text)
        self.write("gains.vhdl", GAINS)
        return self.echo(keys.replace("fault: 0", f"fault: {fault}"), **settings)

    def test_files_as_editors_save_them(self) -> None:
        text = "\ufeff-- 5 € for 10 µs\n" + UNIT.upper().replace("'IMAGE", "'image")
        self.assertEqual(self.made(self.unit(text=text.replace("\n", "\r\n"))), -34)

    def test_a_library_that_the_user_left_is_not_read(self) -> None:
        self.write("work-obj08.cf", "damaged")
        self.assertEqual(self.made(self.unit()), -34)

    def test_what_it_prints(self) -> None:
        early = "assertion error before cycle 0: not reset\n"
        self.assertEqual(self.command(self.unit(9)).stderr, early + "asked with -7\n" * 2)
        self.assertRegex(self.command(self.unit(13)).stderr, f"^{early}.* in cycle 203: .*metavalue.*\n$")

    def test_the_cache(self) -> None:
        def built() -> dict[Path, int]:
            files = Path(os.environ["XDG_CACHE_HOME"]).glob("*/*/*")
            return {file: file.stat().st_mtime_ns for file in files}

        scenario = self.unit()
        self.assertEqual(self.made(scenario), -34)
        before = built()
        self.assertEqual(self.made(scenario), -34)
        self.assertEqual(built(), before)
        self.write("gains.vhdl", GAINS.replace("2", "3"))
        self.assertEqual(self.made(scenario), -41)
        for file in built().keys() - before.keys():
            file.write_bytes(b"cut short")
        self.assertEqual(self.made(scenario), -41)

    def test_failures_in_a_run(self) -> None:
        for fault, place, cause in (
            (1, "echo.yaml:6", "pin 'made' has the value 200, but its port holds -128 to 127"),
            (2, "echo.yaml:5", "in cycle 203: it called finish"),
            (3, "x.vhd:22", "in cycle 203: it reports: squib 2 is open"),
            (4, "x.vhd:23", "in cycle 203: assertion failed: no squib"),
            (5, "x.vhd:24", "in cycle 203: bound check failure"),
            (6, "echo.yaml:6", "in cycle 204: pin 'answer' is 'U', which is undefined"),
            (8, "echo.yaml:6", "in cycle 204: pin 'answer' is 'Z'"),
            (10, "echo.yaml:5", "in cycle 203: its logic never settles"),
            (11, "echo.yaml:5", "in cycle 203: it divides by zero"),
            (12, "echo.yaml:6", "in cycle 204: pin 'answer' is 'X'"),
            (14, "x.vhd:38", "`wait for` cannot be simulated"),
        ):
            with self.subTest(cause):
                self.assert_error(self.unit(fault), place, cause)

    def test_a_hang(self) -> None:
        self.assert_error(self.unit(7, KEYS + ", time_limit: 2"), "echo.yaml:5", "hangs in cycle 203")

    def test_an_output_with_no_reset(self) -> None:
        self.assert_error(self.unit(text=UNIT.replace(" answer <= '0';", "")), "echo.yaml:6",
                          "in cycle 0: pin 'answer' is 'U'")

    def test_a_check_of_the_generics_does_not_wait_for_the_reset(self) -> None:
        self.assert_error(self.unit(keys=KEYS.replace("-20", "1000")), "x.vhd:14", "the offset is too high")

    def test_an_assertion_that_the_reset_does_not_satisfy(self) -> None:
        self.assert_error(self.unit(text=UNIT.replace("base = Offset", "base = 5")), "x.vhd:15",
                          "in cycle 0: assertion failed: not reset")

    def test_scenarios_that_do_not_fit(self) -> None:
        for old, new, line, cause in (
            ("pin: answer", "pin: anwser", 6, "did you mean 'answer'"),
            ("pin: made", "pin: narrow", 6, "needs 8 bits, and it has 4"),
            ("pin: made", "pin: wide", 6, "more than 64 bits"),
            ("pin: made", "pin: ratio", 6, "is of type real"),
            ("pin: made", "pin: span", 6, "is of type pair"),
            ("pin: ask", "pin: CLK", 6, "used twice"),
            ("reset_low: rst_N", "clock: clk", 5, "nothing drives the input 'rst_n'"),
            ("top: UNIT", "top: other", 5, "no entity 'other'"),
            ("OFFSET", "OFSET", 5, "did you mean 'offset'"),
            ("OFFSET: -20", "OFFSET: 1, offset: 2", 5, "given twice"),
            ("OFFSET: -20", "width: 0", 5, "of type positive, and cannot be set to 0"),
            ("top: UNIT", "top: unit, standard: 2000", 5, "2008"),
        ):
            with self.subTest(cause):
                scenario = self.unit(keys=KEYS.replace(old, new), ports=PORTS.replace(old, new))
                self.assert_error(scenario, f"echo.yaml:{line}", cause)

    def test_designs_that_do_not_compile(self) -> None:
        for old, new, line, cause in (
            ("entity Unit is", "entity Unit", 4, "does not compile"),
            ("signal small", "signal 7", 11, "does not compile"),
            ("signal small :", "signal small, default :", 11, "standard: 1993"),
            ("ring <= not ring", "ring <= not rung", 36, '"rung"'),
            ("in signed", "in singed", 5, '"singed"'),
            ("signed(Width - 1 downto 0)", "signed", 5, "needs a range"),
            ("integer := 0; Fault", "integer; Mode : bit; Fault", 4, "the generic 'mode' has no value"),
            ("generic (", "generic (type t; ", 4, "must be a constant"),
            ("begin\n  assert", "component c is end component; begin u : c;\n  assert", 13, "not bound"),
            ("late <= base", "late <= base'delayed(1 us)", 34, "'delayed cannot be simulated"),
            ("late <= base", "late <= base, -base after 1 us", 34, "waveform"),
            ("architecture", "entity unit is end; architecture", 9, "declared twice"),
        ):
            with self.subTest(new):
                self.assert_error(self.unit(text=UNIT.replace(old, new)), f"x.vhd:{line}", cause)

    def test_the_batch_goes_on(self) -> None:
        self.write("bad.vhd", "entity")
        bad = [self.echo("vhdl: bad.vhd, top: unit", name="syntax.yaml"), self.unit(2, name="finish.yaml")]
        self.assert_batch_goes_on(bad, EXAMPLES / "airbag-vhdl.yaml")


@needs_ghdl
class Types(EchoTest):
    def typed(self, statements: str = "answer <= ask; made <= given;", bit: str = "std_logic",
              number: str = "integer", generics: str = "g : bit := '0'", declarations: str = "",
              keys: str = "") -> Path:
        self.write("unit.vhd", TYPED.format(**locals()))
        return self.echo("vhdl: unit.vhd, top: unit" + keys)

    def assert_gives(self, scenario: Path, made: int, latency: int = 0) -> list[str]:
        report = self.passed(scenario)
        self.assertEqual((report["final"]["variables"]["made"], report["ports"][1]["events"],
                          report["ports"][1]["max_latency_cycles"]), (made, 2, latency))
        return list(report["warnings"])

    def test_pins(self) -> None:
        for bit, number in (("boolean", "integer"), ("bit", "bit_vector(0 to 7)"),
                            ("std_ulogic", "integer range -8 to 7"),
                            ("unsigned(0 downto 0)", "std_logic_vector(67 downto 4)")):
            for standard in (1993, 2008):
                with self.subTest(number, standard=standard):
                    self.assert_gives(self.typed(bit=bit, number=number, keys=f", standard: {standard}"), -7)

    def test_an_integer_pin_keeps_its_range(self) -> None:
        self.assert_error(self.typed(number="natural"), "echo.yaml:5",
                          "in cycle 103: pin 'given' is given the value -7, but its type holds 0 to")
        self.assert_error(self.typed(number="integer range 4 to 9"), "echo.yaml:6", "cannot hold the value 3")

    def test_generics(self) -> None:
        for kind, value, test in (("integer", 2147483647, "g = integer'high"), ("boolean", "true", "g"),
                                  ("integer", -2147483648, "g < -integer'high"), ("real", -5, "g = -5.0"),
                                  ("std_logic", 1, "g = '1'"), ("unsigned(3 downto 0)", 12, 'g = "1100"'),
                                  ("std_logic_vector(0 to 3)", -3, 'g = "1101"')):
            with self.subTest(kind):
                self.assert_gives(self.typed(f"answer <= ask; made <= 1 when {test} else 0;",
                                             generics=f"g : {kind}", keys=f", parameters: {{g: {value}}}"), 1)
        for kind, value in (("boolean", 2), ("std_logic", 2), ("time", 1), ("unsigned(3 downto 0)", 16)):
            with self.subTest(kind):
                self.assert_error(self.typed(generics=f"g : {kind}", keys=f", parameters: {{g: {value}}}"),
                                  "echo.yaml:5", f"cannot be set to {value}")

    def test_an_inout_that_is_only_an_output(self) -> None:
        scenario = self.typed()
        self.write("unit.vhd", (self.folder / "unit.vhd").read_text().replace(": out", ": inout"))
        self.assert_gives(scenario, -7)

    def test_a_file_that_is_read_during_elaboration(self) -> None:
        scenario = self.typed("answer <= ask; made <= stored;", declarations="""use std.textio.all;
          impure function load return integer is
            file rom : text open read_mode is "rom.txt"; variable row : line; variable value : integer;
          begin readline(rom, row); read(row, value);
            if value > 99 then report "too large" severity error; end if;
            return value; end;
          constant stored : integer := load;""")
        self.write("rom.txt", "42\n")
        self.assert_gives(scenario, 42)
        self.write("rom.txt", "100\n")
        self.assert_error(scenario, "unit.vhd:9", "at its start: it reports: too large")

    def test_now_is_the_time_of_the_run(self) -> None:
        self.assert_gives(self.typed("""answer <= ask; process (clk) begin if rising_edge(clk) then
            assert now < 1 ns or (now - 10 ps) mod 20 ns = 0 ns; made <= now / 1 us;
          end if; end process;"""), 19)

    def test_delays_take_no_time(self) -> None:
        scenario = self.typed("""a <= reject 1 ns inertial ask after (30 us) when rising_edge(clk);
          with a select answer <= transport '1' after 1 ns when '1', '0' after
            2 ns when others;  -- a <= b after 3 ns
          made <= given after 4 ns;  -- taemu: allow ignored-delay
          -- taemu: allow ignored-delay
          b <= "a after 5 ns" after 6 ns;""",
                              declarations="signal a : std_logic; signal b : string(1 to 12);")
        for build in ("fresh", "cached"):
            with self.subTest(build):
                said = "\n".join(self.assert_gives(scenario, -7, latency=1))
                self.assertEqual(re.findall(r"vhd:(\d+):\d+: warning: the delay `(.*)` is ignored", said),
                                 [("6", "after (30 us)"), ("7", "after 1 ns"), ("7", "after 2 ns")])

    def test_assertions_of_all_kinds_compile(self) -> None:
        declarations = """function f(a : std_logic) return std_logic;
          function f(a : std_logic) return std_logic is
            type r is record b : bit; end record;
            procedure p is begin assert true; end;
          begin if a = '1' then p; end if; assert a /= 'X'; return a; end function f;
          attribute note : bit; attribute note of f : function is '0';"""
        statements = """answer <= f(ask); made <= given;
          a : postponed process (ask) begin assert ask /= 'X'; end postponed process a;
          b : if true generate c : assert given /= 4 report "four; -- " -- ;
            severity error; end generate;
          process (ask) begin case ask is when others => null; end case; assert given /= 4; end process;"""
        psl = 'default clock is rising_edge(clk); assert always ask -> next {} report "too short";'
        for more in ("", psl.format("not ask")):
            self.assert_gives(self.typed(statements + more, declarations=declarations), -7)
        self.assert_error(self.typed(psl.format("ask") + statements, declarations=declarations),
                          "unit.vhd:11", "in cycle 204: assertion failed: too short")

    def test_registers_that_start_at_zero(self) -> None:
        declarations = """signal seen, other : unsigned(7 downto 0); signal one : std_logic := '1';
          attribute note : bit; attribute note of seen : signal is '0';
          procedure copy(signal a : in std_logic; signal b : out std_logic) is begin b <= a; end;"""
        statements = """process (clk) variable step : signed(1 downto 0); begin if rising_edge(clk) then
            if ask = '1' then step := step + 1; seen <= seen + unsigned(step) + other; end if;
            if given = -7 then copy(ask, answer); end if;
          end if; end process;
          made <= signed(seen) when one = '1';"""
        keys = {"number": "signed(7 downto 0)", "declarations": declarations}
        self.assert_error(self.typed(statements, **keys), "echo.yaml:6", "is 'U'")
        self.assert_gives(self.typed(statements, keys=", initial: zero", **keys), 3, 1)

    def test_random_values_reach_all_kinds_of_registers(self) -> None:
        # Each bit of `made` shows one kind. With most values of `place`, the index is out of range.
        scenario = self.typed("""answer <= ask when table(to_integer(place)) = 0; place <= "000";
          process (clk) variable own : std_logic; begin made(0) <= own; end process;
          made(1) <= '1' when r.state = armed else '0';
          made(2) <= r.words(0)(1) xor r.words(1)(1);
          made(3) <= '1' when count = 5 else '0';
          made(4) <= '1' when big > 100 else '0';
          made(5) <= grid(1, 1) xor grid(1, 0);
          made(7 downto 6) <= kept;""", number="signed(7 downto 0)", declarations="""use work.outer.all;
          signal r : registers; signal count : natural range 4 to 5; signal big : integer;
          type square is array (0 to 1, 0 to 1) of std_logic; signal grid : square;
          signal kept : signed(1 downto 0) := "00"; signal place : unsigned(2 downto 0);
          constant table : integer_vector(0 to 1) := (0, 0); alias armed is work.inner.armed[return
          work.inner.mode]; use work.inner."=";""", keys=", initial: random")
        self.write("types.vhd", IEEE + """use work.inner.all; package outer is
            type memory is array (natural range <>) of unsigned;
            type registers is record state, last : mode; words : memory(0 to 1)(1 downto 0); end record;
          end;""")
        self.write("inner.vhd", "package inner is type mode is (idle, armed); end;")
        scenario.write_text(scenario.read_text().replace("unit.vhd", "[unit.vhd, types.vhd, inner.vhd]"))
        made = [self.passed(scenario, "--seed", seed)["final"]["variables"]["made"]
                for seed in (*range(11, 19), 11)]
        self.assertEqual(made[0], made[-1])
        self.assertEqual([{value >> bit & 1 for value in made} for bit in range(8)], [{0, 1}] * 6 + [{0}] * 2)
        scenario.write_text(scenario.read_text().replace("random", "zero"))
        self.assert_gives(scenario, 0)

    def test_random_values_find_a_missing_reset(self) -> None:
        statements = """process (clk) begin if rising_edge(clk) then
            if armed = '1' then assert now < 1 us report "armed at the start" severity failure; end if;
          end if; end process; answer <= ask; made <= given;"""
        keys = {"declarations": "signal armed : std_logic;"}
        self.assert_gives(self.typed(statements, **keys), -7)
        scenario = self.typed(statements, keys=", initial: random", **keys)
        runs = [run(scenario, self.folder / "out", "--seed", seed) for seed in range(1, 7)]
        self.assertEqual({(done.status, "armed at the start" in done.errors) for done in runs},
                         {(0, False), (2, True)})

    def test_with_no_reset_the_clock_runs_until_the_outputs_are_defined(self) -> None:
        chain = "a <= a(1 downto 0) & ask when rising_edge(clk); answer <= a(2); made <= given;"
        self.assert_gives(self.typed(chain, declarations="signal a : std_logic_vector(2 downto 0);"), -7, 3)


class Tools(EchoTest):
    def test_a_missing_ghdl_names_its_package(self) -> None:
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            done = self.command(EXAMPLES / "airbag-vhdl.yaml")
        self.assertEqual(done.returncode, 3)
        self.assertRegex(done.stdout + done.stderr, "Debian package ghdl")
