<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// An SPI bus, as its controller and its peripheral must drive it. One time unit is 1 ns.

const bool PERIPHERAL = false;  // the device is the peripheral: Reply specifies it, and Controller tries it
const int[0,3] MODE = 0;
const int[1,30] WORD_BITS = 8;  // each selection has whole words
const bool LSB_FIRST = false;
const bool SHARED_BUS = false;  // sck may move while cs_n is high
const bool CHECK_MISO = false;  // the process Data specifies miso too, in a recording
const int tRESET = 0;           // the lines are ignored for this long, and must then be idle

// These times are an example. Take them from the datasheet of your peripheral.
const int fSCK = 1000;          // in kHz
const int tSCK = 1000000 / fSCK;
const int tCH = 400;            // sck high
const int tCL = 400;            // sck low
const int tCSS = 250;           // from the fall of cs_n to the first edge of sck
const int tCSH = 250;           // from the last edge of sck to the rise of cs_n
const int tCSD = 500;           // cs_n high
const int tSU = 50;             // mosi before the sampling edge
const int tHD = 50;             // mosi after it
// Between a sampling edge and the next shifting edge, a change of mosi is the mark of the wrong CPHA.
const int tSKEW = tSU;          // with CPHA 0, it may come less than this before the shifting edge
const int tHD_CPHA = tSCK / 4;  // with CPHA 1, it may come this long after the sampling edge
const int tSU_MISO = 50;
const int tHD_MISO = 50;
const int tTIMEOUT = 1000000;   // the longest time with no edge while cs_n is low
const int tIDLE = 0;            // the longest time with cs_n high; 0 is no limit
const int tV = 100;             // from a shifting edge to the peripheral's output
const int tHD_WORD = tSCK;      // within a word, a peripheral holds a bit this long, or up to the shifting edge

const bool CPOL = MODE &gt;= 2;
const int[0,1] CPHA = MODE % 2;
typedef int[0,(1 &lt;&lt; WORD_BITS) - 1] word_t;

bool sck = CPOL, cs_n = true, mosi, miso;
bool reply;                     // what Peripheral puts on the device's input

// The lines of a device that is the peripheral.
bool dut_sck = CPOL, dut_cs_n = true, dut_mosi, dut_miso;

// What a device with a parallel output has read. Only queries look at these.
bool rx_valid;
word_t rx_data;

chan edge[2];                   // of sck: 0 is leading, and 1 trailing
int[0,WORD_BITS - 1] bits;      // sampled of this word

word_t shifted(word_t word, bool bit) {
    if (LSB_FIRST) return (word &gt;&gt; 1) | (bit ? 1 &lt;&lt; (WORD_BITS - 1) : 0);
    return 2 * (word % (1 &lt;&lt; (WORD_BITS - 1))) + (bit ? 1 : 0);
}

// True while the next edge of sck is a sampling edge.
bool shifts(bool select_n, bool level) {
    return !select_n &amp;&amp; level == (CPHA == 0 ? CPOL : !CPOL);
}

// A line that is stuck gives no such word.
bool has_both_levels(word_t word) {
    return word != 0 &amp;&amp; word != (1 &lt;&lt; WORD_BITS) - 1;
}
</declaration>
	<template>
		<name x="5" y="5">Clock</name>
		<declaration>// sck and cs_n.
