<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// An I2C bus, with the timing of NXP's UM10204. One time unit is 1 ns.

const bool TARGET = false;  // the device is a target, and the process Controller tries it
const bool RECORDED = false;    // the lines are a recording, so no process of the model drives them
const bool FAST = false;    // Fast-mode, or else Standard-mode
const int tRESET = 0;       // the lines are ignored for this long, and must then be high

const int fSCL = FAST ? 400 : 100;          // in kHz
const int tSCL = 1000000 / fSCL;            // from one rise of SCL to the next
const int tHD_STA = FAST ? 600 : 4000;      // from a START to the fall of SCL
const int tLOW = FAST ? 1300 : 4700;
const int tHIGH = FAST ? 600 : 4000;
const int tSU_STA = FAST ? 600 : 4700;      // from the rise of SCL to a repeated START
const int tHD_DAT = 0;                      // from the fall of SCL to a change of SDA
const int tVD_DAT = FAST ? 900 : 3450;      // and to its last change, unless SCL is stretched
const int tSU_DAT = FAST ? 100 : 250;       // from that change to the rise of SCL
const int tSU_STO = FAST ? 600 : 4000;      // from the rise of SCL to a STOP
const int tBUF = FAST ? 1300 : 4700;        // from a STOP to the next START

// UM10204 does not have these.
const int tTIMEOUT = 1000000;               // the longest phase of SCL within a transfer
const int tIDLE = 0;                        // the longest time between transfers; 0 is no limit
const int tSTRETCHED = FAST ? 1900 : 6000;  // SCL counts as stretched once it is low for this long

// The target's address. With -1, the process Target takes every address, and Controller calls 0x50.
const int[-1,127] ADDRESS = -1;

// The process Target.
const bool NACK = true;                     // it withholds some acknowledges, the first one included
const int REPLY = 300;                      // it changes SDA this long after SCL falls
// It holds SCL low for up to this long, or for up to two of the controller's periods; 0 is never.
const int STRETCH = (tTIMEOUT &lt; 1000000 ? tTIMEOUT : 1000000) / 10 * 9;

typedef int[0,255] byte_t;
typedef int[0,2147483647] time_t;

bool scl = true, sda = true;                // the lines
bool target_scl = true, target_sda = true;  // false while Target or Controller pulls the line low

// How far beyond STRETCH the present stretch goes. A recording has no Target, and takes the second, which is 0.
time_t overtime[2];

// What a device with a parallel output has read. Only queries look at these.
bool rx_valid;
byte_t rx_data;
</declaration>
	<template>
		<name x="5" y="5">Bus</name>
		<declaration>// The two lines, whoever drives them.
clock x;        // since the last edge of SCL, START or STOP
clock d;        // since the last change of SDA while SCL was low
clock period;   // since the last rise of SCL
bool clocked;   // SCL has risen in this transfer
bool changed;   // SDA has changed in this low phase
bool may_end;   // the last bit was an acknowledge bit, and the target has no more to send
bool addressed, reading;
int[0,8] bits;
byte_t shift;

byte_t data;    // the last byte, be it an address or data
bool ack;       // whether that was acknowledged

void start() {
    changed = false;
    may_end = false;
    addressed = false;
}

