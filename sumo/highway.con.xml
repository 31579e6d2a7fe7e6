<?xml version="1.0" encoding="UTF-8"?>
<!-- Both exit lanes leave from the right lane, so that no streams cross. -->
<connections>
    <connection from="approach" to="onward" fromLane="0" toLane="0"/>
    <connection from="approach" to="onward" fromLane="1" toLane="1"/>
    <connection from="approach" to="onward" fromLane="2" toLane="2"/>
    <connection from="approach" to="onward" fromLane="3" toLane="3"/>
    <connection from="approach" to="exit" fromLane="0" toLane="0"/>
    <connection from="approach" to="exit" fromLane="0" toLane="1"/>
</connections>