clock x;        // since the last edge
clock period;   // since the last leading edge
bool done;      // a selection has ended
</declaration>
		<location id="id0" x="0" y="0">
			<name x="-60" y="-9">reset</name>
			<label kind="invariant" x="-187" y="8">PERIPHERAL || x &lt;= tRESET</label>
		</location>
		<location id="id1" x="0" y="187">
			<name x="14" y="153">deselected</name>
			<label kind="invariant" x="14" y="209">tIDLE == 0 || x &lt;= tIDLE</label>
		</location>
		<location id="id2" x="374" y="187">
			<name x="344" y="207">selected</name>
			<label kind="invariant" x="327" y="224">x &lt;= tTIMEOUT</label>
		</location>
		<location id="id3" x="748" y="187">
			<name x="727" y="132">active</name>
			<label kind="invariant" x="701" y="149">x &lt;= tTIMEOUT</label>
		</location>
		<location id="id4" x="748" y="442">
			<name x="722" y="462">resting</name>
			<label kind="invariant" x="701" y="479">x &lt;= tTIMEOUT</label>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id0"/>
			<label kind="guard" x="-110" y="-110">!PERIPHERAL</label>
			<label kind="assignment" x="-110" y="-93">sck = !sck</label>
			<nail x="-85" y="-68"/>
			<nail x="-25" y="-68"/>
		</transition>
		<transition>
			<source ref="id0"/>
			<target ref="id0"/>
			<label kind="guard" x="17" y="-110">!PERIPHERAL</label>
			<label kind="assignment" x="17" y="-93">cs_n = !cs_n</label>
			<nail x="25" y="-68"/>
			<nail x="85" y="-68"/>
		</transition>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="guard" x="8" y="51">!PERIPHERAL &amp;&amp; x == tRESET &amp;&amp; cs_n &amp;&amp;
(SHARED_BUS || sck == CPOL)</label>
			<label kind="assignment" x="8" y="85">x = 0</label>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id1"/>
			<label kind="guard" x="-178" y="170">SHARED_BUS</label>
			<label kind="assignment" x="-178" y="187">sck = !sck</label>
			<nail x="-76" y="161"/>
			<nail x="-76" y="212"/>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="guard" x="153" y="128">sck == CPOL &amp;&amp;
(!done || x &gt;= tCSD)</label>
			<label kind="assignment" x="153" y="162">cs_n = false, x = 0</label>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id3"/>
			<label kind="guard" x="442" y="128">x &gt;= tCSS</label>
			<label kind="synchronisation" x="442" y="145">edge[0]!</label>
			<label kind="assignment" x="442" y="162">sck = !CPOL, x = 0, period = 0</label>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id4"/>
			<label kind="guard" x="833" y="280">(CPOL || x &gt;= tCH) &amp;&amp;
(!CPOL || x &gt;= tCL)</label>
			<label kind="synchronisation" x="833" y="314">edge[1]!</label>
			<label kind="assignment" x="833" y="331">sck = CPOL, x = 0</label>
			<nail x="824" y="314"/>
		</transition>
		<transition>
			<source ref="id4"/>
			<target ref="id3"/>
			<label kind="guard" x="442" y="272">(CPOL || x &gt;= tCL) &amp;&amp;
(!CPOL || x &gt;= tCH) &amp;&amp;
period &gt;= tSCK</label>
			<label kind="synchronisation" x="442" y="323">edge[0]!</label>
			<label kind="assignment" x="442" y="340">sck = !CPOL, x = 0, period = 0</label>
			<nail x="672" y="314"/>
		</transition>
		<transition>
			<source ref="id4"/>
			<target ref="id1"/>
			<label kind="guard" x="204" y="450">x &gt;= tCSH &amp;&amp; bits == 0</label>
			<label kind="assignment" x="204" y="467">cs_n = true, x = 0, done = true</label>
			<nail x="0" y="442"/>
		</transition>
	</template>
	<template>
		<name x="5" y="5">Data</name>
		<declaration>// mosi and miso, which must be stable around each sampling edge.
clock mosi_age, miso_age;
clock hold;     // since the last sampling edge
bool sampled;
bool moved;     // mosi has changed since the last sampling edge
word_t mosi_shift, miso_shift;
word_t mosi_word, miso_word;    // the last whole ones

void sample() {
    sampled = true;
    moved = false;
    mosi_shift = shifted(mosi_shift, mosi);
    miso_shift = shifted(miso_shift, miso);
    bits = (bits + 1) % WORD_BITS;
    if (bits == 0) {
        mosi_word = mosi_shift;
        miso_word = miso_shift;
    }
}
</declaration>
		<location id="id5" x="0" y="0">
			<name x="25" y="-38">lines</name>
		</location>
		<init ref="id5"/>
		<transition>
			<source ref="id5"/>
			<target ref="id5"/>
			<label kind="guard" x="-340" y="-34">!PERIPHERAL &amp;&amp;
(!sampled || hold &gt;= tHD)</label>
			<label kind="assignment" x="-340" y="0">mosi = !mosi, mosi_age = 0,
