// The iCE40's cells that an unpacked bitstream still has, for a simulation in whole cycles.

// The clock that it gets is already the one that it should make, so it only checks that it would.
module taemu_pll #(
    parameter FEEDBACK_PATH = "SIMPLE", DELAY_ADJUSTMENT_MODE_FEEDBACK = "", DELAY_ADJUSTMENT_MODE_RELATIVE = "",
    parameter PLLOUT_SELECT = "", SHIFTREG_DIV_MODE = 0, FDA_FEEDBACK = 0, FDA_RELATIVE = 0, FILTER_RANGE = 0,
    parameter ENABLE_ICEGATE = 0, TEST_MODE = 0,
    parameter [63:0] DIVR = 0, DIVF = 0, DIVQ = 0
) (
    input REFERENCECLK, EXTFEEDBACK, BYPASS, RESETB, LATCHINPUTVALUE, SDI, SCLK,
    input [7:0] DYNAMICDELAY,
    output PLLOUTCORE, PLLOUTGLOBAL, LOCK, SDO
);
  reg [3:0] settled = 0;
  always @(posedge REFERENCECLK) settled <= {settled[2:0], RESETB && !BYPASS};
  assign {PLLOUTCORE, PLLOUTGLOBAL, LOCK, SDO} = {REFERENCECLK, REFERENCECLK, settled[3], 1'b0};
  initial if (FEEDBACK_PATH != "SIMPLE" || `OSCILLATOR * (DIVF + 1) != `HERTZ * (DIVR + 1) << DIVQ) $stop;
endmodule

// In mode m, a row holds 2^m words with their bits interleaved, and the ports use every 2^m-th bit.
module SB_RAM40_4K #(
    parameter READ_MODE = 0, WRITE_MODE = 0,
    parameter [255:0] INIT_0 = 0, INIT_1 = 0, INIT_2 = 0, INIT_3 = 0, INIT_4 = 0, INIT_5 = 0, INIT_6 = 0, INIT_7 = 0,
    parameter [255:0] INIT_8 = 0, INIT_9 = 0, INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0, INIT_E = 0, INIT_F = 0
) (
    input WCLK, WCLKE, WE, RCLK, RCLKE, RE,
    input [10:0] WADDR, RADDR,
    input [15:0] MASK, WDATA,
    output reg [15:0] RDATA = 0
);
  localparam [4095:0] CONTENTS = {INIT_F, INIT_E, INIT_D, INIT_C, INIT_B, INIT_A, INIT_9, INIT_8,
                                  INIT_7, INIT_6, INIT_5, INIT_4, INIT_3, INIT_2, INIT_1, INIT_0};
  function [15:0] first_word(input integer mode);
    first_word = mode == 0 ? 16'hFFFF : mode == 1 ? 16'h5555 : mode == 2 ? 16'h1111 : 16'h0101;
  endfunction
  function integer port_shift(input integer mode);
    port_shift = mode == 3 ? 3 : mode == 2 ? 1 : 0;
  endfunction

  reg [15:0] rows[0:255];
  integer row;
  initial for (row = 0; row < 256; row = row + 1) rows[row] = CONTENTS[16*row+:16];

  wire [2:0] write_word = WADDR[10:8] & ((1 << WRITE_MODE) - 1), read_word = RADDR[10:8] & ((1 << READ_MODE) - 1);
  wire [15:0] written = WRITE_MODE == 0 ? ~MASK : first_word(WRITE_MODE) << write_word;
  wire [15:0] data = WDATA >> port_shift(WRITE_MODE) << write_word;
  always @(posedge WCLK) if (WE && WCLKE) rows[WADDR[7:0]] <= rows[WADDR[7:0]] & ~written | data & written;
  always @(posedge RCLK)
    if (RE && RCLKE) RDATA <= (rows[RADDR[7:0]] >> read_word & first_word(READ_MODE)) << port_shift(READ_MODE);
endmodule
