<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// The rocket of Jan Breuer's 2007 thesis: a button launches it after a countdown.
chan launch;
clock clk;
</declaration>
	<template>
		<name x="5" y="5">Button</name>
		<declaration></declaration>
		<location id="id0" x="0" y="0">
			<name x="-13" y="-38">Idle</name>
		</location>
		<location id="id1" x="204" y="0">
			<name x="166" y="-38">Countdown</name>
		</location>
		<location id="id2" x="425" y="0">
			<name x="398" y="-38">Pressed</name>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="assignment" x="76" y="8">clk = 0</label>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="guard" x="289" y="-42">clk &gt; 5</label>
			<label kind="synchronisation" x="289" y="-25">launch!</label>
		</transition>
	</template>
	<template>
		<name x="5" y="5">RocketPlane</name>
		<declaration>// The loop on Fly keeps the model free of deadlock. It changes nothing, so the tester never fires it.
</declaration>
		<location id="id3" x="0" y="0">
			<name x="-26" y="-38">Waiting</name>
		</location>
		<location id="id4" x="204" y="0">
			<name x="193" y="-38">Fly</name>
		</location>
		<init ref="id3"/>
		<transition>
			<source ref="id3"/>
			<target ref="id4"/>
			<label kind="synchronisation" x="76" y="-25">launch?</label>
		</transition>
		<transition>
			<source ref="id4"/>
			<target ref="id4"/>
			<nail x="289" y="-34"/>
			<nail x="289" y="34"/>
		</transition>
	</template>
	<system>system Button, RocketPlane;
</system>
	<queries>
		<query>
			<formula>E&lt;&gt; RocketPlane.Fly</formula>
			<comment>The rocket can fly.</comment>
		</query>
		<query>
			<formula>A[] RocketPlane.Fly imply clk &gt; 5</formula>
			<comment>It never flies before the countdown is over.</comment>
		</query>
		<query>
			<formula>A[] not deadlock</formula>
			<comment></comment>
		</query>
	</queries>
</nta>