void take_bit() {
    changed = false;
    if (bits &lt; 8) {
        may_end = false;
        shift = 2 * (shift % 128) + (sda ? 1 : 0);
    } else {
        data = shift;
        ack = !sda;
        may_end = !(addressed &amp;&amp; reading &amp;&amp; ack);
        if (!addressed) reading = data % 2 == 1;
        addressed = true;
    }
    bits = (bits + 1) % 9;
}
</declaration>
		<location id="id0" x="0" y="0">
			<name x="-60" y="-9">reset</name>
			<label kind="invariant" x="-102" y="8">x &lt;= tRESET</label>
		</location>
		<location id="id1" x="0" y="187">
			<name x="-51" y="178">idle</name>
			<label kind="invariant" x="-85" y="209">tIDLE == 0 || x &lt;= tIDLE</label>
		</location>
		<location id="id2" x="340" y="187">
			<name x="314" y="132">started</name>
			<label kind="invariant" x="293" y="149">x &lt;= tTIMEOUT</label>
		</location>
		<location id="id3" x="714" y="187">
			<name x="672" y="153">low</name>
			<label kind="invariant" x="731" y="204">x &lt;= tSTRETCHED</label>
		</location>
		<location id="id4" x="1088" y="187">
			<name x="1113" y="170">stretched</name>
			<label kind="invariant" x="1113" y="187">x &lt;= tTIMEOUT + overtime[RECORDED ? 1 : 0]</label>
		</location>
		<location id="id5" x="714" y="493">
			<name x="700" y="513">high</name>
			<label kind="invariant" x="667" y="530">x &lt;= tTIMEOUT</label>
		</location>
		<location id="id6" x="0" y="493">
			<name x="-51" y="484">free</name>
			<label kind="invariant" x="-85" y="515">tIDLE == 0 || x &lt;= tIDLE</label>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id0"/>
			<label kind="assignment" x="-110" y="-93">scl = !scl</label>
			<nail x="-85" y="-68"/>
			<nail x="-25" y="-68"/>
		</transition>
		<transition>
			<source ref="id0"/>
			<target ref="id0"/>
			<label kind="assignment" x="17" y="-93">sda = !sda</label>
			<nail x="25" y="-68"/>
			<nail x="85" y="-68"/>
		</transition>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="guard" x="8" y="68">x == tRESET &amp;&amp; scl &amp;&amp; sda</label>
			<label kind="assignment" x="8" y="85">x = 0</label>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="assignment" x="102" y="162">sda = false, x = 0</label>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id3"/>
			<label kind="guard" x="433" y="145">x &gt;= tHD_STA</label>
			<label kind="assignment" x="433" y="162">scl = false, x = 0, start()</label>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id3"/>
			<label kind="guard" x="629" y="34">x &gt;= tHD_DAT</label>
			<label kind="assignment" x="629" y="51">sda = !sda, d = 0,
changed = true</label>
			<nail x="680" y="93"/>
			<nail x="748" y="93"/>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id4"/>
			<label kind="guard" x="841" y="162">x == tSTRETCHED</label>
		</transition>
		<transition>
			<source ref="id4"/>
			<target ref="id4"/>
			<label kind="guard" x="1020" y="34">x &gt;= tHD_DAT</label>
			<label kind="assignment" x="1020" y="51">sda = !sda, d = 0,
changed = true</label>
			<nail x="1054" y="93"/>
			<nail x="1122" y="93"/>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id5"/>
			<label kind="guard" x="748" y="272">x &gt;= tLOW &amp;&amp;
(!clocked || period &gt;= tSCL) &amp;&amp;
(!changed || d &gt;= tSU_DAT) &amp;&amp;
(!changed || x - d &lt;= tVD_DAT)</label>
			<label kind="assignment" x="748" y="340">scl = true, x = 0,
period = 0, clocked = true</label>
			<nail x="740" y="255"/>
			<nail x="740" y="425"/>
		</transition>
		<transition>
			<source ref="id4"/>
			<target ref="id5"/>
			<label kind="guard" x="1096" y="289">x &gt;= tLOW &amp;&amp;
(!clocked || period &gt;= tSCL) &amp;&amp;
(!changed || d &gt;= tSU_DAT)</label>
			<label kind="assignment" x="1096" y="340">scl = true, x = 0,
period = 0, clocked = true</label>
			<nail x="1088" y="493"/>
		</transition>
		<transition>
			<source ref="id5"/>
			<target ref="id3"/>
			<label kind="guard" x="544" y="255">x &gt;= tHIGH</label>
			<label kind="assignment" x="544" y="272">scl = false, x = 0,
take_bit()</label>
			<nail x="688" y="425"/>
			<nail x="688" y="255"/>
		</transition>
		<transition>
			<source ref="id5"/>
			<target ref="id2"/>
			<label kind="guard" x="348" y="340">may_end &amp;&amp; sda &amp;&amp;
