<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// The remote control and television of Jan Breuer's 2007 thesis, section 3.2.

// Broadcast, because the remote control does not wait for an answer.
broadcast chan IR;
</declaration>
	<template>
		<name x="5" y="5">Remote</name>
		<declaration>// Its button may be pressed at any time.
</declaration>
		<location id="id0" x="0" y="0">
			<name x="-19" y="21">ready</name>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id0"/>
			<label kind="synchronisation" x="-10" y="-110">IR!</label>
			<nail x="-42" y="-85"/>
			<nail x="42" y="-85"/>
		</transition>
	</template>
	<template>
		<name x="5" y="5">Television</name>
		<declaration>// Each signal switches it on or off.
</declaration>
		<location id="id1" x="0" y="0">
			<name x="-55" y="-8">OFF</name>
		</location>
		<location id="id2" x="238" y="0">
			<name x="263" y="-8">ON</name>
		</location>
		<init ref="id1"/>
		<transition>
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="synchronisation" x="108" y="-76">IR?</label>
			<nail x="51" y="-51"/>
			<nail x="187" y="-51"/>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id1"/>
			<label kind="synchronisation" x="108" y="59">IR?</label>
			<nail x="187" y="51"/>
			<nail x="51" y="51"/>
		</transition>
	</template>
	<system>system Remote, Television;
</system>
	<queries>
		<query>
			<formula>E&lt;&gt; Television.ON</formula>
			<comment>The television can be switched on.</comment>
		</query>
		<query>
			<formula>A[] not deadlock</formula>
			<comment>The remote control is never blocked.</comment>
		</query>
	</queries>
</nta>
