"""A device that is an SPI peripheral or an I2C target."""
from library import ProtocolTest, needs_plugin, table, values

SHOW = """
local function show(data)
  set("rx_data", data)
  set("rx_valid", 1)
  after(100 * ns, function() set("rx_valid", 0) end)
end
"""

# Sends back each word during the next.
PERIPHERAL = SHOW + """
local p = setmetatable(parameters, {__index = {MODE = 0, DELAY = 60, LATE = 1}})
local cpol, cpha = p.MODE // 2, p.MODE % 2
local word, bits = 0, 0
local function shift_out()
  after(p.DELAY * ns, function() set("miso", word >> 7) end)
end
local function sample()
  word, bits = (word << 1 | get("mosi")) & 255, bits + 1
  if bits % 8 == 0 then show(word) end
end
on("cs_n", function(level) if level == 0 and cpha == 0 then shift_out() end end)
on("sck", function(level)
  if get("cs_n") == 1 then return end
  if level ~ cpol ~= cpha then after(p.LATE * ns, sample) else shift_out() end
end)
"""

# One register at the address 0x50.
TARGET = SHOW + """
local p = setmetatable(parameters, {__index = {DELAY = 300, STRETCH = 0}})
local state, bits, shift, register = "idle", 0, 0, 0
local function put(level)
  after(p.DELAY * ns, function() if level == 0 then set("sda", 0) else release("sda") end end)
end
on("sda", function(level)
  if get("scl") == 1 then state, bits = level == 0 and "address" or "idle", 0 end
end)
on("scl", function(level)
  if state == "idle" then return end
  if level == 1 then
    bits = bits + 1
    if bits <= 8 then shift = (shift << 1 | get("sda")) & 255 end
    if bits == 9 and state == "read" and get("sda") == 1 then state = "idle" end
  elseif bits == 8 then
    if state == "address" and shift >> 1 ~= 0x50 then state = "idle" return end
    if state == "write" then register = shift show(shift) end
    put(state == "read" and 1 or 0)
  else
    if bits == 9 then
      bits = 0
      if state == "address" then state = shift & 1 == 1 and "read" or "write" end
      if p.STRETCH > 0 then set("scl", 0) after(p.STRETCH * ns, function() release("scl") end) end
    end
    put(state == "read" and register >> 7 - bits & 1 or 1)
  end
end)
"""


@needs_plugin
class SpiPeripheral(ProtocolTest):
    protocol = "spi"
    nanoseconds = 300_000

    def peripheral(self, script=None, mode=0, **parameters):
        constants = {"PERIPHERAL": True, "MODE": mode}
        return self.play_other_side(PERIPHERAL, script or {}, constants, **parameters)

    def test_each_mode_passes_its_own_peripheral_and_none_of_the_other_phase(self):
        for mode in range(4):
            with self.subTest(mode):
                done = self.assert_passes(self.peripheral(mode=mode, MODE=mode))
                sent, answers = values(done).values()
                self.assertGreater(len(set(sent)), 8)
                self.assertEqual((answers[1:], table(done)["tV"]), (sent[:-1], 60))
                self.assertEqual(self.peripheral(mode=mode, MODE=mode ^ 1).status, 1)

    def test_timing_bugs(self):
        self.assert_passes(self.peripheral(DELAY=100, LATE=49))
        self.assert_violates(self.peripheral(DELAY=101), "tV")
        self.assert_query_fails(self.peripheral(LATE=51), "reads the word")
        early = {"sample) else shift_out() end": "sample) shift_out() end"}
        self.assert_violates(self.peripheral(early), "tHD_WORD")

    def test_data_bugs(self):
        self.assert_query_fails(self.peripheral({"word >> 7": "0"}), "miso moves")
        self.assert_query_fails(self.peripheral({"word >> 7": "word >> 6 & 1"}), "echoes the word")
        self.assert_query_fails(self.peripheral({"show(word)": "show(word & 127)"}), "reads the word")


@needs_plugin
class I2cTarget(ProtocolTest):
    protocol = "i2c"
    nanoseconds = 9_000_000

    def target(self, script=None, fast=False, **parameters):
        return self.play_other_side(TARGET, script or {}, {"TARGET": True, "FAST": fast}, **parameters)

    def test_a_register_passes_at_full_speed_and_with_stretching(self):
        worst = table(self.assert_passes(self.target()))
        for name, limit in {"tSCL": 10_000, "tLOW": 4700, "tHIGH": 4000, "tHD_STA": 4000}.items():
            self.assertAlmostEqual(worst[name], limit, delta=5)
        self.assertGreater(table(self.assert_passes(self.target(STRETCH=30_000)))["tTIMEOUT"], 29_000)
        self.nanoseconds = 2_000_000
        self.assert_passes(self.target(fast=True))

    def test_timing_bugs(self):
        self.assert_violates(self.target(DELAY=3500), "tVD_DAT")
        self.assert_violates(self.target(fast=True, DELAY=1000), "tVD_DAT")
        self.assert_violates(self.target(STRETCH=2_000_000), "tTIMEOUT")
        self.assertIn("fight", self.assert_fault(self.target({'release("sda")': 'set("sda", 1)'})))

    def test_data_bugs(self):
        self.assert_query_fails(self.target({"0x50": "0x51"}), "acknowledges")
        self.assert_query_fails(self.target({"register >> 7 - bits": "register >> bits"}), "reads back")
        self.assert_query_fails(self.target({"show(shift)": "show(shift | 1)"}), "reads the byte")
        self.assert_query_fails(self.target({"register = shift": "register = 255"}), "sends data")

    def test_a_target_that_ignores_a_bit_of_its_address(self):
        for bit in (1, 64):
            done = self.target({"shift >> 1 ~= 0x50": f"shift >> 1 | {bit} ~= 0x50 | {bit}"})
            self.assertEqual(done.status, 1)
            self.assertIn(("releases SDA", False), [(q["name"], q["passed"]) for q in done.report["queries"]])