x &gt;= tSU_STA</label>
			<label kind="assignment" x="348" y="374">sda = false, x = 0</label>
			<nail x="629" y="442"/>
			<nail x="340" y="442"/>
		</transition>
		<transition>
			<source ref="id5"/>
			<target ref="id6"/>
			<label kind="guard" x="230" y="501">may_end &amp;&amp; !sda &amp;&amp; x &gt;= tSU_STO</label>
			<label kind="assignment" x="230" y="518">sda = true, x = 0, clocked = false</label>
		</transition>
		<transition>
			<source ref="id6"/>
			<target ref="id2"/>
			<label kind="guard" x="153" y="366">x &gt;= tBUF</label>
			<label kind="assignment" x="153" y="383">sda = false, x = 0</label>
		</transition>
	</template>
	<template>
		<name x="5" y="5">Target</name>
		<declaration>// The other side of a controller in the loop. It acknowledges, replies with random bytes, and stretches SCL.
const int IDLE = 0, ADDRESSED = 1, WRITTEN = 2, READ = 3;
const int BRIEF = STRETCH &lt; 2 * tSCL ? STRETCH : 2 * tSCL;

urgent broadcast chan now;
clock y;
bool level = true;      // of SDA while SCL is high
int[IDLE,READ] role;
int[-1,8] bits;         // of this byte so far; -1 just after a START
byte_t shift;
byte_t data;            // the last byte that it sent
bool brief;             // a stretch in this low phase ends within BRIEF
bool sends;             // this bit is its own, so the controller must release SDA
bool refused;           // it has withheld an acknowledge, and leaves SDA high up to the next START
int[0,2] spared;        // it withholds no other for this many STOPs, so that a retry succeeds
bool tried[3];          // it has refused an address for writing, one for reading, and a data byte
int[0,6] transfers;     // the STOPs so far, up to 6
bool accepted;          // it has given an acknowledge

// It times the first period of SCL, so as to outlast the controller however slow that is.
int[0,11] falls;        // of SCL so far, up to 11
time_t period = tSCL;   // that period, rounded up by at most a quarter; at least tSCL
time_t hold;            // of a stretch that is not left to chance, or else 0

void start_or_stop() {
    level = sda;
    role = sda ? IDLE : ADDRESSED;
    bits = -1;
    sends = false;
    refused = false;
    if (sda &amp;&amp; spared &gt; 0) spared--;
    if (sda &amp;&amp; transfers &lt; 6) transfers++;
}

void take_bit() {
    if (bits == 8) {
        if (role == ADDRESSED) role = shift % 2 == 1 ? READ : WRITTEN;
        else if (role == READ &amp;&amp; level) role = IDLE;
    } else if (role != READ) {
        shift = 2 * (shift % 128) + (level ? 1 : 0);
    }
    bits = (bits + 1) % 9;
    if (role == ADDRESSED &amp;&amp; bits == 8 &amp;&amp; ADDRESS &gt;= 0 &amp;&amp; shift / 2 != ADDRESS) role = IDLE;
}

// Stretches for certain after the first bit, and before and after the first acknowledge bit.
void choose_stretch(int choice) {
    if (falls &lt; 11) falls++;
    hold = 0;
    if (STRETCH &gt;= REPLY &amp;&amp; (falls == 2 || falls == 9 || falls == 10)) hold = period + period / 2;
    if (hold &gt; 0 &amp;&amp; falls == 2) hold = hold &gt;? STRETCH;
    overtime[0] = (hold - STRETCH) &gt;? 0;
    brief = choice &gt; 0;
    target_scl = hold == 0 &amp;&amp; (choice &gt; 7 || falls == 1 || role == IDLE || STRETCH &lt; REPLY);
}

// Refuses each kind of byte at the first chance, and from the seventh transfer on at random.
void choose_refusal(int choice) {
    int kind = role == WRITTEN ? 2 : shift % 2;
    if (!NACK || spared &gt; 0 || (tried[kind] &amp;&amp; (transfers &lt; 6 || choice &gt; 0))) return;
    tried[kind] = true;
    refused = true;
    spared = 2;
}