moved = true</label>
			<nail x="-136" y="-25"/>
			<nail x="-136" y="25"/>
		</transition>
		<transition>
			<source ref="id5"/>
			<target ref="id5"/>
			<label kind="guard" x="153" y="-25">CHECK_MISO &amp;&amp;
(!sampled || hold &gt;= tHD_MISO)</label>
			<label kind="assignment" x="153" y="9">miso = !miso, miso_age = 0</label>
			<nail x="136" y="-25"/>
			<nail x="136" y="25"/>
		</transition>
		<transition>
			<source ref="id5"/>
			<target ref="id5"/>
			<label kind="guard" x="-102" y="-178">mosi_age &gt;= tSU &amp;&amp;
(!CHECK_MISO || miso_age &gt;= tSU_MISO)</label>
			<label kind="synchronisation" x="-102" y="-144">edge[CPHA]?</label>
			<label kind="assignment" x="-102" y="-127">sample(), hold = 0</label>
			<nail x="-25" y="-102"/>
			<nail x="25" y="-102"/>
		</transition>
		<transition>
			<source ref="id5"/>
			<target ref="id5"/>
			<label kind="guard" x="-204" y="110">(CPHA == 1 || !moved || mosi_age &lt; tSKEW) &amp;&amp;
(CPHA == 0 || !moved || bits == 0 || hold - mosi_age &gt;= tHD_CPHA)</label>
			<label kind="synchronisation" x="-51" y="144">edge[1 - CPHA]?</label>
			<nail x="-25" y="102"/>
			<nail x="25" y="102"/>
		</transition>
	</template>
	<template>
		<name x="5" y="5">Peripheral</name>
		<declaration>// The other side of a controller in the loop. It replies with random words.
urgent broadcast chan now;
clock y;
int[0,WORD_BITS - 1] count;
word_t shift;
word_t word;    // the last whole one

void put_bit(bool bit) {
    reply = bit;
    shift = shifted(shift, bit);
    if (count == WORD_BITS - 1) word = shift;
}

void count_bit() {
    count = cs_n ? 0 : (count + 1) % WORD_BITS;
}
</declaration>
		<location id="id6" x="0" y="0">
			<name x="-25" y="-38">waiting</name>
		</location>
		<location id="id7" x="272" y="0">
			<name x="242" y="-55">delaying</name>
			<label kind="invariant" x="247" y="-38">y &lt;= tV</label>
		</location>
		<location id="id8" x="544" y="0">
			<name x="527" y="-38">valid</name>
		</location>
		<init ref="id6"/>
		<transition>
			<source ref="id6"/>
			<target ref="id7"/>
			<label kind="guard" x="68" y="-60">shifts(cs_n, sck)</label>
			<label kind="synchronisation" x="102" y="-43">now!</label>
			<label kind="assignment" x="102" y="-26">y = 0</label>
		</transition>
		<transition>
			<source ref="id7"/>
			<target ref="id8"/>
			<label kind="select" x="365" y="-60">b : int[0,1]</label>
			<label kind="guard" x="365" y="-43">y == tV</label>
			<label kind="assignment" x="365" y="-26">put_bit(b == 1)</label>
		</transition>
		<transition>
			<source ref="id8"/>
			<target ref="id6"/>
			<label kind="guard" x="230" y="93">!shifts(cs_n, sck)</label>
			<label kind="synchronisation" x="230" y="110">now!</label>
			<label kind="assignment" x="230" y="127">count_bit()</label>
			<nail x="544" y="85"/>
			<nail x="0" y="85"/>
		</transition>
	</template>
	<template>
		<name x="5" y="5">Reply</name>
		<declaration>// miso, as a device that is the peripheral must drive it.
clock x;        // since the last shifting or sampling edge
int[0,WORD_BITS - 1] count;     // of the bits sampled of this word

