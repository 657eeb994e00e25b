<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// A UART. One time unit is UNIT ns.

const int[1,100000] UNIT = 1;   // a longer one suits a board; it narrows the tolerance by less than itself
const int[50,100000000] BAUD = 9600;
const int[5,9] DATA_BITS = 8;
const int[0,2] PARITY = 0;      // 0 is none, 1 odd and 2 even
const int[1,2] STOP_BITS = 1;
const int[0,5] TOLERANCE = 2;   // of the bit time, in percent

const bool CHECK_TX = true;     // the process Tx specifies tx
const bool CHECK_RX = false;    // the process Rx specifies rx, in a recording
const bool SEND_RX = false;     // the process Rx sends random frames to the device
const int RX_DELAY = 1000000 / UNIT;    // from this long after tRESET on

// A recording's sample period, by which an edge may be off: at most a quarter of a bit.
const int[0,250000000 / BAUD / UNIT] tSAMPLE = 0;
const int tRESET = 0;           // the lines are ignored for this long, and must then be high

const int tBIT_min = (10000000 * (100 - TOLERANCE) / BAUD + UNIT - 1) / UNIT;
const int[tBIT_min,2147483647] tBIT_max = (10000000 * (100 + TOLERANCE) / BAUD + 1) / UNIT;
const int tSTOP = STOP_BITS * tBIT_min - tSAMPLE;   // from a stop bit to the next start bit
// No edge shows where a stop bit begins after a high bit. So this is for each bit of that run.
const int tSTOP_avg = tBIT_min;
const int tIDLE = 0;            // the longest pause; 0 is no limit

// The time that the device has for a frame that Rx sends, from that frame's stop bit.
const int FRAME = (1 + DATA_BITS + (PARITY == 0 ? 0 : 1) + STOP_BITS) * tBIT_max;
const int BUFFERED = FRAME &lt; 30000 / UNIT ? 100 * FRAME : 3000000 / UNIT;
const int tECHO = BUFFERED + 2 * FRAME;     // to the stop bit of its echo
const int tREAD = FRAME;                    // to the rise of rx_valid

// Rx remembers more frames than it can send in that time.
const int DEPTH = (tECHO &gt; tREAD ? tECHO : tREAD) / ((DATA_BITS + 2) * (tBIT_min - tSAMPLE)) + 2;

typedef int[0,(1 &lt;&lt; DATA_BITS) - 1] data_t;
typedef int[0,2147483647] count_t;

bool tx = true, rx = true;

// A line has begun a frame: 0 is a checked one, and 1 a sent one. Since Tx reads begun[1], a sending Rx
// is never an observer, even if rx has no port.
bool begun[2];

// What a receiver with a parallel output has read. Only Reader and queries look at these.
bool rx_valid;
data_t rx_data;
</declaration>
	<template>
		<name x="5" y="5">Line</name>
		<parameter>bool &amp;line, const bool checked, const bool sent</parameter>
		<declaration>// The frames on one line. A run of n equal bits lasts n bit times.
const int STOP = 1 + DATA_BITS + (PARITY == 0 ? 0 : 1);
const int EXTRA = tSTOP - STOP_BITS * tBIT_min;     // what tSTOP asks beyond its bit times

clock x;            // since the last edge
clock pause;        // since the stop bit began
int[0,STOP] k;      // the bit that is on the line; the start bit is 0
int[1,STOP] n = 1;  // the bits since the last edge
data_t shift;
bool odd;           // the data and parity bits so far have an odd number of ones

data_t data;        // of the last frame
count_t count;      // of the frames so far

// The last frames that it sent. Frame i, counted from 0, is at i % KEPT.
const int KEPT = sent ? DEPTH : 1;
data_t history[KEPT];
clock age[KEPT];

void start() {
    begun[sent ? 1 : 0] = true;
    k = 0;
    n = 1;
    shift = 0;
    odd = false;
}

// A wrong parity bit is never sent. It is read, so that wrong_parity can name it.
bool may_follow(bool level) {
    if (k + 1 == STOP) return level;
    if (k == DATA_BITS &amp;&amp; !checked) return level == (PARITY == 1 ? !odd : odd);
    return true;
}

void take_bit() {
    if (k &lt; DATA_BITS &amp;&amp; line) shift |= 1 &lt;&lt; k;
    k++;
    if (k &lt; STOP &amp;&amp; line) odd = !odd;
}

bool parity_fits() {
    return PARITY == 0 || odd == (PARITY == 1);
}

void finish() {
    data = shift;
    history[count % KEPT] = shift;
    age[count % KEPT] = 0;
    count++;
    k = 0;
}

// Whether frame i had this value. False if its data are still to come, or too old to be remembered.
bool had(count_t i, data_t value) {
    if (i == count) return k &gt;= DATA_BITS &amp;&amp; shift == value;
    return i &lt; count &amp;&amp; count - i &lt;= KEPT &amp;&amp; history[i % KEPT] == value;
}
</declaration>
		<location id="id0" x="0" y="0">
			<name x="-60" y="-9">reset</name>
			<label kind="invariant" x="-102" y="8">x &lt;= tRESET</label>
		</location>
		<location id="id1" x="0" y="170">
			<name x="-51" y="161">idle</name>
			<label kind="invariant" x="-102" y="192">!checked ||
