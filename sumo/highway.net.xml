<?xml version="1.0" encoding="UTF-8"?>

<!-- generated on 2027-01-01T06:27:25.648752+00:00 by Eclipse SUMO netconvert 1.28.0
<netconvertConfiguration xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/netconvertConfiguration.xsd">

    <input>
        <node-files value="highway.nod.xml"/>
        <edge-files value="highway.edg.xml"/>
        <connection-files value="highway.con.xml"/>
    </input>

    <output>
        <output-file value="highway.net.xml"/>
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

    <location netOffset="0.00,0.00" convBoundary="0.00,-60.00,2000.00,0.00" origBoundary="0.00,-60.00,2000.00,0.00" projParameter="!"/>

    <edge id=":fork_0" function="internal">
        <lane id=":fork_0_0" index="0" speed="30.00" length="99.88" width="4.00" shape="1495.76,-14.00 1518.35,-15.16 1549.30,-17.79 1578.35,-20.65 1595.28,-22.48"/>
        <lane id=":fork_0_1" index="1" speed="30.00" length="99.88" width="4.00" shape="1495.76,-14.00 1518.39,-14.53 1549.42,-15.79 1578.55,-17.27 1595.52,-18.48"/>
    </edge>
    <edge id=":fork_2" function="internal">
        <lane id=":fork_2_0" index="0" speed="30.00" length="99.91" width="4.00" shape="1495.76,-14.00 1595.67,-14.00"/>
        <lane id=":fork_2_1" index="1" speed="30.00" length="99.91" width="4.00" shape="1495.76,-10.00 1595.67,-10.00"/>
        <lane id=":fork_2_2" index="2" speed="30.00" length="99.91" width="4.00" shape="1495.76,-6.00 1595.67,-6.00"/>
        <lane id=":fork_2_3" index="3" speed="30.00" length="99.91" width="4.00" shape="1495.76,-2.00 1595.67,-2.00"/>
    </edge>

    <edge id="approach" from="start" to="fork" priority="-1">
        <lane id="approach_0" index="0" speed="30.00" length="1495.76" width="4.00" shape="0.00,-14.00 1495.76,-14.00"/>
        <lane id="approach_1" index="1" speed="30.00" length="1495.76" width="4.00" shape="0.00,-10.00 1495.76,-10.00"/>
        <lane id="approach_2" index="2" speed="30.00" length="1495.76" width="4.00" shape="0.00,-6.00 1495.76,-6.00"/>
        <lane id="approach_3" index="3" speed="30.00" length="1495.76" width="4.00" shape="0.00,-2.00 1495.76,-2.00"/>
    </edge>
    <edge id="exit" from="fork" to="off" priority="-1" shape="1500.00,-8.00 1550.00,-11.00 1600.00,-17.00 1650.00,-25.00 1700.00,-35.00 1750.00,-47.00 1800.00,-60.00">
        <lane id="exit_0" index="0" speed="30.00" length="208.32" width="4.00" shape="1595.28,-22.48 1599.17,-22.94 1648.94,-30.91 1698.71,-40.86 1748.54,-52.82 1798.49,-65.81"/>
        <lane id="exit_1" index="1" speed="30.00" length="208.32" width="4.00" shape="1595.52,-18.48 1599.72,-18.98 1649.65,-26.97 1699.57,-36.95 1749.51,-48.94 1799.50,-61.94"/>
    </edge>
    <edge id="onward" from="fork" to="end" priority="-1">
        <lane id="onward_0" index="0" speed="30.00" length="404.33" width="4.00" shape="1595.67,-14.00 2000.00,-14.00"/>
        <lane id="onward_1" index="1" speed="30.00" length="404.33" width="4.00" shape="1595.67,-10.00 2000.00,-10.00"/>
        <lane id="onward_2" index="2" speed="30.00" length="404.33" width="4.00" shape="1595.67,-6.00 2000.00,-6.00"/>
        <lane id="onward_3" index="3" speed="30.00" length="404.33" width="4.00" shape="1595.67,-2.00 2000.00,-2.00"/>
    </edge>

    <junction id="end" type="dead_end" x="2000.00" y="0.00" incLanes="onward_0 onward_1 onward_2 onward_3" intLanes="" shape="2000.00,-16.00 2000.00,0.00"/>
    <junction id="fork" type="priority" x="1500.00" y="0.00" incLanes="approach_0 approach_1 approach_2 approach_3" intLanes=":fork_0_0 :fork_0_1 :fork_2_0 :fork_2_1 :fork_2_2 :fork_2_3" shape="1595.67,0.00 1595.67,-16.00 1595.16,-24.48 1580.91,-22.81 1563.91,-20.95 1545.53,-19.12 1527.13,-17.54 1510.08,-16.42 1495.76,-16.00 1495.76,0.00">
        <request index="0" response="000000" foes="000000" cont="0"/>
        <request index="1" response="000000" foes="000000" cont="0"/>
        <request index="2" response="000000" foes="000000" cont="0"/>
        <request index="3" response="000000" foes="000000" cont="0"/>
        <request index="4" response="000000" foes="000000" cont="0"/>
        <request index="5" response="000000" foes="000000" cont="0"/>
    </junction>
    <junction id="off" type="dead_end" x="1800.00" y="-60.00" incLanes="exit_0 exit_1" intLanes="" shape="1797.99,-67.74 1800.00,-60.00"/>
    <junction id="start" type="dead_end" x="0.00" y="0.00" incLanes="" intLanes="" shape="0.00,0.00 0.00,-16.00"/>

    <connection from="approach" to="exit" fromLane="0" toLane="0" via=":fork_0_0" dir="s" state="M"/>
    <connection from="approach" to="exit" fromLane="0" toLane="1" via=":fork_0_1" dir="s" state="M"/>
    <connection from="approach" to="onward" fromLane="0" toLane="0" via=":fork_2_0" dir="s" state="M"/>
    <connection from="approach" to="onward" fromLane="1" toLane="1" via=":fork_2_1" dir="s" state="M"/>
    <connection from="approach" to="onward" fromLane="2" toLane="2" via=":fork_2_2" dir="s" state="M"/>
    <connection from="approach" to="onward" fromLane="3" toLane="3" via=":fork_2_3" dir="s" state="M"/>

    <connection from=":fork_0" to="exit" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":fork_0" to="exit" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":fork_2" to="onward" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":fork_2" to="onward" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":fork_2" to="onward" fromLane="2" toLane="2" dir="s" state="M"/>
    <connection from=":fork_2" to="onward" fromLane="3" toLane="3" dir="s" state="M"/>

</net>