bool shifting() {
    return shifts(dut_cs_n, dut_sck);
}
</declaration>
		<location id="id9" x="0" y="0">
			<name x="-51" y="-9">free</name>
			<label kind="invariant" x="-93" y="17">!shifting()</label>
		</location>
		<location id="id10" x="408" y="0">
			<name x="433" y="-17">setup</name>
			<label kind="invariant" x="433" y="0">shifting()</label>
		</location>
		<location id="id11" x="408" y="238">
			<name x="433" y="221">hold</name>
			<label kind="invariant" x="433" y="238">!dut_cs_n &amp;&amp; !shifting()</label>
		</location>
		<init ref="id9"/>
		<transition>
			<source ref="id9"/>
			<target ref="id9"/>
			<label kind="guard" x="-76" y="-110">PERIPHERAL</label>
			<label kind="assignment" x="-76" y="-93">dut_miso = !dut_miso</label>
			<nail x="-34" y="-68"/>
			<nail x="34" y="-68"/>
		</transition>
		<transition>
			<source ref="id9"/>
			<target ref="id10"/>
			<label kind="guard" x="153" y="-42">shifting()</label>
			<label kind="assignment" x="153" y="-25">x = 0</label>
		</transition>
		<transition>
			<source ref="id10"/>
			<target ref="id10"/>
			<label kind="guard" x="340" y="-110">x &lt;= tV</label>
			<label kind="assignment" x="340" y="-93">dut_miso = !dut_miso</label>
			<nail x="374" y="-68"/>
			<nail x="442" y="-68"/>
		</transition>
		<transition>
			<source ref="id10"/>
			<target ref="id11"/>
			<label kind="guard" x="450" y="93">!shifting()</label>
			<label kind="assignment" x="450" y="110">x = 0, count = (count + 1) % WORD_BITS</label>
			<nail x="442" y="119"/>
		</transition>
		<transition>
			<source ref="id11"/>
			<target ref="id10"/>
			<label kind="guard" x="297" y="93">shifting()</label>
			<label kind="assignment" x="297" y="110">x = 0</label>
			<nail x="374" y="119"/>
		</transition>
		<transition>
			<source ref="id11"/>
			<target ref="id11"/>
			<label kind="guard" x="297" y="314">x &gt;= tHD_MISO &amp;&amp;
(count == 0 || x &gt;= tHD_WORD)</label>
			<label kind="assignment" x="297" y="348">dut_miso = !dut_miso</label>
			<nail x="374" y="306"/>
			<nail x="442" y="306"/>
		</transition>
		<transition>
			<source ref="id11"/>
			<target ref="id9"/>
			<label kind="guard" x="136" y="246">dut_cs_n</label>
			<label kind="assignment" x="136" y="263">count = 0</label>
			<nail x="0" y="238"/>
		</transition>
	</template>
	<template>
		<name x="5" y="5">Controller</name>
		<declaration>// The other side of a peripheral in the loop. It sends random words as fast as the limits allow.
// mosi has its bit only from tSU before the sampling edge to tHD after it.
const int VALID = (tV + tSU_MISO) &gt;? tSU;           // the least time up to a sampling edge
const int SETUP = (CPOL == (CPHA == 1) ? tCL : tCH) &gt;? VALID;
const int HOLD = (CPOL == (CPHA == 1) ? tCH : tCL) &gt;? tHD &gt;? tHD_MISO;
const int SLACK = (tSCK - SETUP - HOLD) &gt;? 0;       // one half of a period gets this
const int LEAD = CPHA == 0 ? tCSS &gt;? VALID : tCSS;
const int PAUSE = 20000;                            // the most that it adds to tCSD

clock y;
int[0,2147483647] span;         // from the last edge to the next
int[0,1] longer;                // the half that gets SLACK
int[0,3 * WORD_BITS] left;      // bits of this selection
word_t sent, got;               // the bits so far
word_t word, previous;          // the last two whole words that it sent
word_t answer;                  // what came back during `word`
int[0,2] words;                 // how many it has sent, up to 2

void begin(int length, int half) {
    dut_cs_n = false;
    left = length * WORD_BITS;
    longer = half;
    span = LEAD;
}

void shift() {
    dut_sck = !dut_sck;
    span = left == 0 ? tCSH : SETUP + (1 - longer) * SLACK;
}

void sample() {
    dut_sck = !dut_sck;
    sent = shifted(sent, dut_mosi);
    got = shifted(got, dut_miso);
    left--;
    span = CPHA == 1 &amp;&amp; left == 0 ? tCSH &gt;? tHD &gt;? tHD_MISO : HOLD + longer * SLACK;
    if (left % WORD_BITS == 0) {
        previous = word;
        word = sent;
        answer = got;
        if (words &lt; 2) words++;
    }
}