void put_bit(int choice) {
    if (role == READ &amp;&amp; bits &lt; 8) {
        sends = !refused;   // or else the controller may be making a STOP
        target_sda = refused || choice % 2 == 1;
        shift = 2 * (shift % 128) + (target_sda ? 1 : 0);
        if (bits == 7) data = shift;
    } else {
        sends = bits == 8 &amp;&amp; (role == ADDRESSED || role == WRITTEN);
        if (sends) choose_refusal(choice);
        if (sends &amp;&amp; !refused) accepted = true;
        target_sda = !sends || refused;
    }
}
</declaration>
		<location id="id7" x="0" y="0">
			<name x="-55" y="-34">high</name>
			<label kind="invariant" x="17" y="17">falls != 1 || y &lt;= period</label>
		</location>
		<location id="id8" x="476" y="0">
			<name x="450" y="-55">holding</name>
			<label kind="invariant" x="442" y="-38">y &lt;= REPLY</label>
		</location>
		<location id="id9" x="476" y="204">
			<name x="501" y="187">stretching</name>
			<label kind="invariant" x="501" y="204">y &lt;= (target_scl ? REPLY :
brief ? BRIEF : STRETCH)</label>
		</location>
		<location id="id10" x="0" y="204">
			<name x="17" y="170">low</name>
			<label kind="invariant" x="-187" y="221">falls != 1 || y &lt;= period</label>
		</location>
		<location id="id11" x="816" y="0">
			<name x="841" y="-17">outlasting</name>
			<label kind="invariant" x="841" y="0">y &lt;= hold</label>
		</location>
		<init ref="id7"/>
		<transition>
			<source ref="id7"/>
			<target ref="id7"/>
			<label kind="guard" x="-76" y="-136">!TARGET &amp;&amp; scl &amp;&amp; sda != level</label>
			<label kind="synchronisation" x="-76" y="-119">now!</label>
			<label kind="assignment" x="-76" y="-102">start_or_stop()</label>
			<nail x="-34" y="-76"/>
			<nail x="34" y="-76"/>
		</transition>
		<transition>
			<source ref="id7"/>
			<target ref="id8"/>
			<label kind="select" x="110" y="-76">s : int[0,31]</label>
			<label kind="guard" x="110" y="-59">!TARGET &amp;&amp; !scl</label>
			<label kind="synchronisation" x="110" y="-42">now!</label>
			<label kind="assignment" x="110" y="-25">take_bit(), choose_stretch(s), y = 0</label>
		</transition>
		<transition>
			<source ref="id7"/>
			<target ref="id7"/>
			<label kind="guard" x="-272" y="-17">falls == 1 &amp;&amp; y == period</label>
			<label kind="assignment" x="-272" y="0">period += period / 4</label>
			<nail x="-85" y="-17"/>
			<nail x="-85" y="17"/>
		</transition>
		<transition>
			<source ref="id10"/>
			<target ref="id10"/>
			<label kind="guard" x="-272" y="170">falls == 1 &amp;&amp; y == period</label>
			<label kind="assignment" x="-272" y="187">period += period / 4</label>
			<nail x="-85" y="170"/>
			<nail x="-85" y="204"/>
		</transition>
		<transition>
			<source ref="id8"/>
			<target ref="id9"/>
			<label kind="select" x="484" y="68">b : int[0,3]</label>
			<label kind="guard" x="484" y="85">y == REPLY &amp;&amp; hold == 0</label>
			<label kind="assignment" x="484" y="102">put_bit(b)</label>
		</transition>
		<transition>
			<source ref="id8"/>
			<target ref="id11"/>
			<label kind="select" x="578" y="-60">b : int[0,3]</label>
			<label kind="guard" x="578" y="-43">y == REPLY &amp;&amp; hold &gt; 0</label>
			<label kind="assignment" x="578" y="-26">put_bit(b)</label>
		</transition>
		<transition>
			<source ref="id11"/>
			<target ref="id10"/>
			<label kind="guard" x="374" y="297">y == hold</label>
			<label kind="assignment" x="374" y="314">target_scl = true</label>
			<nail x="816" y="289"/>
			<nail x="0" y="289"/>
		</transition>
		<transition>
			<source ref="id9"/>
			<target ref="id10"/>
			<label kind="assignment" x="170" y="212">target_scl = true</label>
		</transition>
		<transition>
			<source ref="id10"/>
			<target ref="id7"/>
			<label kind="guard" x="8" y="76">scl</label>
			<label kind="synchronisation" x="8" y="93">now!</label>
			<label kind="assignment" x="8" y="110">level = sda</label>
		</transition>
	</template>
	<template>
		<name x="5" y="5">Controller</name>
		<declaration>// The other side of a target in the loop, as fast as the limits allow. In turn it writes to the target,