tIDLE == 0 || x &lt;= tIDLE</label>
		</location>
		<location id="id2" x="340" y="170">
			<name x="302" y="140">bit</name>
			<committed/>
		</location>
		<location id="id3" x="782" y="0">
			<name x="807" y="-17">same</name>
			<label kind="invariant" x="807" y="0">x &lt;= n * tBIT_min</label>
		</location>
		<location id="id4" x="782" y="340">
			<name x="807" y="323">differs</name>
			<label kind="invariant" x="807" y="340">x &lt;= n * tBIT_max + tSAMPLE</label>
		</location>
		<location id="id5" x="340" y="408">
			<name x="365" y="399">done</name>
			<committed/>
		</location>
		<location id="id6" x="0" y="408">
			<name x="-51" y="399">stop</name>
			<label kind="invariant" x="-102" y="430">!checked ||
tIDLE == 0 || pause &lt;= tIDLE</label>
		</location>
		<location id="id9" x="340" y="544">
			<name x="365" y="535">wrong_parity</name>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id0"/>
			<label kind="guard" x="-42" y="-110">checked</label>
			<label kind="assignment" x="-42" y="-93">line = !line</label>
			<nail x="-34" y="-68"/>
			<nail x="34" y="-68"/>
		</transition>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="guard" x="8" y="60">x == tRESET &amp;&amp; line &amp;&amp; !begun[1]</label>
			<label kind="assignment" x="8" y="77">x = 0</label>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="guard" x="68" y="111">checked ||
(sent &amp;&amp; x &gt;= RX_DELAY)</label>
			<label kind="assignment" x="68" y="145">line = false, x = 0, start()</label>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id3"/>
			<label kind="guard" x="544" y="128">k &lt; STOP &amp;&amp; may_follow(line)</label>
			<nail x="782" y="153"/>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id2"/>
			<label kind="guard" x="476" y="-42">x == n * tBIT_min</label>
			<label kind="assignment" x="476" y="-25">n++, take_bit()</label>
			<nail x="340" y="0"/>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id4"/>
			<label kind="guard" x="544" y="196">k &lt; STOP &amp;&amp; may_follow(!line)</label>
			<nail x="782" y="187"/>
		</transition>
		<transition>
			<source ref="id4"/>
			<target ref="id2"/>
			<label kind="guard" x="476" y="348">x &gt;= n * tBIT_min - tSAMPLE</label>
			<label kind="assignment" x="476" y="365">line = !line, x = 0, n = 1, take_bit()</label>
			<nail x="459" y="340"/>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id5"/>
			<label kind="guard" x="348" y="348">k == STOP</label>
			<label kind="assignment" x="348" y="365">finish()</label>
		</transition>
		<transition>
			<source ref="id5"/>
			<target ref="id6"/>
			<label kind="guard" x="153" y="416">parity_fits()</label>
			<label kind="assignment" x="153" y="433">pause = 0</label>
		</transition>
		<transition>
			<source ref="id5"/>
			<target ref="id9"/>
			<label kind="guard" x="348" y="476">!parity_fits()</label>
		</transition>
		<transition>
			<source ref="id6"/>
			<target ref="id2"/>
			<label kind="guard" x="-34" y="263">(n &gt; 1 || x &gt;= tSTOP) &amp;&amp;
(n == 1 || x &gt;= (n - 1 + STOP_BITS) * tSTOP_avg + EXTRA)</label>
			<label kind="assignment" x="-34" y="297">line = false, x = 0, start()</label>
			<nail x="0" y="331"/>
			<nail x="306" y="331"/>
		</transition>
	</template>
	<template>
		<name x="5" y="5">Reader</name>
		<declaration>// Counts the frames that a receiver with a parallel output has shown.
count_t count;
</declaration>
		<location id="id7" x="0" y="0">
			<name x="-47" y="-9">low</name>
		</location>
		<location id="id8" x="272" y="0">
			<name x="297" y="-9">high</name>
		</location>
		<init ref="id7"/>
		<transition>
			<source ref="id7"/>
			<target ref="id8"/>
			<label kind="guard" x="110" y="-93">rx_valid</label>
			<label kind="assignment" x="110" y="-76">count++</label>
			<nail x="51" y="-51"/>
			<nail x="221" y="-51"/>
		</transition>
		<transition>
			<source ref="id8"/>
			<target ref="id7"/>
			<label kind="guard" x="110" y="59">!rx_valid</label>
			<nail x="221" y="51"/>
			<nail x="51" y="51"/>
		</transition>
	</template>
	<system>Tx = Line(tx, CHECK_TX, false);
Rx = Line(rx, CHECK_RX, SEND_RX);
system Tx, Rx, Reader;
</system>
	<queries>
		<query>
			<formula>E&lt;&gt; Tx.stop</formula>
			<comment>The device sends a whole frame.</comment>
		</query>
		<query>
			<formula>A[] !Tx.wrong_parity &amp;&amp; !Rx.wrong_parity</formula>
			<comment>Each parity bit is right.</comment>
		</query>
	</queries>
</nta>
