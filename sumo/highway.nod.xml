<?xml version="1.0" encoding="UTF-8"?>
<!-- After an edit here or in highway.edg.xml, rebuild the net: netconvert -c highway.netccfg -->
<nodes>
    <node id="start" x="0" y="0"/>
    <node id="fork" x="1500" y="0"/>
    <node id="end" x="2000" y="0"/>
    <node id="off" x="1800" y="-60"/>
</nodes>
