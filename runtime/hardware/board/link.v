// Controls the tester's runs, and sends a host the record of each. docs/board.md gives the protocol.
module taemu_link #(
    parameter BIT_CYCLES = 12,
    parameter PINS = 1,
    parameter DEPTH_BITS = 10,
    parameter [143:0] HEAD = 0,
    // With no host: the last cycle of the run, and whether `broken` and `complete` are a whole verdict.
    parameter [43:0] LAST = 0,
    parameter [0:0] JUDGES = 0
) (
    input wire clk,
    input wire locked,
    input wire uart_in,
    output wire uart_out,
    input wire [PINS-1:0] pins,
    input wire broken,
    input wire complete,
    output reg rst = 1'b1,
    // The host's settings pass through the length of the run, and go on to the generators.
    output reg loads = 1'b0,
    output wire [3:0] nibble,
    output reg passed = 1'b0,
    output reg failed = 1'b0
);
  localparam [3:0] LOAD = 4'hA, IDENTIFY = 4'hB, RUN = 4'hC, SHOW = 4'hD;
  localparam [1:0] IDLE = 0, IN_HEAD = 1, IN_RECORD = 2, IN_SUM = 3;
  localparam WORD_BITS = (PINS + 17 + 7) / 8 * 8;
  localparam INDEX_BITS = $clog2((WORD_BITS > 144 ? WORD_BITS : 144) + 1);
  localparam WAIT_BITS = $clog2(BIT_CYCLES);
  localparam [31:0] WHOLE_BIT = BIT_CYCLES - 1, HALF_BIT = BIT_CYCLES / 2 - 1;
  localparam [31:0] HEAD_END = 144, WORD_END = WORD_BITS, SUM_END = 32;

  // The receiver. A command is one byte.
  reg [1:0] is_low = 0;
  reg [3:0] bits_left = 0;
  reg [WAIT_BITS-1:0] until_sample = 0;
  reg samples = 1'b0;
  reg [7:0] command = 0;
  reg received = 1'b0;
  always @(posedge clk) begin
    is_low <= {is_low[0], !uart_in};
    samples <= bits_left != 0 && until_sample == 1;
    received <= samples && bits_left == 1 && !is_low[1];
    if (bits_left == 0) until_sample <= HALF_BIT[WAIT_BITS-1:0];
    else if (samples) until_sample <= WHOLE_BIT[WAIT_BITS-1:0];
    else until_sample <= until_sample - 1'b1;
    if (samples) bits_left <= bits_left - 1'b1;
    else if (bits_left == 0 && is_low[1]) bits_left <= 10;
    if (samples && bits_left != 1) command <= {!is_low[1], command[7:1]};
  end

  // Power-on acts as IDENTIFY with the line kept silent, which holds the reset for the time of a head.
  reg [1:0] state = IDLE;
  reg [1:0] is_locked = 0;
  reg identifies = 1'b1, starts = 1'b0, shows = 1'b0, has_host = 1'b0, has_run = 1'b0;
  always @(posedge clk) begin
    is_locked <= {is_locked[0], locked};
    identifies <= !is_locked[1] || (received && command[7:4] == IDENTIFY);
    loads <= rst && has_host && received && command[7:4] == LOAD;
    shows <= has_host && received && command[7:4] == SHOW;
    starts <= !starts && !identifies && state == IDLE && (has_host ? received && command[7:4] == RUN : !has_run);
    if (received && command[7:4] == IDENTIFY) has_host <= 1'b1;
    if (starts) has_run <= 1'b1;
  end

  // The cycles that the run has left, in two parts to keep the carry short.
  reg [15:0] low = LAST[15:0];
  reg [27:0] high = LAST[43:16];
  reg wraps = 1'b0, is_high_zero = 1'b0, overflowed = 1'b0;
  wire ends = !rst && wraps && is_high_zero;
  assign nibble = high[27:24];
  always @(posedge clk) begin
    if (loads) low <= {low[11:0], command[3:0]};
    else if (!rst) low <= low - 1'b1;
    if (loads) high <= {high[23:0], low[15:12]};
    else if (!rst && wraps) high <= high - 1'b1;
    wraps <= low == {15'b0, !rst};
    is_high_zero <= high == 0;
    rst <= identifies || ends || overflowed || (rst && !starts);
  end

  always @(posedge clk) begin
    if (identifies) {passed, failed} <= 2'b00;
    else if (shows) {passed, failed} <= {command[0], !command[0]};
    else if (!has_host && !rst) begin
      passed <= JUDGES && ends && complete && !broken && !failed;
      failed <= failed || broken || (JUDGES && ends && !complete);
    end
  end

  // The record: a word for the first cycle, for each change, and whenever `low` wraps.
  (* no_rw_check *) reg [PINS+16:0] words[0:(1<<DEPTH_BITS)-1];
  reg [DEPTH_BITS-1:0] written = 0, sent = 0;
  wire [DEPTH_BITS-1:0] waiting = written - sent;
  reg [PINS-1:0] held = 0;
  reg [PINS+16:0] word;
  reg [2:0] was_reset = 0;
  reg is_due = 1'b0, is_crowded = 1'b0, is_empty = 1'b0;
  wire pushes = is_due && !overflowed;
  always @(posedge clk) begin
    held <= pins;
    was_reset <= {was_reset[1:0], rst};
    is_due <= has_host && !rst && (pins != held || was_reset[0] || wraps);
    is_crowded <= &waiting[DEPTH_BITS-1:4];
    is_empty <= written == sent;
    if (pushes) words[written] <= {held, is_crowded, low};
    word <= words[sent];
    if (state == IN_HEAD) {written, overflowed} <= 0;
    else if (pushes) {written, overflowed} <= {written + 1'b1, is_crowded};
  end

  // The transmitter. Slot 0 is a start bit, 1 to 8 are data, and 9 is a stop bit. The slots from 16 on are a pause, in
  // which the host's UART gets over a byte that was cut off.
  reg [WAIT_BITS-1:0] until_beat = 0;
  reg [4:0] slot = 0;
  reg [INDEX_BITS-1:0] index = 0;
  reg [31:0] inverted_sum = 0;
  reg beat = 1'b0, is_space = 1'b0, has_byte = 1'b0, is_data = 1'b0, is_whole = 1'b0, is_drained = 1'b0;
  reg head_bit = 1'b0, word_bit = 1'b0, data = 1'b0, feeds_back = 1'b0, shifts = 1'b0;
  wire [(1<<$clog2(WORD_BITS+1))-1:0] padded_word = {{((1 << $clog2(WORD_BITS + 1)) - PINS - 17) {1'b0}}, word};
  wire [255:0] padded_head = {112'b0, HEAD};
  wire [INDEX_BITS-1:0] last_index = state == IN_HEAD ? HEAD_END[INDEX_BITS-1:0] :
      state == IN_SUM ? SUM_END[INDEX_BITS-1:0] : WORD_END[INDEX_BITS-1:0];
  assign uart_out = !is_space;
  always @(posedge clk) begin
    beat <= until_beat == 1;
    until_beat <= beat ? WHOLE_BIT[WAIT_BITS-1:0] : until_beat - 1'b1;
    has_byte <= state == IN_RECORD ? !is_empty : state != IDLE;
    is_data <= slot >= 1 && slot <= 8;
    shifts <= beat && is_data && !identifies;
    is_whole <= !is_whole && !identifies && index == last_index;
    is_drained <= state == IN_RECORD && rst && &was_reset && is_empty && !identifies;
    head_bit <= padded_head[index[7:0]];
    word_bit <= padded_word[index[$clog2(WORD_BITS+1)-1:0]];
    data <= state == IN_SUM ? inverted_sum[0] : state == IN_HEAD ? head_bit : word_bit;
    feeds_back <= data == inverted_sum[0] && state != IN_SUM;

    if (identifies) is_space <= 1'b0;
    else if (beat) is_space <= has_host && (is_data ? !data : slot == 0 && has_byte);
    if (identifies) slot <= 16;
    else if (beat && (slot != 0 || has_byte)) slot <= slot == 9 ? 5'd0 : slot + 1'b1;
    if (identifies || is_whole) index <= 0;
    else if (shifts) index <= index + 1'b1;
    // CRC-32, as in Ethernet and zip.
    if (identifies || starts) inverted_sum <= 0;
    else if (shifts) inverted_sum <= {1'b1, inverted_sum[31:1]} ^ (feeds_back ? 32'hEDB88320 : 32'b0);
    if (state == IN_HEAD) sent <= 0;
    else if (is_whole && state == IN_RECORD) sent <= sent + 1'b1;

    if (identifies) state <= IN_HEAD;
    else if (starts && has_host) state <= IN_RECORD;
    else if (is_drained || (is_whole && state == IN_HEAD)) state <= IN_SUM;
    else if (is_whole && state == IN_SUM) state <= IDLE;
  end
endmodule

// The generator of one process's random policy: xorshift with 13, 7 and 17. It holds the next draw.
module taemu_generator #(
    parameter [63:0] FIRST = 1
) (
    input wire clk,
    input wire steps,
    input wire loads,
    input wire [3:0] nibble,
    output reg [63:0] draw = FIRST
);
  wire [63:0] once = draw ^ (draw << 13);
  wire [63:0] twice = once ^ (once >> 7);
  always @(posedge clk) begin
    if (loads) draw <= {draw[59:0], nibble};
    else if (steps) draw <= twice ^ (twice << 17);
  end
endmodule