// reads from it, and does both with an address that differs in one bit. Each time has 1 ns to spare.
const int OWN = ADDRESS &lt; 0 ? 80 : ADDRESS;
const int BIT = 0, STOP = 1, RESTART = 2;
const int PAUSE = 20000;    // the most that it adds to tBUF

urgent broadcast chan now;
clock y;
time_t span;            // of this phase of SCL
time_t delay;           // from the fall of SCL to the change of SDA
time_t low_time;        // of SCL in this transfer
int[BIT,RESTART] pulse; // what this high phase of SCL is for
int[BIT,RESTART] next;  // and the next one
int[0,27] turn = 27;    // counts the transfers, through 4 kinds and 7 address bits
bool reads, foreign, addressed;
int[0,3] left;          // the bytes after this one
int[0,8] bits;
byte_t shift;

byte_t data;            // the last data byte that it wrote to the target
byte_t answer;          // the last that it read from the target
bool answered;          // it has read a byte with both levels
bool unanswered;        // the target has not acknowledged its address, or a byte
bool intruded;          // SDA has been low in a bit that was not the target's

void start(int length, int shape) {
    turn = (turn + 1) % 28;
    reads = turn % 2 == 1;
    foreign = turn % 4 &gt;= 2;
    // The address 0 would be a general call.
    shift = 2 * (foreign ? (OWN ^ (1 &lt;&lt; turn / 4)) &gt;? (OWN == 1 ? 2 : 1) : OWN) + (reads ? 1 : 0);
    addressed = false;
    left = length;
    pulse = BIT;
    next = BIT;
    low_time = shape == 0 ? tLOW : tLOW &gt;? (tSCL - tHIGH);
    target_sda = false;
    span = tHD_STA;
}

void fall(int late) {
    target_scl = false;
    delay = late == 0 ? tHD_DAT + 1 : (tVD_DAT &lt;? (low_time - tSU_DAT)) - 1;
    span = low_time;
}

// True from the last bit of a byte that it reads up to its acknowledge bit.
bool has_read() {
    return reads &amp;&amp; addressed &amp;&amp; bits == 8;
}

bool is_own_bit() {
    return (bits == 8) == (reads &amp;&amp; addressed);
}

void put_bit(int choice) {
    if (next != BIT) target_sda = next == RESTART;
    else if (!is_own_bit()) target_sda = true;
    else if (bits == 8) target_sda = left == 0;
    else target_sda = addressed ? choice == 1 : shift &gt;= 128;
}

void take_bit(int ending) {
    if (target_sda &amp;&amp; !sda &amp;&amp; (foreign || next != BIT || is_own_bit())) intruded = true;
    if (next != BIT) return;
    if (bits &lt; 8) {
        shift = 2 * (shift % 128) + (sda ? 1 : 0);
        if (bits == 7 &amp;&amp; addressed &amp;&amp; !foreign &amp;&amp; !reads) data = shift;
        if (bits == 7 &amp;&amp; addressed &amp;&amp; reads) answer = shift;
        answered = answered || (answer != 0 &amp;&amp; answer != 255);
    } else {
        if (sda &amp;&amp; !foreign &amp;&amp; !is_own_bit()) unanswered = true;
        // A write to the other address goes on, since the target must ignore its data too.
        if (left == 0 || (sda &amp;&amp; (reads || !foreign))) next = ending;
        else left--;
        addressed = true;
    }
    bits = (bits + 1) % 9;
}

