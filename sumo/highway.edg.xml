<?xml version="1.0" encoding="UTF-8"?>
<!-- The limit of 30 m/s is only the unit of each vehicle's speedFactor. -->
<edges>
    <edge id="approach" from="start" to="fork" numLanes="4" width="4" speed="30"/>
    <edge id="onward" from="fork" to="end" numLanes="4" width="4" speed="30"/>
    <edge id="exit" from="fork" to="off" numLanes="2" width="4" speed="30"
          shape="1500,-8 1550,-11 1600,-17 1650,-25 1700,-35 1750,-47 1800,-60"/>
</edges>