// What comes once `span` has passed. With CPHA 0, the fall of cs_n stands for the first shifting edge.
bool samples_next() {
    return left &gt; 0 &amp;&amp; shifts(dut_cs_n, dut_sck);
}

bool ends_next() {
    return left == 0 &amp;&amp; dut_sck == CPOL;
}
</declaration>
		<location id="id12" x="0" y="-170">
			<name x="-60" y="-179">reset</name>
			<label kind="invariant" x="25" y="-179">!PERIPHERAL || y &lt;= tRESET + PAUSE</label>
		</location>
		<location id="id13" x="0" y="0">
			<name x="-93" y="-17">deselected</name>
			<label kind="invariant" x="-144" y="0">y &lt;= tCSD + PAUSE</label>
		</location>
		<location id="id14" x="476" y="0">
			<name x="501" y="-51">waiting</name>
			<label kind="invariant" x="501" y="-34">y &lt;= span - (samples_next() ? tSU : 0)</label>
		</location>
		<location id="id15" x="884" y="0">
			<name x="909" y="-17">valid</name>
			<label kind="invariant" x="909" y="0">y &lt;= span</label>
		</location>
		<location id="id16" x="884" y="204">
			<name x="909" y="187">sampled</name>
			<label kind="invariant" x="909" y="204">y &lt;= tHD</label>
		</location>
		<init ref="id12"/>
		<transition>
			<source ref="id12"/>
			<target ref="id13"/>
			<label kind="guard" x="8" y="-127">PERIPHERAL &amp;&amp; y == tRESET + PAUSE</label>
			<label kind="assignment" x="8" y="-110">y = 0</label>
		</transition>
		<transition>
			<source ref="id13"/>
			<target ref="id14"/>
			<label kind="select" x="136" y="-60">length : int[1,3], half : int[0,1]</label>
			<label kind="guard" x="136" y="-43">y &gt;= tCSD</label>
			<label kind="assignment" x="136" y="-26">begin(length, half), y = 0</label>
		</transition>
		<transition>
			<source ref="id14"/>
			<target ref="id14"/>
			<label kind="guard" x="340" y="-161">!samples_next() &amp;&amp; !ends_next() &amp;&amp; y == span</label>
			<label kind="assignment" x="340" y="-144">shift(), y = 0</label>
			<nail x="442" y="-119"/>
			<nail x="493" y="-119"/>
		</transition>
		<transition>
			<source ref="id14"/>
			<target ref="id15"/>
			<label kind="select" x="595" y="8">b : int[0,1]</label>
			<label kind="guard" x="595" y="25">samples_next() &amp;&amp; y == span - tSU</label>
			<label kind="assignment" x="595" y="42">dut_mosi = b == 1</label>
		</transition>
		<transition>
			<source ref="id15"/>
			<target ref="id16"/>
			<label kind="guard" x="892" y="85">y == span</label>
			<label kind="assignment" x="892" y="102">sample(), y = 0</label>
		</transition>
		<transition>
			<source ref="id16"/>
			<target ref="id14"/>
			<label kind="guard" x="612" y="212">y == tHD</label>
			<label kind="assignment" x="612" y="229">dut_mosi = !dut_mosi</label>
			<nail x="476" y="204"/>
		</transition>
		<transition>
			<source ref="id14"/>
			<target ref="id13"/>
			<label kind="guard" x="136" y="110">ends_next() &amp;&amp; y == span</label>
			<label kind="assignment" x="136" y="127">dut_cs_n = true, y = 0</label>
			<nail x="408" y="102"/>
			<nail x="0" y="102"/>
		</transition>
	</template>
	<system>system Clock, Data, Peripheral, Reply, Controller;
</system>
	<queries>
		<query>
			<formula>E&lt;&gt; Clock.done</formula>
			<comment>The device makes a whole transfer.</comment>
		</query>
		<query>
			<formula>E&lt;&gt; has_both_levels(Data.mosi_word)</formula>
			<comment>mosi is not stuck.</comment>
		</query>
	</queries>
</nta>
