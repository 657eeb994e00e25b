<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// The Zeno timelock of Jan Breuer's 2007 thesis, figure 1.
</declaration>
	<template>
		<name x="5" y="5">Loop</name>
		<declaration>// At x == 1 time cannot pass, and yet an edge can always fire.
clock x;
</declaration>
		<location id="id0" x="0" y="0">
			<name x="-68" y="-17">ping</name>
			<label kind="invariant" x="-68" y="0">x &lt;= 1</label>
		</location>
		<location id="id1" x="238" y="0">
			<name x="263" y="-17">pong</name>
			<label kind="invariant" x="263" y="0">x &lt;= 1</label>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="guard" x="97" y="-76">x == 1</label>
			<label kind="comments" x="17" y="-110">taemu: allow zero-time-loop (this example is about it)</label>
			<nail x="51" y="-51"/>
			<nail x="187" y="-51"/>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id0"/>
			<label kind="guard" x="97" y="59">x == 1</label>
			<nail x="187" y="51"/>
			<nail x="51" y="51"/>
		</transition>
	</template>
	<system>system Loop;
</system>
</nta>
