<?xml version="1.0" encoding="UTF-8"?>
<!-- Trucks keep to the right lane, which cars must cross to reach an exit. -->
<edges>
    <edge id="first" from="start" to="fork1" numLanes="2" width="4" speed="30"/>
    <edge id="second" from="fork1" to="fork2" numLanes="2" width="4" speed="30"/>
    <edge id="third" from="fork2" to="end" numLanes="2" width="4" speed="30"/>
    <edge id="exit1" from="fork1" to="off1" numLanes="1" width="4" speed="30"/>
    <edge id="exit2" from="fork2" to="off2" numLanes="1" width="4" speed="30"/>
</edges>