void rise() {
    pulse = next;
    span = next == STOP ? tSU_STO : (next == RESTART ? tSU_STA : tHIGH);
    // After a repeated START, the next low phase may be the shortest.
    if (next == RESTART) span = span &gt;? (tSCL - tHD_STA - tLOW);
    if (next == BIT) span = span &gt;? (tSCL - low_time);
}
</declaration>
		<location id="id12" x="0" y="-170">
			<name x="-60" y="-179">reset</name>
			<label kind="invariant" x="25" y="-179">!TARGET || y &lt;= tRESET + PAUSE</label>
		</location>
		<location id="id13" x="0" y="0">
			<name x="-51" y="-17">free</name>
			<label kind="invariant" x="-144" y="0">y &lt;= tBUF + PAUSE</label>
		</location>
		<location id="id14" x="408" y="0">
			<name x="391" y="-55">high</name>
			<label kind="invariant" x="366" y="-38">y &lt;= span + 1</label>
		</location>
		<location id="id15" x="816" y="0">
			<name x="841" y="-17">holding</name>
			<label kind="invariant" x="841" y="0">y &lt;= delay</label>
		</location>
		<location id="id16" x="816" y="272">
			<name x="841" y="255">low</name>
			<label kind="invariant" x="841" y="272">y &lt;= span + 1</label>
		</location>
		<location id="id17" x="408" y="272">
			<name x="374" y="293">released</name>
		</location>
		<init ref="id12"/>
		<transition>
			<source ref="id12"/>
			<target ref="id13"/>
			<label kind="guard" x="8" y="-127">TARGET &amp;&amp; y == tRESET + PAUSE</label>
			<label kind="assignment" x="8" y="-110">y = 0</label>
		</transition>
		<transition>
			<source ref="id13"/>
			<target ref="id14"/>
			<label kind="select" x="85" y="-60">length : int[1,3], shape : int[0,1]</label>
			<label kind="guard" x="85" y="-43">y &gt; tBUF</label>
			<label kind="assignment" x="85" y="-26">start(length, shape), y = 0</label>
		</transition>
		<transition>
			<source ref="id14"/>
			<target ref="id14"/>
			<label kind="select" x="323" y="-187">length : int[1,3], shape : int[0,1]</label>
			<label kind="guard" x="323" y="-170">pulse == RESTART &amp;&amp; y &gt; span</label>
			<label kind="assignment" x="323" y="-153">start(length, shape), y = 0</label>
			<nail x="340" y="-127"/>
			<nail x="476" y="-127"/>
		</transition>
		<transition>
			<source ref="id14"/>
			<target ref="id15"/>
			<label kind="select" x="544" y="-60">late : int[0,1]</label>
			<label kind="guard" x="544" y="-43">pulse == BIT &amp;&amp; y &gt; span</label>
			<label kind="assignment" x="544" y="-26">fall(late), y = 0</label>
		</transition>
		<transition>
			<source ref="id15"/>
			<target ref="id16"/>
			<label kind="select" x="824" y="102">b : int[0,1]</label>
			<label kind="guard" x="824" y="119">y == delay</label>
			<label kind="assignment" x="824" y="136">put_bit(b)</label>
		</transition>
		<transition>
			<source ref="id16"/>
			<target ref="id17"/>
			<label kind="guard" x="552" y="280">y &gt; span</label>
			<label kind="assignment" x="552" y="297">target_scl = true</label>
		</transition>
		<transition>
			<source ref="id17"/>
			<target ref="id14"/>
			<label kind="select" x="416" y="119">ending : int[STOP,RESTART]</label>
			<label kind="guard" x="416" y="136">scl</label>
			<label kind="synchronisation" x="416" y="153">now!</label>
			<label kind="assignment" x="416" y="170">rise(), take_bit(ending), y = 0</label>
		</transition>
		<transition>
			<source ref="id14"/>
			<target ref="id13"/>
			<label kind="guard" x="85" y="110">pulse == STOP &amp;&amp; y &gt; span</label>
			<label kind="assignment" x="85" y="127">target_sda = true, y = 0</label>
			<nail x="340" y="102"/>
			<nail x="0" y="102"/>
		</transition>
	</template>
	<system>system Bus, Target, Controller;
</system>
	<queries>
		<query>
			<formula>E&lt;&gt; Bus.free</formula>
			<comment>A transfer comes to its STOP.</comment>
		</query>
	</queries>
</nta>
