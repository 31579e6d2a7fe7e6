<?xml version="1.0" encoding="UTF-8"?>

<!-- generated on 2027-01-01T08:00:44.972510+00:00 by Eclipse SUMO netconvert 1.28.0
<netconvertConfiguration xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/netconvertConfiguration.xsd">

    <input>
        <node-files value="platoon.nod.xml"/>
        <edge-files value="platoon.edg.xml"/>
    </input>

    <output>
        <output-file value="platoon.net.xml"/>
    </output>

    <processing>
        <offset.disable-normalization value="true"/>
    </processing>

    <junctions>
        <junctions.limit-turn-speed value="-1"/>
    </junctions>

</netconvertConfiguration>
-->

<net version="1.20" junctionCornerDetail="5" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="0.00,0.00" convBoundary="0.00,-50.00,2000.00,0.00" origBoundary="0.00,-50.00,2000.00,0.00" projParameter="!"/>

    <edge id=":fork1_0" function="internal">
        <lane id=":fork1_0_0" index="0" speed="30.00" length="24.47" width="4.00" shape="711.51,-6.00 718.78,-6.60 725.38,-8.00 731.02,-9.63 735.40,-10.91"/>
    </edge>
    <edge id=":fork1_1" function="internal">
        <lane id=":fork1_1_0" index="0" speed="30.00" length="24.49" width="4.00" shape="711.51,-6.00 736.00,-6.00"/>
        <lane id=":fork1_1_1" index="1" speed="30.00" length="24.49" width="4.00" shape="711.51,-2.00 736.00,-2.00"/>
    </edge>
    <edge id=":fork2_0" function="internal">
        <lane id=":fork2_0_0" index="0" speed="30.00" length="24.47" width="4.00" shape="1411.51,-6.00 1418.78,-6.60 1425.38,-8.00 1431.02,-9.63 1435.40,-10.91"/>
    </edge>
    <edge id=":fork2_1" function="internal">
        <lane id=":fork2_1_0" index="0" speed="30.00" length="24.49" width="4.00" shape="1411.51,-6.00 1436.00,-6.00"/>
        <lane id=":fork2_1_1" index="1" speed="30.00" length="24.49" width="4.00" shape="1411.51,-2.00 1436.00,-2.00"/>
    </edge>

    <edge id="exit1" from="fork1" to="off1" priority="-1">
        <lane id="exit1_0" index="0" speed="30.00" length="169.17" width="4.00" shape="735.40,-10.91 899.51,-51.94"/>
    </edge>
    <edge id="exit2" from="fork2" to="off2" priority="-1">
        <lane id="exit2_0" index="0" speed="30.00" length="169.17" width="4.00" shape="1435.40,-10.91 1599.51,-51.94"/>
    </edge>
    <edge id="first" from="start" to="fork1" priority="-1">
        <lane id="first_0" index="0" speed="30.00" length="711.51" width="4.00" shape="0.00,-6.00 711.51,-6.00"/>
        <lane id="first_1" index="1" speed="30.00" length="711.51" width="4.00" shape="0.00,-2.00 711.51,-2.00"/>
    </edge>
    <edge id="second" from="fork1" to="fork2" priority="-1">
        <lane id="second_0" index="0" speed="30.00" length="675.51" width="4.00" shape="736.00,-6.00 1411.51,-6.00"/>
        <lane id="second_1" index="1" speed="30.00" length="675.51" width="4.00" shape="736.00,-2.00 1411.51,-2.00"/>
    </edge>
    <edge id="third" from="fork2" to="end" priority="-1">
        <lane id="third_0" index="0" speed="30.00" length="564.00" width="4.00" shape="1436.00,-6.00 2000.00,-6.00"/>
        <lane id="third_1" index="1" speed="30.00" length="564.00" width="4.00" shape="1436.00,-2.00 2000.00,-2.00"/>
    </edge>

    <junction id="end" type="dead_end" x="2000.00" y="0.00" incLanes="third_0 third_1" intLanes="" shape="2000.00,-8.00 2000.00,0.00"/>
    <junction id="fork1" type="priority" x="700.00" y="0.00" incLanes="first_0 first_1" intLanes=":fork1_0_0 :fork1_1_0 :fork1_1_1" shape="736.00,0.00 736.00,-8.00 735.88,-8.97 734.91,-12.85 729.98,-11.49 726.35,-10.30 723.34,-9.34 720.31,-8.61 716.59,-8.16 711.51,-8.00 711.51,0.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="fork2" type="priority" x="1400.00" y="0.00" incLanes="second_0 second_1" intLanes=":fork2_0_0 :fork2_1_0 :fork2_1_1" shape="1436.00,0.00 1436.00,-8.00 1435.88,-8.97 1434.91,-12.85 1429.98,-11.49 1426.35,-10.30 1423.34,-9.34 1420.31,-8.61 1416.59,-8.16 1411.51,-8.00 1411.51,0.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="off1" type="dead_end" x="900.00" y="-50.00" incLanes="exit1_0" intLanes="" shape="899.03,-53.88 900.00,-50.00"/>
    <junction id="off2" type="dead_end" x="1600.00" y="-50.00" incLanes="exit2_0" intLanes="" shape="1599.03,-53.88 1600.00,-50.00"/>
    <junction id="start" type="dead_end" x="0.00" y="0.00" incLanes="" intLanes="" shape="0.00,0.00 0.00,-8.00"/>

    <connection from="first" to="exit1" fromLane="0" toLane="0" via=":fork1_0_0" dir="R" state="M"/>
    <connection from="first" to="second" fromLane="0" toLane="0" via=":fork1_1_0" dir="s" state="M"/>
    <connection from="first" to="second" fromLane="1" toLane="1" via=":fork1_1_1" dir="s" state="M"/>
    <connection from="second" to="exit2" fromLane="0" toLane="0" via=":fork2_0_0" dir="R" state="M"/>
    <connection from="second" to="third" fromLane="0" toLane="0" via=":fork2_1_0" dir="s" state="M"/>
    <connection from="second" to="third" fromLane="1" toLane="1" via=":fork2_1_1" dir="s" state="M"/>

    <connection from=":fork1_0" to="exit1" fromLane="0" toLane="0" dir="R" state="M"/>
    <connection from=":fork1_1" to="second" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":fork1_1" to="second" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":fork2_0" to="exit2" fromLane="0" toLane="0" dir="R" state="M"/>
    <connection from=":fork2_1" to="third" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":fork2_1" to="third" fromLane="1" toLane="1" dir="s" state="M"/>

</net>
