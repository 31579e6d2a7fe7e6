<?xml version="1.0" encoding="UTF-8"?>
<!-- After an edit here or in platoon.edg.xml, rebuild the net: netconvert -c platoon.netccfg -->
<nodes>
    <node id="start" x="0" y="0"/>
    <node id="fork1" x="700" y="0"/>
    <node id="fork2" x="1400" y="0"/>
    <node id="end" x="2000" y="0"/>
    <node id="off1" x="900" y="-50"/>
    <node id="off2" x="1600" y="-50"/>
</nodes>
