<?xml version="1.0" encoding="UTF-8"?>

<!-- generated on 2027-01-01T08:00:45.084727+00:00 by Eclipse SUMO netgenerate 1.28.0
<netgenerateConfiguration xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/netgenerateConfiguration.xsd">

    <grid_network>
        <grid value="true"/>
        <grid.number value="5"/>
        <grid.length value="100"/>
        <grid.attach-length value="50"/>
    </grid_network>

    <output>
        <output-file value="city.net.xml"/>
    </output>

    <building_defaults>
        <default.lanewidth value="3.5"/>
        <default.speed value="14"/>
    </building_defaults>

    <junctions>
        <no-turnarounds value="true"/>
    </junctions>

</netgenerateConfiguration>
-->

<net version="1.20" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="0.00,0.00" convBoundary="0.00,0.00,500.00,500.00" origBoundary="0.00,0.00,500.00,500.00" projParameter="!"/>

    <edge id=":A0_0" function="internal">
        <lane id=":A0_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="48.25,57.50 47.89,54.98 46.81,53.19 45.02,52.11 42.50,51.75"/>
    </edge>
    <edge id=":A0_1" function="internal">
        <lane id=":A0_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="48.25,57.50 48.25,42.50"/>
    </edge>
    <edge id=":A0_2" function="internal">
        <lane id=":A0_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="48.25,57.50 49.08,54.22 49.74,53.31"/>
    </edge>
    <edge id=":A0_12" function="internal">
        <lane id=":A0_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="49.74,53.31 51.24,51.24 54.22,49.08 57.50,48.25"/>
    </edge>
    <edge id=":A0_3" function="internal">
        <lane id=":A0_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="57.50,51.75 54.98,52.11 53.19,53.19 52.11,54.98 51.75,57.50"/>
    </edge>
    <edge id=":A0_4" function="internal">
        <lane id=":A0_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="57.50,51.75 42.50,51.75"/>
    </edge>
    <edge id=":A0_5" function="internal">
        <lane id=":A0_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="57.50,51.75 54.22,50.92 51.24,48.76 49.08,45.78 48.25,42.50"/>
    </edge>
    <edge id=":A0_6" function="internal">
        <lane id=":A0_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="51.75,42.50 52.11,45.02 53.19,46.81 54.98,47.89 57.50,48.25"/>
    </edge>
    <edge id=":A0_7" function="internal">
        <lane id=":A0_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="51.75,42.50 51.75,57.50"/>
    </edge>
    <edge id=":A0_8" function="internal">
        <lane id=":A0_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="51.75,42.50 50.92,45.78 50.26,46.69"/>
    </edge>
    <edge id=":A0_13" function="internal">
        <lane id=":A0_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="50.26,46.69 48.76,48.76 45.78,50.92 42.50,51.75"/>
    </edge>
    <edge id=":A0_9" function="internal">
        <lane id=":A0_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="42.50,48.25 45.02,47.89 46.81,46.81 47.89,45.02 48.25,42.50"/>
    </edge>
    <edge id=":A0_10" function="internal">
        <lane id=":A0_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="42.50,48.25 57.50,48.25"/>
    </edge>
    <edge id=":A0_11" function="internal">
        <lane id=":A0_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="42.50,48.25 45.78,49.08 48.76,51.24 50.92,54.22 51.75,57.50"/>
    </edge>
    <edge id=":A1_0" function="internal">
        <lane id=":A1_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="48.25,157.50 47.89,154.98 46.81,153.19 45.02,152.11 42.50,151.75"/>
    </edge>
    <edge id=":A1_1" function="internal">
        <lane id=":A1_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="48.25,157.50 48.25,142.50"/>
    </edge>
    <edge id=":A1_2" function="internal">
        <lane id=":A1_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="48.25,157.50 49.08,154.22 49.74,153.31"/>
    </edge>
    <edge id=":A1_12" function="internal">
        <lane id=":A1_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="49.74,153.31 51.24,151.24 54.22,149.08 57.50,148.25"/>
    </edge>
    <edge id=":A1_3" function="internal">
        <lane id=":A1_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="57.50,151.75 54.98,152.11 53.19,153.19 52.11,154.98 51.75,157.50"/>
    </edge>
    <edge id=":A1_4" function="internal">
        <lane id=":A1_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="57.50,151.75 42.50,151.75"/>
    </edge>
    <edge id=":A1_5" function="internal">
        <lane id=":A1_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="57.50,151.75 54.22,150.92 51.24,148.76 49.08,145.78 48.25,142.50"/>
    </edge>
    <edge id=":A1_6" function="internal">
        <lane id=":A1_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="51.75,142.50 52.11,145.02 53.19,146.81 54.98,147.89 57.50,148.25"/>
    </edge>
    <edge id=":A1_7" function="internal">
        <lane id=":A1_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="51.75,142.50 51.75,157.50"/>
    </edge>
    <edge id=":A1_8" function="internal">
        <lane id=":A1_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="51.75,142.50 50.92,145.78 50.26,146.69"/>
    </edge>
    <edge id=":A1_13" function="internal">
        <lane id=":A1_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="50.26,146.69 48.76,148.76 45.78,150.92 42.50,151.75"/>
    </edge>
    <edge id=":A1_9" function="internal">
        <lane id=":A1_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="42.50,148.25 45.02,147.89 46.81,146.81 47.89,145.02 48.25,142.50"/>
    </edge>
    <edge id=":A1_10" function="internal">
        <lane id=":A1_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="42.50,148.25 57.50,148.25"/>
    </edge>
    <edge id=":A1_11" function="internal">
        <lane id=":A1_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="42.50,148.25 45.78,149.08 48.76,151.24 50.92,154.22 51.75,157.50"/>
    </edge>
    <edge id=":A2_0" function="internal">
        <lane id=":A2_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="48.25,257.50 47.89,254.98 46.81,253.19 45.02,252.11 42.50,251.75"/>
    </edge>
    <edge id=":A2_1" function="internal">
        <lane id=":A2_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="48.25,257.50 48.25,242.50"/>
    </edge>
    <edge id=":A2_2" function="internal">
        <lane id=":A2_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="48.25,257.50 49.08,254.22 49.74,253.31"/>
    </edge>
    <edge id=":A2_12" function="internal">
        <lane id=":A2_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="49.74,253.31 51.24,251.24 54.22,249.08 57.50,248.25"/>
    </edge>
    <edge id=":A2_3" function="internal">
        <lane id=":A2_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="57.50,251.75 54.98,252.11 53.19,253.19 52.11,254.98 51.75,257.50"/>
    </edge>
    <edge id=":A2_4" function="internal">
        <lane id=":A2_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="57.50,251.75 42.50,251.75"/>
    </edge>
    <edge id=":A2_5" function="internal">
        <lane id=":A2_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="57.50,251.75 54.22,250.92 51.24,248.76 49.08,245.78 48.25,242.50"/>
    </edge>
    <edge id=":A2_6" function="internal">
        <lane id=":A2_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="51.75,242.50 52.11,245.02 53.19,246.81 54.98,247.89 57.50,248.25"/>
    </edge>
    <edge id=":A2_7" function="internal">
        <lane id=":A2_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="51.75,242.50 51.75,257.50"/>
    </edge>
    <edge id=":A2_8" function="internal">
        <lane id=":A2_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="51.75,242.50 50.92,245.78 50.26,246.69"/>
    </edge>
    <edge id=":A2_13" function="internal">
        <lane id=":A2_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="50.26,246.69 48.76,248.76 45.78,250.92 42.50,251.75"/>
    </edge>
    <edge id=":A2_9" function="internal">
        <lane id=":A2_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="42.50,248.25 45.02,247.89 46.81,246.81 47.89,245.02 48.25,242.50"/>
    </edge>
    <edge id=":A2_10" function="internal">
        <lane id=":A2_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="42.50,248.25 57.50,248.25"/>
    </edge>
    <edge id=":A2_11" function="internal">
        <lane id=":A2_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="42.50,248.25 45.78,249.08 48.76,251.24 50.92,254.22 51.75,257.50"/>
    </edge>
    <edge id=":A3_0" function="internal">
        <lane id=":A3_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="48.25,357.50 47.89,354.98 46.81,353.19 45.02,352.11 42.50,351.75"/>
    </edge>
    <edge id=":A3_1" function="internal">
        <lane id=":A3_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="48.25,357.50 48.25,342.50"/>
    </edge>
    <edge id=":A3_2" function="internal">
        <lane id=":A3_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="48.25,357.50 49.08,354.22 49.74,353.31"/>
    </edge>
    <edge id=":A3_12" function="internal">
        <lane id=":A3_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="49.74,353.31 51.24,351.24 54.22,349.08 57.50,348.25"/>
    </edge>
    <edge id=":A3_3" function="internal">
        <lane id=":A3_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="57.50,351.75 54.98,352.11 53.19,353.19 52.11,354.98 51.75,357.50"/>
    </edge>
    <edge id=":A3_4" function="internal">
        <lane id=":A3_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="57.50,351.75 42.50,351.75"/>
    </edge>
    <edge id=":A3_5" function="internal">
        <lane id=":A3_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="57.50,351.75 54.22,350.92 51.24,348.76 49.08,345.78 48.25,342.50"/>
    </edge>
    <edge id=":A3_6" function="internal">
        <lane id=":A3_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="51.75,342.50 52.11,345.02 53.19,346.81 54.98,347.89 57.50,348.25"/>
    </edge>
    <edge id=":A3_7" function="internal">
        <lane id=":A3_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="51.75,342.50 51.75,357.50"/>
    </edge>
    <edge id=":A3_8" function="internal">
        <lane id=":A3_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="51.75,342.50 50.92,345.78 50.26,346.69"/>
    </edge>
    <edge id=":A3_13" function="internal">
        <lane id=":A3_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="50.26,346.69 48.76,348.76 45.78,350.92 42.50,351.75"/>
    </edge>
    <edge id=":A3_9" function="internal">
        <lane id=":A3_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="42.50,348.25 45.02,347.89 46.81,346.81 47.89,345.02 48.25,342.50"/>
    </edge>
    <edge id=":A3_10" function="internal">
        <lane id=":A3_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="42.50,348.25 57.50,348.25"/>
    </edge>
    <edge id=":A3_11" function="internal">
        <lane id=":A3_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="42.50,348.25 45.78,349.08 48.76,351.24 50.92,354.22 51.75,357.50"/>
    </edge>
    <edge id=":A4_0" function="internal">
        <lane id=":A4_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="48.25,457.50 47.89,454.98 46.81,453.19 45.02,452.11 42.50,451.75"/>
    </edge>
    <edge id=":A4_1" function="internal">
        <lane id=":A4_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="48.25,457.50 48.25,442.50"/>
    </edge>
    <edge id=":A4_2" function="internal">
        <lane id=":A4_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="48.25,457.50 49.08,454.22 49.74,453.31"/>
    </edge>
    <edge id=":A4_12" function="internal">
        <lane id=":A4_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="49.74,453.31 51.24,451.24 54.22,449.08 57.50,448.25"/>
    </edge>
    <edge id=":A4_3" function="internal">
        <lane id=":A4_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="57.50,451.75 54.98,452.11 53.19,453.19 52.11,454.98 51.75,457.50"/>
    </edge>
    <edge id=":A4_4" function="internal">
        <lane id=":A4_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="57.50,451.75 42.50,451.75"/>
    </edge>
    <edge id=":A4_5" function="internal">
        <lane id=":A4_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="57.50,451.75 54.22,450.92 51.24,448.76 49.08,445.78 48.25,442.50"/>
    </edge>
    <edge id=":A4_6" function="internal">
        <lane id=":A4_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="51.75,442.50 52.11,445.02 53.19,446.81 54.98,447.89 57.50,448.25"/>
    </edge>
    <edge id=":A4_7" function="internal">
        <lane id=":A4_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="51.75,442.50 51.75,457.50"/>
    </edge>
    <edge id=":A4_8" function="internal">
        <lane id=":A4_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="51.75,442.50 50.92,445.78 50.26,446.69"/>
    </edge>
    <edge id=":A4_13" function="internal">
        <lane id=":A4_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="50.26,446.69 48.76,448.76 45.78,450.92 42.50,451.75"/>
    </edge>
    <edge id=":A4_9" function="internal">
        <lane id=":A4_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="42.50,448.25 45.02,447.89 46.81,446.81 47.89,445.02 48.25,442.50"/>
    </edge>
    <edge id=":A4_10" function="internal">
        <lane id=":A4_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="42.50,448.25 57.50,448.25"/>
    </edge>
    <edge id=":A4_11" function="internal">
        <lane id=":A4_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="42.50,448.25 45.78,449.08 48.76,451.24 50.92,454.22 51.75,457.50"/>
    </edge>
    <edge id=":B0_0" function="internal">
        <lane id=":B0_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="148.25,57.50 147.89,54.98 146.81,53.19 145.02,52.11 142.50,51.75"/>
    </edge>
    <edge id=":B0_1" function="internal">
        <lane id=":B0_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="148.25,57.50 148.25,42.50"/>
    </edge>
    <edge id=":B0_2" function="internal">
        <lane id=":B0_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="148.25,57.50 149.08,54.22 149.74,53.31"/>
    </edge>
    <edge id=":B0_12" function="internal">
        <lane id=":B0_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="149.74,53.31 151.24,51.24 154.22,49.08 157.50,48.25"/>
    </edge>
    <edge id=":B0_3" function="internal">
        <lane id=":B0_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="157.50,51.75 154.98,52.11 153.19,53.19 152.11,54.98 151.75,57.50"/>
    </edge>
    <edge id=":B0_4" function="internal">
        <lane id=":B0_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="157.50,51.75 142.50,51.75"/>
    </edge>
    <edge id=":B0_5" function="internal">
        <lane id=":B0_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="157.50,51.75 154.22,50.92 151.24,48.76 149.08,45.78 148.25,42.50"/>
    </edge>
    <edge id=":B0_6" function="internal">
        <lane id=":B0_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="151.75,42.50 152.11,45.02 153.19,46.81 154.98,47.89 157.50,48.25"/>
    </edge>
    <edge id=":B0_7" function="internal">
        <lane id=":B0_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="151.75,42.50 151.75,57.50"/>
    </edge>
    <edge id=":B0_8" function="internal">
        <lane id=":B0_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="151.75,42.50 150.92,45.78 150.26,46.69"/>
    </edge>
    <edge id=":B0_13" function="internal">
        <lane id=":B0_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="150.26,46.69 148.76,48.76 145.78,50.92 142.50,51.75"/>
    </edge>
    <edge id=":B0_9" function="internal">
        <lane id=":B0_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="142.50,48.25 145.02,47.89 146.81,46.81 147.89,45.02 148.25,42.50"/>
    </edge>
    <edge id=":B0_10" function="internal">
        <lane id=":B0_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="142.50,48.25 157.50,48.25"/>
    </edge>
    <edge id=":B0_11" function="internal">
        <lane id=":B0_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="142.50,48.25 145.78,49.08 148.76,51.24 150.92,54.22 151.75,57.50"/>
    </edge>
    <edge id=":B1_0" function="internal">
        <lane id=":B1_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="148.25,157.50 147.89,154.98 146.81,153.19 145.02,152.11 142.50,151.75"/>
    </edge>
    <edge id=":B1_1" function="internal">
        <lane id=":B1_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="148.25,157.50 148.25,142.50"/>
    </edge>
    <edge id=":B1_2" function="internal">
        <lane id=":B1_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="148.25,157.50 149.08,154.22 149.74,153.31"/>
    </edge>
    <edge id=":B1_12" function="internal">
        <lane id=":B1_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="149.74,153.31 151.24,151.24 154.22,149.08 157.50,148.25"/>
    </edge>
    <edge id=":B1_3" function="internal">
        <lane id=":B1_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="157.50,151.75 154.98,152.11 153.19,153.19 152.11,154.98 151.75,157.50"/>
    </edge>
    <edge id=":B1_4" function="internal">
        <lane id=":B1_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="157.50,151.75 142.50,151.75"/>
    </edge>
    <edge id=":B1_5" function="internal">
        <lane id=":B1_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="157.50,151.75 154.22,150.92 151.24,148.76 149.08,145.78 148.25,142.50"/>
    </edge>
    <edge id=":B1_6" function="internal">
        <lane id=":B1_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="151.75,142.50 152.11,145.02 153.19,146.81 154.98,147.89 157.50,148.25"/>
    </edge>
    <edge id=":B1_7" function="internal">
        <lane id=":B1_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="151.75,142.50 151.75,157.50"/>
    </edge>
    <edge id=":B1_8" function="internal">
        <lane id=":B1_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="151.75,142.50 150.92,145.78 150.26,146.69"/>
    </edge>
    <edge id=":B1_13" function="internal">
        <lane id=":B1_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="150.26,146.69 148.76,148.76 145.78,150.92 142.50,151.75"/>
    </edge>
    <edge id=":B1_9" function="internal">
        <lane id=":B1_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="142.50,148.25 145.02,147.89 146.81,146.81 147.89,145.02 148.25,142.50"/>
    </edge>
    <edge id=":B1_10" function="internal">
        <lane id=":B1_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="142.50,148.25 157.50,148.25"/>
    </edge>
    <edge id=":B1_11" function="internal">
        <lane id=":B1_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="142.50,148.25 145.78,149.08 148.76,151.24 150.92,154.22 151.75,157.50"/>
    </edge>
    <edge id=":B2_0" function="internal">
        <lane id=":B2_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="148.25,257.50 147.89,254.98 146.81,253.19 145.02,252.11 142.50,251.75"/>
    </edge>
    <edge id=":B2_1" function="internal">
        <lane id=":B2_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="148.25,257.50 148.25,242.50"/>
    </edge>
    <edge id=":B2_2" function="internal">
        <lane id=":B2_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="148.25,257.50 149.08,254.22 149.74,253.31"/>
    </edge>
    <edge id=":B2_12" function="internal">
        <lane id=":B2_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="149.74,253.31 151.24,251.24 154.22,249.08 157.50,248.25"/>
    </edge>
    <edge id=":B2_3" function="internal">
        <lane id=":B2_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="157.50,251.75 154.98,252.11 153.19,253.19 152.11,254.98 151.75,257.50"/>
    </edge>
    <edge id=":B2_4" function="internal">
        <lane id=":B2_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="157.50,251.75 142.50,251.75"/>
    </edge>
    <edge id=":B2_5" function="internal">
        <lane id=":B2_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="157.50,251.75 154.22,250.92 151.24,248.76 149.08,245.78 148.25,242.50"/>
    </edge>
    <edge id=":B2_6" function="internal">
        <lane id=":B2_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="151.75,242.50 152.11,245.02 153.19,246.81 154.98,247.89 157.50,248.25"/>
    </edge>
    <edge id=":B2_7" function="internal">
        <lane id=":B2_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="151.75,242.50 151.75,257.50"/>
    </edge>
    <edge id=":B2_8" function="internal">
        <lane id=":B2_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="151.75,242.50 150.92,245.78 150.26,246.69"/>
    </edge>
    <edge id=":B2_13" function="internal">
        <lane id=":B2_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="150.26,246.69 148.76,248.76 145.78,250.92 142.50,251.75"/>
    </edge>
    <edge id=":B2_9" function="internal">
        <lane id=":B2_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="142.50,248.25 145.02,247.89 146.81,246.81 147.89,245.02 148.25,242.50"/>
    </edge>
    <edge id=":B2_10" function="internal">
        <lane id=":B2_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="142.50,248.25 157.50,248.25"/>
    </edge>
    <edge id=":B2_11" function="internal">
        <lane id=":B2_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="142.50,248.25 145.78,249.08 148.76,251.24 150.92,254.22 151.75,257.50"/>
    </edge>
    <edge id=":B3_0" function="internal">
        <lane id=":B3_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="148.25,357.50 147.89,354.98 146.81,353.19 145.02,352.11 142.50,351.75"/>
    </edge>
    <edge id=":B3_1" function="internal">
        <lane id=":B3_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="148.25,357.50 148.25,342.50"/>
    </edge>
    <edge id=":B3_2" function="internal">
        <lane id=":B3_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="148.25,357.50 149.08,354.22 149.74,353.31"/>
    </edge>
    <edge id=":B3_12" function="internal">
        <lane id=":B3_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="149.74,353.31 151.24,351.24 154.22,349.08 157.50,348.25"/>
    </edge>
    <edge id=":B3_3" function="internal">
        <lane id=":B3_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="157.50,351.75 154.98,352.11 153.19,353.19 152.11,354.98 151.75,357.50"/>
    </edge>
    <edge id=":B3_4" function="internal">
        <lane id=":B3_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="157.50,351.75 142.50,351.75"/>
    </edge>
    <edge id=":B3_5" function="internal">
        <lane id=":B3_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="157.50,351.75 154.22,350.92 151.24,348.76 149.08,345.78 148.25,342.50"/>
    </edge>
    <edge id=":B3_6" function="internal">
        <lane id=":B3_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="151.75,342.50 152.11,345.02 153.19,346.81 154.98,347.89 157.50,348.25"/>
    </edge>
    <edge id=":B3_7" function="internal">
        <lane id=":B3_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="151.75,342.50 151.75,357.50"/>
    </edge>
    <edge id=":B3_8" function="internal">
        <lane id=":B3_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="151.75,342.50 150.92,345.78 150.26,346.69"/>
    </edge>
    <edge id=":B3_13" function="internal">
        <lane id=":B3_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="150.26,346.69 148.76,348.76 145.78,350.92 142.50,351.75"/>
    </edge>
    <edge id=":B3_9" function="internal">
        <lane id=":B3_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="142.50,348.25 145.02,347.89 146.81,346.81 147.89,345.02 148.25,342.50"/>
    </edge>
    <edge id=":B3_10" function="internal">
        <lane id=":B3_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="142.50,348.25 157.50,348.25"/>
    </edge>
    <edge id=":B3_11" function="internal">
        <lane id=":B3_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="142.50,348.25 145.78,349.08 148.76,351.24 150.92,354.22 151.75,357.50"/>
    </edge>
    <edge id=":B4_0" function="internal">
        <lane id=":B4_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="148.25,457.50 147.89,454.98 146.81,453.19 145.02,452.11 142.50,451.75"/>
    </edge>
    <edge id=":B4_1" function="internal">
        <lane id=":B4_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="148.25,457.50 148.25,442.50"/>
    </edge>
    <edge id=":B4_2" function="internal">
        <lane id=":B4_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="148.25,457.50 149.08,454.22 149.74,453.31"/>
    </edge>
    <edge id=":B4_12" function="internal">
        <lane id=":B4_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="149.74,453.31 151.24,451.24 154.22,449.08 157.50,448.25"/>
    </edge>
    <edge id=":B4_3" function="internal">
        <lane id=":B4_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="157.50,451.75 154.98,452.11 153.19,453.19 152.11,454.98 151.75,457.50"/>
    </edge>
    <edge id=":B4_4" function="internal">
        <lane id=":B4_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="157.50,451.75 142.50,451.75"/>
    </edge>
    <edge id=":B4_5" function="internal">
        <lane id=":B4_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="157.50,451.75 154.22,450.92 151.24,448.76 149.08,445.78 148.25,442.50"/>
    </edge>
    <edge id=":B4_6" function="internal">
        <lane id=":B4_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="151.75,442.50 152.11,445.02 153.19,446.81 154.98,447.89 157.50,448.25"/>
    </edge>
    <edge id=":B4_7" function="internal">
        <lane id=":B4_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="151.75,442.50 151.75,457.50"/>
    </edge>
    <edge id=":B4_8" function="internal">
        <lane id=":B4_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="151.75,442.50 150.92,445.78 150.26,446.69"/>
    </edge>
    <edge id=":B4_13" function="internal">
        <lane id=":B4_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="150.26,446.69 148.76,448.76 145.78,450.92 142.50,451.75"/>
    </edge>
    <edge id=":B4_9" function="internal">
        <lane id=":B4_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="142.50,448.25 145.02,447.89 146.81,446.81 147.89,445.02 148.25,442.50"/>
    </edge>
    <edge id=":B4_10" function="internal">
        <lane id=":B4_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="142.50,448.25 157.50,448.25"/>
    </edge>
    <edge id=":B4_11" function="internal">
        <lane id=":B4_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="142.50,448.25 145.78,449.08 148.76,451.24 150.92,454.22 151.75,457.50"/>
    </edge>
    <edge id=":C0_0" function="internal">
        <lane id=":C0_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="248.25,57.50 247.89,54.98 246.81,53.19 245.02,52.11 242.50,51.75"/>
    </edge>
    <edge id=":C0_1" function="internal">
        <lane id=":C0_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="248.25,57.50 248.25,42.50"/>
    </edge>
    <edge id=":C0_2" function="internal">
        <lane id=":C0_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="248.25,57.50 249.08,54.22 249.74,53.31"/>
    </edge>
    <edge id=":C0_12" function="internal">
        <lane id=":C0_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="249.74,53.31 251.24,51.24 254.22,49.08 257.50,48.25"/>
    </edge>
    <edge id=":C0_3" function="internal">
        <lane id=":C0_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="257.50,51.75 254.98,52.11 253.19,53.19 252.11,54.98 251.75,57.50"/>
    </edge>
    <edge id=":C0_4" function="internal">
        <lane id=":C0_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="257.50,51.75 242.50,51.75"/>
    </edge>
    <edge id=":C0_5" function="internal">
        <lane id=":C0_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="257.50,51.75 254.22,50.92 251.24,48.76 249.08,45.78 248.25,42.50"/>
    </edge>
    <edge id=":C0_6" function="internal">
        <lane id=":C0_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="251.75,42.50 252.11,45.02 253.19,46.81 254.98,47.89 257.50,48.25"/>
    </edge>
    <edge id=":C0_7" function="internal">
        <lane id=":C0_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="251.75,42.50 251.75,57.50"/>
    </edge>
    <edge id=":C0_8" function="internal">
        <lane id=":C0_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="251.75,42.50 250.92,45.78 250.26,46.69"/>
    </edge>
    <edge id=":C0_13" function="internal">
        <lane id=":C0_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="250.26,46.69 248.76,48.76 245.78,50.92 242.50,51.75"/>
    </edge>
    <edge id=":C0_9" function="internal">
        <lane id=":C0_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="242.50,48.25 245.02,47.89 246.81,46.81 247.89,45.02 248.25,42.50"/>
    </edge>
    <edge id=":C0_10" function="internal">
        <lane id=":C0_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="242.50,48.25 257.50,48.25"/>
    </edge>
    <edge id=":C0_11" function="internal">
        <lane id=":C0_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="242.50,48.25 245.78,49.08 248.76,51.24 250.92,54.22 251.75,57.50"/>
    </edge>
    <edge id=":C1_0" function="internal">
        <lane id=":C1_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="248.25,157.50 247.89,154.98 246.81,153.19 245.02,152.11 242.50,151.75"/>
    </edge>
    <edge id=":C1_1" function="internal">
        <lane id=":C1_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="248.25,157.50 248.25,142.50"/>
    </edge>
    <edge id=":C1_2" function="internal">
        <lane id=":C1_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="248.25,157.50 249.08,154.22 249.74,153.31"/>
    </edge>
    <edge id=":C1_12" function="internal">
        <lane id=":C1_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="249.74,153.31 251.24,151.24 254.22,149.08 257.50,148.25"/>
    </edge>
    <edge id=":C1_3" function="internal">
        <lane id=":C1_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="257.50,151.75 254.98,152.11 253.19,153.19 252.11,154.98 251.75,157.50"/>
    </edge>
    <edge id=":C1_4" function="internal">
        <lane id=":C1_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="257.50,151.75 242.50,151.75"/>
    </edge>
    <edge id=":C1_5" function="internal">
        <lane id=":C1_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="257.50,151.75 254.22,150.92 251.24,148.76 249.08,145.78 248.25,142.50"/>
    </edge>
    <edge id=":C1_6" function="internal">
        <lane id=":C1_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="251.75,142.50 252.11,145.02 253.19,146.81 254.98,147.89 257.50,148.25"/>
    </edge>
    <edge id=":C1_7" function="internal">
        <lane id=":C1_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="251.75,142.50 251.75,157.50"/>
    </edge>
    <edge id=":C1_8" function="internal">
        <lane id=":C1_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="251.75,142.50 250.92,145.78 250.26,146.69"/>
    </edge>
    <edge id=":C1_13" function="internal">
        <lane id=":C1_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="250.26,146.69 248.76,148.76 245.78,150.92 242.50,151.75"/>
    </edge>
    <edge id=":C1_9" function="internal">
        <lane id=":C1_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="242.50,148.25 245.02,147.89 246.81,146.81 247.89,145.02 248.25,142.50"/>
    </edge>
    <edge id=":C1_10" function="internal">
        <lane id=":C1_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="242.50,148.25 257.50,148.25"/>
    </edge>
    <edge id=":C1_11" function="internal">
        <lane id=":C1_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="242.50,148.25 245.78,149.08 248.76,151.24 250.92,154.22 251.75,157.50"/>
    </edge>
    <edge id=":C2_0" function="internal">
        <lane id=":C2_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="248.25,257.50 247.89,254.98 246.81,253.19 245.02,252.11 242.50,251.75"/>
    </edge>
    <edge id=":C2_1" function="internal">
        <lane id=":C2_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="248.25,257.50 248.25,242.50"/>
    </edge>
    <edge id=":C2_2" function="internal">
        <lane id=":C2_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="248.25,257.50 249.08,254.22 249.74,253.31"/>
    </edge>
    <edge id=":C2_12" function="internal">
        <lane id=":C2_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="249.74,253.31 251.24,251.24 254.22,249.08 257.50,248.25"/>
    </edge>
    <edge id=":C2_3" function="internal">
        <lane id=":C2_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="257.50,251.75 254.98,252.11 253.19,253.19 252.11,254.98 251.75,257.50"/>
    </edge>
    <edge id=":C2_4" function="internal">
        <lane id=":C2_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="257.50,251.75 242.50,251.75"/>
    </edge>
    <edge id=":C2_5" function="internal">
        <lane id=":C2_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="257.50,251.75 254.22,250.92 251.24,248.76 249.08,245.78 248.25,242.50"/>
    </edge>
    <edge id=":C2_6" function="internal">
        <lane id=":C2_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="251.75,242.50 252.11,245.02 253.19,246.81 254.98,247.89 257.50,248.25"/>
    </edge>
    <edge id=":C2_7" function="internal">
        <lane id=":C2_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="251.75,242.50 251.75,257.50"/>
    </edge>
    <edge id=":C2_8" function="internal">
        <lane id=":C2_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="251.75,242.50 250.92,245.78 250.26,246.69"/>
    </edge>
    <edge id=":C2_13" function="internal">
        <lane id=":C2_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="250.26,246.69 248.76,248.76 245.78,250.92 242.50,251.75"/>
    </edge>
    <edge id=":C2_9" function="internal">
        <lane id=":C2_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="242.50,248.25 245.02,247.89 246.81,246.81 247.89,245.02 248.25,242.50"/>
    </edge>
    <edge id=":C2_10" function="internal">
        <lane id=":C2_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="242.50,248.25 257.50,248.25"/>
    </edge>
    <edge id=":C2_11" function="internal">
        <lane id=":C2_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="242.50,248.25 245.78,249.08 248.76,251.24 250.92,254.22 251.75,257.50"/>
    </edge>
    <edge id=":C3_0" function="internal">
        <lane id=":C3_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="248.25,357.50 247.89,354.98 246.81,353.19 245.02,352.11 242.50,351.75"/>
    </edge>
    <edge id=":C3_1" function="internal">
        <lane id=":C3_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="248.25,357.50 248.25,342.50"/>
    </edge>
    <edge id=":C3_2" function="internal">
        <lane id=":C3_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="248.25,357.50 249.08,354.22 249.74,353.31"/>
    </edge>
    <edge id=":C3_12" function="internal">
        <lane id=":C3_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="249.74,353.31 251.24,351.24 254.22,349.08 257.50,348.25"/>
    </edge>
    <edge id=":C3_3" function="internal">
        <lane id=":C3_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="257.50,351.75 254.98,352.11 253.19,353.19 252.11,354.98 251.75,357.50"/>
    </edge>
    <edge id=":C3_4" function="internal">
        <lane id=":C3_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="257.50,351.75 242.50,351.75"/>
    </edge>
    <edge id=":C3_5" function="internal">
        <lane id=":C3_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="257.50,351.75 254.22,350.92 251.24,348.76 249.08,345.78 248.25,342.50"/>
    </edge>
    <edge id=":C3_6" function="internal">
        <lane id=":C3_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="251.75,342.50 252.11,345.02 253.19,346.81 254.98,347.89 257.50,348.25"/>
    </edge>
    <edge id=":C3_7" function="internal">
        <lane id=":C3_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="251.75,342.50 251.75,357.50"/>
    </edge>
    <edge id=":C3_8" function="internal">
        <lane id=":C3_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="251.75,342.50 250.92,345.78 250.26,346.69"/>
    </edge>
    <edge id=":C3_13" function="internal">
        <lane id=":C3_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="250.26,346.69 248.76,348.76 245.78,350.92 242.50,351.75"/>
    </edge>
    <edge id=":C3_9" function="internal">
        <lane id=":C3_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="242.50,348.25 245.02,347.89 246.81,346.81 247.89,345.02 248.25,342.50"/>
    </edge>
    <edge id=":C3_10" function="internal">
        <lane id=":C3_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="242.50,348.25 257.50,348.25"/>
    </edge>
    <edge id=":C3_11" function="internal">
        <lane id=":C3_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="242.50,348.25 245.78,349.08 248.76,351.24 250.92,354.22 251.75,357.50"/>
    </edge>
    <edge id=":C4_0" function="internal">
        <lane id=":C4_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="248.25,457.50 247.89,454.98 246.81,453.19 245.02,452.11 242.50,451.75"/>
    </edge>
    <edge id=":C4_1" function="internal">
        <lane id=":C4_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="248.25,457.50 248.25,442.50"/>
    </edge>
    <edge id=":C4_2" function="internal">
        <lane id=":C4_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="248.25,457.50 249.08,454.22 249.74,453.31"/>
    </edge>
    <edge id=":C4_12" function="internal">
        <lane id=":C4_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="249.74,453.31 251.24,451.24 254.22,449.08 257.50,448.25"/>
    </edge>
    <edge id=":C4_3" function="internal">
        <lane id=":C4_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="257.50,451.75 254.98,452.11 253.19,453.19 252.11,454.98 251.75,457.50"/>
    </edge>
    <edge id=":C4_4" function="internal">
        <lane id=":C4_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="257.50,451.75 242.50,451.75"/>
    </edge>
    <edge id=":C4_5" function="internal">
        <lane id=":C4_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="257.50,451.75 254.22,450.92 251.24,448.76 249.08,445.78 248.25,442.50"/>
    </edge>
    <edge id=":C4_6" function="internal">
        <lane id=":C4_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="251.75,442.50 252.11,445.02 253.19,446.81 254.98,447.89 257.50,448.25"/>
    </edge>
    <edge id=":C4_7" function="internal">
        <lane id=":C4_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="251.75,442.50 251.75,457.50"/>
    </edge>
    <edge id=":C4_8" function="internal">
        <lane id=":C4_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="251.75,442.50 250.92,445.78 250.26,446.69"/>
    </edge>
    <edge id=":C4_13" function="internal">
        <lane id=":C4_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="250.26,446.69 248.76,448.76 245.78,450.92 242.50,451.75"/>
    </edge>
    <edge id=":C4_9" function="internal">
        <lane id=":C4_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="242.50,448.25 245.02,447.89 246.81,446.81 247.89,445.02 248.25,442.50"/>
    </edge>
    <edge id=":C4_10" function="internal">
        <lane id=":C4_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="242.50,448.25 257.50,448.25"/>
    </edge>
    <edge id=":C4_11" function="internal">
        <lane id=":C4_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="242.50,448.25 245.78,449.08 248.76,451.24 250.92,454.22 251.75,457.50"/>
    </edge>
    <edge id=":D0_0" function="internal">
        <lane id=":D0_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="348.25,57.50 347.89,54.98 346.81,53.19 345.02,52.11 342.50,51.75"/>
    </edge>
    <edge id=":D0_1" function="internal">
        <lane id=":D0_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="348.25,57.50 348.25,42.50"/>
    </edge>
    <edge id=":D0_2" function="internal">
        <lane id=":D0_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="348.25,57.50 349.08,54.22 349.74,53.31"/>
    </edge>
    <edge id=":D0_12" function="internal">
        <lane id=":D0_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="349.74,53.31 351.24,51.24 354.22,49.08 357.50,48.25"/>
    </edge>
    <edge id=":D0_3" function="internal">
        <lane id=":D0_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="357.50,51.75 354.98,52.11 353.19,53.19 352.11,54.98 351.75,57.50"/>
    </edge>
    <edge id=":D0_4" function="internal">
        <lane id=":D0_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="357.50,51.75 342.50,51.75"/>
    </edge>
    <edge id=":D0_5" function="internal">
        <lane id=":D0_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="357.50,51.75 354.22,50.92 351.24,48.76 349.08,45.78 348.25,42.50"/>
    </edge>
    <edge id=":D0_6" function="internal">
        <lane id=":D0_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="351.75,42.50 352.11,45.02 353.19,46.81 354.98,47.89 357.50,48.25"/>
    </edge>
    <edge id=":D0_7" function="internal">
        <lane id=":D0_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="351.75,42.50 351.75,57.50"/>
    </edge>
    <edge id=":D0_8" function="internal">
        <lane id=":D0_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="351.75,42.50 350.92,45.78 350.26,46.69"/>
    </edge>
    <edge id=":D0_13" function="internal">
        <lane id=":D0_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="350.26,46.69 348.76,48.76 345.78,50.92 342.50,51.75"/>
    </edge>
    <edge id=":D0_9" function="internal">
        <lane id=":D0_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="342.50,48.25 345.02,47.89 346.81,46.81 347.89,45.02 348.25,42.50"/>
    </edge>
    <edge id=":D0_10" function="internal">
        <lane id=":D0_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="342.50,48.25 357.50,48.25"/>
    </edge>
    <edge id=":D0_11" function="internal">
        <lane id=":D0_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="342.50,48.25 345.78,49.08 348.76,51.24 350.92,54.22 351.75,57.50"/>
    </edge>
    <edge id=":D1_0" function="internal">
        <lane id=":D1_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="348.25,157.50 347.89,154.98 346.81,153.19 345.02,152.11 342.50,151.75"/>
    </edge>
    <edge id=":D1_1" function="internal">
        <lane id=":D1_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="348.25,157.50 348.25,142.50"/>
    </edge>
    <edge id=":D1_2" function="internal">
        <lane id=":D1_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="348.25,157.50 349.08,154.22 349.74,153.31"/>
    </edge>
    <edge id=":D1_12" function="internal">
        <lane id=":D1_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="349.74,153.31 351.24,151.24 354.22,149.08 357.50,148.25"/>
    </edge>
    <edge id=":D1_3" function="internal">
        <lane id=":D1_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="357.50,151.75 354.98,152.11 353.19,153.19 352.11,154.98 351.75,157.50"/>
    </edge>
    <edge id=":D1_4" function="internal">
        <lane id=":D1_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="357.50,151.75 342.50,151.75"/>
    </edge>
    <edge id=":D1_5" function="internal">
        <lane id=":D1_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="357.50,151.75 354.22,150.92 351.24,148.76 349.08,145.78 348.25,142.50"/>
    </edge>
    <edge id=":D1_6" function="internal">
        <lane id=":D1_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="351.75,142.50 352.11,145.02 353.19,146.81 354.98,147.89 357.50,148.25"/>
    </edge>
    <edge id=":D1_7" function="internal">
        <lane id=":D1_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="351.75,142.50 351.75,157.50"/>
    </edge>
    <edge id=":D1_8" function="internal">
        <lane id=":D1_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="351.75,142.50 350.92,145.78 350.26,146.69"/>
    </edge>
    <edge id=":D1_13" function="internal">
        <lane id=":D1_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="350.26,146.69 348.76,148.76 345.78,150.92 342.50,151.75"/>
    </edge>
    <edge id=":D1_9" function="internal">
        <lane id=":D1_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="342.50,148.25 345.02,147.89 346.81,146.81 347.89,145.02 348.25,142.50"/>
    </edge>
    <edge id=":D1_10" function="internal">
        <lane id=":D1_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="342.50,148.25 357.50,148.25"/>
    </edge>
    <edge id=":D1_11" function="internal">
        <lane id=":D1_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="342.50,148.25 345.78,149.08 348.76,151.24 350.92,154.22 351.75,157.50"/>
    </edge>
    <edge id=":D2_0" function="internal">
        <lane id=":D2_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="348.25,257.50 347.89,254.98 346.81,253.19 345.02,252.11 342.50,251.75"/>
    </edge>
    <edge id=":D2_1" function="internal">
        <lane id=":D2_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="348.25,257.50 348.25,242.50"/>
    </edge>
    <edge id=":D2_2" function="internal">
        <lane id=":D2_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="348.25,257.50 349.08,254.22 349.74,253.31"/>
    </edge>
    <edge id=":D2_12" function="internal">
        <lane id=":D2_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="349.74,253.31 351.24,251.24 354.22,249.08 357.50,248.25"/>
    </edge>
    <edge id=":D2_3" function="internal">
        <lane id=":D2_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="357.50,251.75 354.98,252.11 353.19,253.19 352.11,254.98 351.75,257.50"/>
    </edge>
    <edge id=":D2_4" function="internal">
        <lane id=":D2_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="357.50,251.75 342.50,251.75"/>
    </edge>
    <edge id=":D2_5" function="internal">
        <lane id=":D2_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="357.50,251.75 354.22,250.92 351.24,248.76 349.08,245.78 348.25,242.50"/>
    </edge>
    <edge id=":D2_6" function="internal">
        <lane id=":D2_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="351.75,242.50 352.11,245.02 353.19,246.81 354.98,247.89 357.50,248.25"/>
    </edge>
    <edge id=":D2_7" function="internal">
        <lane id=":D2_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="351.75,242.50 351.75,257.50"/>
    </edge>
    <edge id=":D2_8" function="internal">
        <lane id=":D2_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="351.75,242.50 350.92,245.78 350.26,246.69"/>
    </edge>
    <edge id=":D2_13" function="internal">
        <lane id=":D2_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="350.26,246.69 348.76,248.76 345.78,250.92 342.50,251.75"/>
    </edge>
    <edge id=":D2_9" function="internal">
        <lane id=":D2_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="342.50,248.25 345.02,247.89 346.81,246.81 347.89,245.02 348.25,242.50"/>
    </edge>
    <edge id=":D2_10" function="internal">
        <lane id=":D2_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="342.50,248.25 357.50,248.25"/>
    </edge>
    <edge id=":D2_11" function="internal">
        <lane id=":D2_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="342.50,248.25 345.78,249.08 348.76,251.24 350.92,254.22 351.75,257.50"/>
    </edge>
    <edge id=":D3_0" function="internal">
        <lane id=":D3_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="348.25,357.50 347.89,354.98 346.81,353.19 345.02,352.11 342.50,351.75"/>
    </edge>
    <edge id=":D3_1" function="internal">
        <lane id=":D3_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="348.25,357.50 348.25,342.50"/>
    </edge>
    <edge id=":D3_2" function="internal">
        <lane id=":D3_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="348.25,357.50 349.08,354.22 349.74,353.31"/>
    </edge>
    <edge id=":D3_12" function="internal">
        <lane id=":D3_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="349.74,353.31 351.24,351.24 354.22,349.08 357.50,348.25"/>
    </edge>
    <edge id=":D3_3" function="internal">
        <lane id=":D3_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="357.50,351.75 354.98,352.11 353.19,353.19 352.11,354.98 351.75,357.50"/>
    </edge>
    <edge id=":D3_4" function="internal">
        <lane id=":D3_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="357.50,351.75 342.50,351.75"/>
    </edge>
    <edge id=":D3_5" function="internal">
        <lane id=":D3_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="357.50,351.75 354.22,350.92 351.24,348.76 349.08,345.78 348.25,342.50"/>
    </edge>
    <edge id=":D3_6" function="internal">
        <lane id=":D3_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="351.75,342.50 352.11,345.02 353.19,346.81 354.98,347.89 357.50,348.25"/>
    </edge>
    <edge id=":D3_7" function="internal">
        <lane id=":D3_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="351.75,342.50 351.75,357.50"/>
    </edge>
    <edge id=":D3_8" function="internal">
        <lane id=":D3_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="351.75,342.50 350.92,345.78 350.26,346.69"/>
    </edge>
    <edge id=":D3_13" function="internal">
        <lane id=":D3_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="350.26,346.69 348.76,348.76 345.78,350.92 342.50,351.75"/>
    </edge>
    <edge id=":D3_9" function="internal">
        <lane id=":D3_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="342.50,348.25 345.02,347.89 346.81,346.81 347.89,345.02 348.25,342.50"/>
    </edge>
    <edge id=":D3_10" function="internal">
        <lane id=":D3_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="342.50,348.25 357.50,348.25"/>
    </edge>
    <edge id=":D3_11" function="internal">
        <lane id=":D3_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="342.50,348.25 345.78,349.08 348.76,351.24 350.92,354.22 351.75,357.50"/>
    </edge>
    <edge id=":D4_0" function="internal">
        <lane id=":D4_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="348.25,457.50 347.89,454.98 346.81,453.19 345.02,452.11 342.50,451.75"/>
    </edge>
    <edge id=":D4_1" function="internal">
        <lane id=":D4_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="348.25,457.50 348.25,442.50"/>
    </edge>
    <edge id=":D4_2" function="internal">
        <lane id=":D4_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="348.25,457.50 349.08,454.22 349.74,453.31"/>
    </edge>
    <edge id=":D4_12" function="internal">
        <lane id=":D4_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="349.74,453.31 351.24,451.24 354.22,449.08 357.50,448.25"/>
    </edge>
    <edge id=":D4_3" function="internal">
        <lane id=":D4_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="357.50,451.75 354.98,452.11 353.19,453.19 352.11,454.98 351.75,457.50"/>
    </edge>
    <edge id=":D4_4" function="internal">
        <lane id=":D4_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="357.50,451.75 342.50,451.75"/>
    </edge>
    <edge id=":D4_5" function="internal">
        <lane id=":D4_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="357.50,451.75 354.22,450.92 351.24,448.76 349.08,445.78 348.25,442.50"/>
    </edge>
    <edge id=":D4_6" function="internal">
        <lane id=":D4_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="351.75,442.50 352.11,445.02 353.19,446.81 354.98,447.89 357.50,448.25"/>
    </edge>
    <edge id=":D4_7" function="internal">
        <lane id=":D4_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="351.75,442.50 351.75,457.50"/>
    </edge>
    <edge id=":D4_8" function="internal">
        <lane id=":D4_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="351.75,442.50 350.92,445.78 350.26,446.69"/>
    </edge>
    <edge id=":D4_13" function="internal">
        <lane id=":D4_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="350.26,446.69 348.76,448.76 345.78,450.92 342.50,451.75"/>
    </edge>
    <edge id=":D4_9" function="internal">
        <lane id=":D4_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="342.50,448.25 345.02,447.89 346.81,446.81 347.89,445.02 348.25,442.50"/>
    </edge>
    <edge id=":D4_10" function="internal">
        <lane id=":D4_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="342.50,448.25 357.50,448.25"/>
    </edge>
    <edge id=":D4_11" function="internal">
        <lane id=":D4_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="342.50,448.25 345.78,449.08 348.76,451.24 350.92,454.22 351.75,457.50"/>
    </edge>
    <edge id=":E0_0" function="internal">
        <lane id=":E0_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="448.25,57.50 447.89,54.98 446.81,53.19 445.02,52.11 442.50,51.75"/>
    </edge>
    <edge id=":E0_1" function="internal">
        <lane id=":E0_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="448.25,57.50 448.25,42.50"/>
    </edge>
    <edge id=":E0_2" function="internal">
        <lane id=":E0_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="448.25,57.50 449.08,54.22 449.74,53.31"/>
    </edge>
    <edge id=":E0_12" function="internal">
        <lane id=":E0_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="449.74,53.31 451.24,51.24 454.22,49.08 457.50,48.25"/>
    </edge>
    <edge id=":E0_3" function="internal">
        <lane id=":E0_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="457.50,51.75 454.98,52.11 453.19,53.19 452.11,54.98 451.75,57.50"/>
    </edge>
    <edge id=":E0_4" function="internal">
        <lane id=":E0_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="457.50,51.75 442.50,51.75"/>
    </edge>
    <edge id=":E0_5" function="internal">
        <lane id=":E0_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="457.50,51.75 454.22,50.92 451.24,48.76 449.08,45.78 448.25,42.50"/>
    </edge>
    <edge id=":E0_6" function="internal">
        <lane id=":E0_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="451.75,42.50 452.11,45.02 453.19,46.81 454.98,47.89 457.50,48.25"/>
    </edge>
    <edge id=":E0_7" function="internal">
        <lane id=":E0_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="451.75,42.50 451.75,57.50"/>
    </edge>
    <edge id=":E0_8" function="internal">
        <lane id=":E0_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="451.75,42.50 450.92,45.78 450.26,46.69"/>
    </edge>
    <edge id=":E0_13" function="internal">
        <lane id=":E0_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="450.26,46.69 448.76,48.76 445.78,50.92 442.50,51.75"/>
    </edge>
    <edge id=":E0_9" function="internal">
        <lane id=":E0_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="442.50,48.25 445.02,47.89 446.81,46.81 447.89,45.02 448.25,42.50"/>
    </edge>
    <edge id=":E0_10" function="internal">
        <lane id=":E0_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="442.50,48.25 457.50,48.25"/>
    </edge>
    <edge id=":E0_11" function="internal">
        <lane id=":E0_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="442.50,48.25 445.78,49.08 448.76,51.24 450.92,54.22 451.75,57.50"/>
    </edge>
    <edge id=":E1_0" function="internal">
        <lane id=":E1_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="448.25,157.50 447.89,154.98 446.81,153.19 445.02,152.11 442.50,151.75"/>
    </edge>
    <edge id=":E1_1" function="internal">
        <lane id=":E1_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="448.25,157.50 448.25,142.50"/>
    </edge>
    <edge id=":E1_2" function="internal">
        <lane id=":E1_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="448.25,157.50 449.08,154.22 449.74,153.31"/>
    </edge>
    <edge id=":E1_12" function="internal">
        <lane id=":E1_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="449.74,153.31 451.24,151.24 454.22,149.08 457.50,148.25"/>
    </edge>
    <edge id=":E1_3" function="internal">
        <lane id=":E1_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="457.50,151.75 454.98,152.11 453.19,153.19 452.11,154.98 451.75,157.50"/>
    </edge>
    <edge id=":E1_4" function="internal">
        <lane id=":E1_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="457.50,151.75 442.50,151.75"/>
    </edge>
    <edge id=":E1_5" function="internal">
        <lane id=":E1_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="457.50,151.75 454.22,150.92 451.24,148.76 449.08,145.78 448.25,142.50"/>
    </edge>
    <edge id=":E1_6" function="internal">
        <lane id=":E1_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="451.75,142.50 452.11,145.02 453.19,146.81 454.98,147.89 457.50,148.25"/>
    </edge>
    <edge id=":E1_7" function="internal">
        <lane id=":E1_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="451.75,142.50 451.75,157.50"/>
    </edge>
    <edge id=":E1_8" function="internal">
        <lane id=":E1_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="451.75,142.50 450.92,145.78 450.26,146.69"/>
    </edge>
    <edge id=":E1_13" function="internal">
        <lane id=":E1_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="450.26,146.69 448.76,148.76 445.78,150.92 442.50,151.75"/>
    </edge>
    <edge id=":E1_9" function="internal">
        <lane id=":E1_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="442.50,148.25 445.02,147.89 446.81,146.81 447.89,145.02 448.25,142.50"/>
    </edge>
    <edge id=":E1_10" function="internal">
        <lane id=":E1_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="442.50,148.25 457.50,148.25"/>
    </edge>
    <edge id=":E1_11" function="internal">
        <lane id=":E1_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="442.50,148.25 445.78,149.08 448.76,151.24 450.92,154.22 451.75,157.50"/>
    </edge>
    <edge id=":E2_0" function="internal">
        <lane id=":E2_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="448.25,257.50 447.89,254.98 446.81,253.19 445.02,252.11 442.50,251.75"/>
    </edge>
    <edge id=":E2_1" function="internal">
        <lane id=":E2_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="448.25,257.50 448.25,242.50"/>
    </edge>
    <edge id=":E2_2" function="internal">
        <lane id=":E2_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="448.25,257.50 449.08,254.22 449.74,253.31"/>
    </edge>
    <edge id=":E2_12" function="internal">
        <lane id=":E2_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="449.74,253.31 451.24,251.24 454.22,249.08 457.50,248.25"/>
    </edge>
    <edge id=":E2_3" function="internal">
        <lane id=":E2_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="457.50,251.75 454.98,252.11 453.19,253.19 452.11,254.98 451.75,257.50"/>
    </edge>
    <edge id=":E2_4" function="internal">
        <lane id=":E2_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="457.50,251.75 442.50,251.75"/>
    </edge>
    <edge id=":E2_5" function="internal">
        <lane id=":E2_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="457.50,251.75 454.22,250.92 451.24,248.76 449.08,245.78 448.25,242.50"/>
    </edge>
    <edge id=":E2_6" function="internal">
        <lane id=":E2_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="451.75,242.50 452.11,245.02 453.19,246.81 454.98,247.89 457.50,248.25"/>
    </edge>
    <edge id=":E2_7" function="internal">
        <lane id=":E2_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="451.75,242.50 451.75,257.50"/>
    </edge>
    <edge id=":E2_8" function="internal">
        <lane id=":E2_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="451.75,242.50 450.92,245.78 450.26,246.69"/>
    </edge>
    <edge id=":E2_13" function="internal">
        <lane id=":E2_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="450.26,246.69 448.76,248.76 445.78,250.92 442.50,251.75"/>
    </edge>
    <edge id=":E2_9" function="internal">
        <lane id=":E2_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="442.50,248.25 445.02,247.89 446.81,246.81 447.89,245.02 448.25,242.50"/>
    </edge>
    <edge id=":E2_10" function="internal">
        <lane id=":E2_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="442.50,248.25 457.50,248.25"/>
    </edge>
    <edge id=":E2_11" function="internal">
        <lane id=":E2_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="442.50,248.25 445.78,249.08 448.76,251.24 450.92,254.22 451.75,257.50"/>
    </edge>
    <edge id=":E3_0" function="internal">
        <lane id=":E3_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="448.25,357.50 447.89,354.98 446.81,353.19 445.02,352.11 442.50,351.75"/>
    </edge>
    <edge id=":E3_1" function="internal">
        <lane id=":E3_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="448.25,357.50 448.25,342.50"/>
    </edge>
    <edge id=":E3_2" function="internal">
        <lane id=":E3_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="448.25,357.50 449.08,354.22 449.74,353.31"/>
    </edge>
    <edge id=":E3_12" function="internal">
        <lane id=":E3_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="449.74,353.31 451.24,351.24 454.22,349.08 457.50,348.25"/>
    </edge>
    <edge id=":E3_3" function="internal">
        <lane id=":E3_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="457.50,351.75 454.98,352.11 453.19,353.19 452.11,354.98 451.75,357.50"/>
    </edge>
    <edge id=":E3_4" function="internal">
        <lane id=":E3_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="457.50,351.75 442.50,351.75"/>
    </edge>
    <edge id=":E3_5" function="internal">
        <lane id=":E3_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="457.50,351.75 454.22,350.92 451.24,348.76 449.08,345.78 448.25,342.50"/>
    </edge>
    <edge id=":E3_6" function="internal">
        <lane id=":E3_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="451.75,342.50 452.11,345.02 453.19,346.81 454.98,347.89 457.50,348.25"/>
    </edge>
    <edge id=":E3_7" function="internal">
        <lane id=":E3_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="451.75,342.50 451.75,357.50"/>
    </edge>
    <edge id=":E3_8" function="internal">
        <lane id=":E3_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="451.75,342.50 450.92,345.78 450.26,346.69"/>
    </edge>
    <edge id=":E3_13" function="internal">
        <lane id=":E3_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="450.26,346.69 448.76,348.76 445.78,350.92 442.50,351.75"/>
    </edge>
    <edge id=":E3_9" function="internal">
        <lane id=":E3_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="442.50,348.25 445.02,347.89 446.81,346.81 447.89,345.02 448.25,342.50"/>
    </edge>
    <edge id=":E3_10" function="internal">
        <lane id=":E3_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="442.50,348.25 457.50,348.25"/>
    </edge>
    <edge id=":E3_11" function="internal">
        <lane id=":E3_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="442.50,348.25 445.78,349.08 448.76,351.24 450.92,354.22 451.75,357.50"/>
    </edge>
    <edge id=":E4_0" function="internal">
        <lane id=":E4_0_0" index="0" speed="6.62" length="9.27" width="3.50" shape="448.25,457.50 447.89,454.98 446.81,453.19 445.02,452.11 442.50,451.75"/>
    </edge>
    <edge id=":E4_1" function="internal">
        <lane id=":E4_1_0" index="0" speed="14.00" length="15.00" width="3.50" shape="448.25,457.50 448.25,442.50"/>
    </edge>
    <edge id=":E4_2" function="internal">
        <lane id=":E4_2_0" index="0" speed="8.01" length="4.50" width="3.50" shape="448.25,457.50 449.08,454.22 449.74,453.31"/>
    </edge>
    <edge id=":E4_12" function="internal">
        <lane id=":E4_12_0" index="0" speed="8.01" length="9.63" width="3.50" shape="449.74,453.31 451.24,451.24 454.22,449.08 457.50,448.25"/>
    </edge>
    <edge id=":E4_3" function="internal">
        <lane id=":E4_3_0" index="0" speed="6.62" length="9.27" width="3.50" shape="457.50,451.75 454.98,452.11 453.19,453.19 452.11,454.98 451.75,457.50"/>
    </edge>
    <edge id=":E4_4" function="internal">
        <lane id=":E4_4_0" index="0" speed="14.00" length="15.00" width="3.50" shape="457.50,451.75 442.50,451.75"/>
    </edge>
    <edge id=":E4_5" function="internal">
        <lane id=":E4_5_0" index="0" speed="8.01" length="14.13" width="3.50" shape="457.50,451.75 454.22,450.92 451.24,448.76 449.08,445.78 448.25,442.50"/>
    </edge>
    <edge id=":E4_6" function="internal">
        <lane id=":E4_6_0" index="0" speed="6.62" length="9.27" width="3.50" shape="451.75,442.50 452.11,445.02 453.19,446.81 454.98,447.89 457.50,448.25"/>
    </edge>
    <edge id=":E4_7" function="internal">
        <lane id=":E4_7_0" index="0" speed="14.00" length="15.00" width="3.50" shape="451.75,442.50 451.75,457.50"/>
    </edge>
    <edge id=":E4_8" function="internal">
        <lane id=":E4_8_0" index="0" speed="8.01" length="4.50" width="3.50" shape="451.75,442.50 450.92,445.78 450.26,446.69"/>
    </edge>
    <edge id=":E4_13" function="internal">
        <lane id=":E4_13_0" index="0" speed="8.01" length="9.63" width="3.50" shape="450.26,446.69 448.76,448.76 445.78,450.92 442.50,451.75"/>
    </edge>
    <edge id=":E4_9" function="internal">
        <lane id=":E4_9_0" index="0" speed="6.62" length="9.27" width="3.50" shape="442.50,448.25 445.02,447.89 446.81,446.81 447.89,445.02 448.25,442.50"/>
    </edge>
    <edge id=":E4_10" function="internal">
        <lane id=":E4_10_0" index="0" speed="14.00" length="15.00" width="3.50" shape="442.50,448.25 457.50,448.25"/>
    </edge>
    <edge id=":E4_11" function="internal">
        <lane id=":E4_11_0" index="0" speed="8.01" length="14.13" width="3.50" shape="442.50,448.25 445.78,449.08 448.76,451.24 450.92,454.22 451.75,457.50"/>
    </edge>

    <edge id="A0A1" from="A0" to="A1" priority="-1">
        <lane id="A0A1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="51.75,57.50 51.75,142.50"/>
    </edge>
    <edge id="A0B0" from="A0" to="B0" priority="-1">
        <lane id="A0B0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="57.50,48.25 142.50,48.25"/>
    </edge>
    <edge id="A0bottom0" from="A0" to="bottom0" priority="-1">
        <lane id="A0bottom0_0" index="0" speed="14.00" length="42.50" width="3.50" shape="48.25,42.50 48.25,0.00"/>
    </edge>
    <edge id="A0left0" from="A0" to="left0" priority="-1">
        <lane id="A0left0_0" index="0" speed="14.00" length="42.50" width="3.50" shape="42.50,51.75 0.00,51.75"/>
    </edge>
    <edge id="A1A0" from="A1" to="A0" priority="-1">
        <lane id="A1A0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="48.25,142.50 48.25,57.50"/>
    </edge>
    <edge id="A1A2" from="A1" to="A2" priority="-1">
        <lane id="A1A2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="51.75,157.50 51.75,242.50"/>
    </edge>
    <edge id="A1B1" from="A1" to="B1" priority="-1">
        <lane id="A1B1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="57.50,148.25 142.50,148.25"/>
    </edge>
    <edge id="A1left1" from="A1" to="left1" priority="-1">
        <lane id="A1left1_0" index="0" speed="14.00" length="42.50" width="3.50" shape="42.50,151.75 0.00,151.75"/>
    </edge>
    <edge id="A2A1" from="A2" to="A1" priority="-1">
        <lane id="A2A1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="48.25,242.50 48.25,157.50"/>
    </edge>
    <edge id="A2A3" from="A2" to="A3" priority="-1">
        <lane id="A2A3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="51.75,257.50 51.75,342.50"/>
    </edge>
    <edge id="A2B2" from="A2" to="B2" priority="-1">
        <lane id="A2B2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="57.50,248.25 142.50,248.25"/>
    </edge>
    <edge id="A2left2" from="A2" to="left2" priority="-1">
        <lane id="A2left2_0" index="0" speed="14.00" length="42.50" width="3.50" shape="42.50,251.75 0.00,251.75"/>
    </edge>
    <edge id="A3A2" from="A3" to="A2" priority="-1">
        <lane id="A3A2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="48.25,342.50 48.25,257.50"/>
    </edge>
    <edge id="A3A4" from="A3" to="A4" priority="-1">
        <lane id="A3A4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="51.75,357.50 51.75,442.50"/>
    </edge>
    <edge id="A3B3" from="A3" to="B3" priority="-1">
        <lane id="A3B3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="57.50,348.25 142.50,348.25"/>
    </edge>
    <edge id="A3left3" from="A3" to="left3" priority="-1">
        <lane id="A3left3_0" index="0" speed="14.00" length="42.50" width="3.50" shape="42.50,351.75 0.00,351.75"/>
    </edge>
    <edge id="A4A3" from="A4" to="A3" priority="-1">
        <lane id="A4A3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="48.25,442.50 48.25,357.50"/>
    </edge>
    <edge id="A4B4" from="A4" to="B4" priority="-1">
        <lane id="A4B4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="57.50,448.25 142.50,448.25"/>
    </edge>
    <edge id="A4left4" from="A4" to="left4" priority="-1">
        <lane id="A4left4_0" index="0" speed="14.00" length="42.50" width="3.50" shape="42.50,451.75 0.00,451.75"/>
    </edge>
    <edge id="A4top0" from="A4" to="top0" priority="-1">
        <lane id="A4top0_0" index="0" speed="14.00" length="42.50" width="3.50" shape="51.75,457.50 51.75,500.00"/>
    </edge>
    <edge id="B0A0" from="B0" to="A0" priority="-1">
        <lane id="B0A0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="142.50,51.75 57.50,51.75"/>
    </edge>
    <edge id="B0B1" from="B0" to="B1" priority="-1">
        <lane id="B0B1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="151.75,57.50 151.75,142.50"/>
    </edge>
    <edge id="B0C0" from="B0" to="C0" priority="-1">
        <lane id="B0C0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="157.50,48.25 242.50,48.25"/>
    </edge>
    <edge id="B0bottom1" from="B0" to="bottom1" priority="-1">
        <lane id="B0bottom1_0" index="0" speed="14.00" length="42.50" width="3.50" shape="148.25,42.50 148.25,0.00"/>
    </edge>
    <edge id="B1A1" from="B1" to="A1" priority="-1">
        <lane id="B1A1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="142.50,151.75 57.50,151.75"/>
    </edge>
    <edge id="B1B0" from="B1" to="B0" priority="-1">
        <lane id="B1B0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="148.25,142.50 148.25,57.50"/>
    </edge>
    <edge id="B1B2" from="B1" to="B2" priority="-1">
        <lane id="B1B2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="151.75,157.50 151.75,242.50"/>
    </edge>
    <edge id="B1C1" from="B1" to="C1" priority="-1">
        <lane id="B1C1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="157.50,148.25 242.50,148.25"/>
    </edge>
    <edge id="B2A2" from="B2" to="A2" priority="-1">
        <lane id="B2A2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="142.50,251.75 57.50,251.75"/>
    </edge>
    <edge id="B2B1" from="B2" to="B1" priority="-1">
        <lane id="B2B1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="148.25,242.50 148.25,157.50"/>
    </edge>
    <edge id="B2B3" from="B2" to="B3" priority="-1">
        <lane id="B2B3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="151.75,257.50 151.75,342.50"/>
    </edge>
    <edge id="B2C2" from="B2" to="C2" priority="-1">
        <lane id="B2C2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="157.50,248.25 242.50,248.25"/>
    </edge>
    <edge id="B3A3" from="B3" to="A3" priority="-1">
        <lane id="B3A3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="142.50,351.75 57.50,351.75"/>
    </edge>
    <edge id="B3B2" from="B3" to="B2" priority="-1">
        <lane id="B3B2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="148.25,342.50 148.25,257.50"/>
    </edge>
    <edge id="B3B4" from="B3" to="B4" priority="-1">
        <lane id="B3B4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="151.75,357.50 151.75,442.50"/>
    </edge>
    <edge id="B3C3" from="B3" to="C3" priority="-1">
        <lane id="B3C3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="157.50,348.25 242.50,348.25"/>
    </edge>
    <edge id="B4A4" from="B4" to="A4" priority="-1">
        <lane id="B4A4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="142.50,451.75 57.50,451.75"/>
    </edge>
    <edge id="B4B3" from="B4" to="B3" priority="-1">
        <lane id="B4B3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="148.25,442.50 148.25,357.50"/>
    </edge>
    <edge id="B4C4" from="B4" to="C4" priority="-1">
        <lane id="B4C4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="157.50,448.25 242.50,448.25"/>
    </edge>
    <edge id="B4top1" from="B4" to="top1" priority="-1">
        <lane id="B4top1_0" index="0" speed="14.00" length="42.50" width="3.50" shape="151.75,457.50 151.75,500.00"/>
    </edge>
    <edge id="C0B0" from="C0" to="B0" priority="-1">
        <lane id="C0B0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="242.50,51.75 157.50,51.75"/>
    </edge>
    <edge id="C0C1" from="C0" to="C1" priority="-1">
        <lane id="C0C1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="251.75,57.50 251.75,142.50"/>
    </edge>
    <edge id="C0D0" from="C0" to="D0" priority="-1">
        <lane id="C0D0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="257.50,48.25 342.50,48.25"/>
    </edge>
    <edge id="C0bottom2" from="C0" to="bottom2" priority="-1">
        <lane id="C0bottom2_0" index="0" speed="14.00" length="42.50" width="3.50" shape="248.25,42.50 248.25,0.00"/>
    </edge>
    <edge id="C1B1" from="C1" to="B1" priority="-1">
        <lane id="C1B1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="242.50,151.75 157.50,151.75"/>
    </edge>
    <edge id="C1C0" from="C1" to="C0" priority="-1">
        <lane id="C1C0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="248.25,142.50 248.25,57.50"/>
    </edge>
    <edge id="C1C2" from="C1" to="C2" priority="-1">
        <lane id="C1C2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="251.75,157.50 251.75,242.50"/>
    </edge>
    <edge id="C1D1" from="C1" to="D1" priority="-1">
        <lane id="C1D1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="257.50,148.25 342.50,148.25"/>
    </edge>
    <edge id="C2B2" from="C2" to="B2" priority="-1">
        <lane id="C2B2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="242.50,251.75 157.50,251.75"/>
    </edge>
    <edge id="C2C1" from="C2" to="C1" priority="-1">
        <lane id="C2C1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="248.25,242.50 248.25,157.50"/>
    </edge>
    <edge id="C2C3" from="C2" to="C3" priority="-1">
        <lane id="C2C3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="251.75,257.50 251.75,342.50"/>
    </edge>
    <edge id="C2D2" from="C2" to="D2" priority="-1">
        <lane id="C2D2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="257.50,248.25 342.50,248.25"/>
    </edge>
    <edge id="C3B3" from="C3" to="B3" priority="-1">
        <lane id="C3B3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="242.50,351.75 157.50,351.75"/>
    </edge>
    <edge id="C3C2" from="C3" to="C2" priority="-1">
        <lane id="C3C2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="248.25,342.50 248.25,257.50"/>
    </edge>
    <edge id="C3C4" from="C3" to="C4" priority="-1">
        <lane id="C3C4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="251.75,357.50 251.75,442.50"/>
    </edge>
    <edge id="C3D3" from="C3" to="D3" priority="-1">
        <lane id="C3D3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="257.50,348.25 342.50,348.25"/>
    </edge>
    <edge id="C4B4" from="C4" to="B4" priority="-1">
        <lane id="C4B4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="242.50,451.75 157.50,451.75"/>
    </edge>
    <edge id="C4C3" from="C4" to="C3" priority="-1">
        <lane id="C4C3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="248.25,442.50 248.25,357.50"/>
    </edge>
    <edge id="C4D4" from="C4" to="D4" priority="-1">
        <lane id="C4D4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="257.50,448.25 342.50,448.25"/>
    </edge>
    <edge id="C4top2" from="C4" to="top2" priority="-1">
        <lane id="C4top2_0" index="0" speed="14.00" length="42.50" width="3.50" shape="251.75,457.50 251.75,500.00"/>
    </edge>
    <edge id="D0C0" from="D0" to="C0" priority="-1">
        <lane id="D0C0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="342.50,51.75 257.50,51.75"/>
    </edge>
    <edge id="D0D1" from="D0" to="D1" priority="-1">
        <lane id="D0D1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="351.75,57.50 351.75,142.50"/>
    </edge>
    <edge id="D0E0" from="D0" to="E0" priority="-1">
        <lane id="D0E0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="357.50,48.25 442.50,48.25"/>
    </edge>
    <edge id="D0bottom3" from="D0" to="bottom3" priority="-1">
        <lane id="D0bottom3_0" index="0" speed="14.00" length="42.50" width="3.50" shape="348.25,42.50 348.25,0.00"/>
    </edge>
    <edge id="D1C1" from="D1" to="C1" priority="-1">
        <lane id="D1C1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="342.50,151.75 257.50,151.75"/>
    </edge>
    <edge id="D1D0" from="D1" to="D0" priority="-1">
        <lane id="D1D0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="348.25,142.50 348.25,57.50"/>
    </edge>
    <edge id="D1D2" from="D1" to="D2" priority="-1">
        <lane id="D1D2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="351.75,157.50 351.75,242.50"/>
    </edge>
    <edge id="D1E1" from="D1" to="E1" priority="-1">
        <lane id="D1E1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="357.50,148.25 442.50,148.25"/>
    </edge>
    <edge id="D2C2" from="D2" to="C2" priority="-1">
        <lane id="D2C2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="342.50,251.75 257.50,251.75"/>
    </edge>
    <edge id="D2D1" from="D2" to="D1" priority="-1">
        <lane id="D2D1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="348.25,242.50 348.25,157.50"/>
    </edge>
    <edge id="D2D3" from="D2" to="D3" priority="-1">
        <lane id="D2D3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="351.75,257.50 351.75,342.50"/>
    </edge>
    <edge id="D2E2" from="D2" to="E2" priority="-1">
        <lane id="D2E2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="357.50,248.25 442.50,248.25"/>
    </edge>
    <edge id="D3C3" from="D3" to="C3" priority="-1">
        <lane id="D3C3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="342.50,351.75 257.50,351.75"/>
    </edge>
    <edge id="D3D2" from="D3" to="D2" priority="-1">
        <lane id="D3D2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="348.25,342.50 348.25,257.50"/>
    </edge>
    <edge id="D3D4" from="D3" to="D4" priority="-1">
        <lane id="D3D4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="351.75,357.50 351.75,442.50"/>
    </edge>
    <edge id="D3E3" from="D3" to="E3" priority="-1">
        <lane id="D3E3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="357.50,348.25 442.50,348.25"/>
    </edge>
    <edge id="D4C4" from="D4" to="C4" priority="-1">
        <lane id="D4C4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="342.50,451.75 257.50,451.75"/>
    </edge>
    <edge id="D4D3" from="D4" to="D3" priority="-1">
        <lane id="D4D3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="348.25,442.50 348.25,357.50"/>
    </edge>
    <edge id="D4E4" from="D4" to="E4" priority="-1">
        <lane id="D4E4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="357.50,448.25 442.50,448.25"/>
    </edge>
    <edge id="D4top3" from="D4" to="top3" priority="-1">
        <lane id="D4top3_0" index="0" speed="14.00" length="42.50" width="3.50" shape="351.75,457.50 351.75,500.00"/>
    </edge>
    <edge id="E0D0" from="E0" to="D0" priority="-1">
        <lane id="E0D0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="442.50,51.75 357.50,51.75"/>
    </edge>
    <edge id="E0E1" from="E0" to="E1" priority="-1">
        <lane id="E0E1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="451.75,57.50 451.75,142.50"/>
    </edge>
    <edge id="E0bottom4" from="E0" to="bottom4" priority="-1">
        <lane id="E0bottom4_0" index="0" speed="14.00" length="42.50" width="3.50" shape="448.25,42.50 448.25,0.00"/>
    </edge>
    <edge id="E0right0" from="E0" to="right0" priority="-1">
        <lane id="E0right0_0" index="0" speed="14.00" length="42.50" width="3.50" shape="457.50,48.25 500.00,48.25"/>
    </edge>
    <edge id="E1D1" from="E1" to="D1" priority="-1">
        <lane id="E1D1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="442.50,151.75 357.50,151.75"/>
    </edge>
    <edge id="E1E0" from="E1" to="E0" priority="-1">
        <lane id="E1E0_0" index="0" speed="14.00" length="85.00" width="3.50" shape="448.25,142.50 448.25,57.50"/>
    </edge>
    <edge id="E1E2" from="E1" to="E2" priority="-1">
        <lane id="E1E2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="451.75,157.50 451.75,242.50"/>
    </edge>
    <edge id="E1right1" from="E1" to="right1" priority="-1">
        <lane id="E1right1_0" index="0" speed="14.00" length="42.50" width="3.50" shape="457.50,148.25 500.00,148.25"/>
    </edge>
    <edge id="E2D2" from="E2" to="D2" priority="-1">
        <lane id="E2D2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="442.50,251.75 357.50,251.75"/>
    </edge>
    <edge id="E2E1" from="E2" to="E1" priority="-1">
        <lane id="E2E1_0" index="0" speed="14.00" length="85.00" width="3.50" shape="448.25,242.50 448.25,157.50"/>
    </edge>
    <edge id="E2E3" from="E2" to="E3" priority="-1">
        <lane id="E2E3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="451.75,257.50 451.75,342.50"/>
    </edge>
    <edge id="E2right2" from="E2" to="right2" priority="-1">
        <lane id="E2right2_0" index="0" speed="14.00" length="42.50" width="3.50" shape="457.50,248.25 500.00,248.25"/>
    </edge>
    <edge id="E3D3" from="E3" to="D3" priority="-1">
        <lane id="E3D3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="442.50,351.75 357.50,351.75"/>
    </edge>
    <edge id="E3E2" from="E3" to="E2" priority="-1">
        <lane id="E3E2_0" index="0" speed="14.00" length="85.00" width="3.50" shape="448.25,342.50 448.25,257.50"/>
    </edge>
    <edge id="E3E4" from="E3" to="E4" priority="-1">
        <lane id="E3E4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="451.75,357.50 451.75,442.50"/>
    </edge>
    <edge id="E3right3" from="E3" to="right3" priority="-1">
        <lane id="E3right3_0" index="0" speed="14.00" length="42.50" width="3.50" shape="457.50,348.25 500.00,348.25"/>
    </edge>
    <edge id="E4D4" from="E4" to="D4" priority="-1">
        <lane id="E4D4_0" index="0" speed="14.00" length="85.00" width="3.50" shape="442.50,451.75 357.50,451.75"/>
    </edge>
    <edge id="E4E3" from="E4" to="E3" priority="-1">
        <lane id="E4E3_0" index="0" speed="14.00" length="85.00" width="3.50" shape="448.25,442.50 448.25,357.50"/>
    </edge>
    <edge id="E4right4" from="E4" to="right4" priority="-1">
        <lane id="E4right4_0" index="0" speed="14.00" length="42.50" width="3.50" shape="457.50,448.25 500.00,448.25"/>
    </edge>
    <edge id="E4top4" from="E4" to="top4" priority="-1">
        <lane id="E4top4_0" index="0" speed="14.00" length="42.50" width="3.50" shape="451.75,457.50 451.75,500.00"/>
    </edge>
    <edge id="bottom0A0" from="bottom0" to="A0" priority="-1">
        <lane id="bottom0A0_0" index="0" speed="14.00" length="42.50" width="3.50" shape="51.75,0.00 51.75,42.50"/>
    </edge>
    <edge id="bottom1B0" from="bottom1" to="B0" priority="-1">
        <lane id="bottom1B0_0" index="0" speed="14.00" length="42.50" width="3.50" shape="151.75,0.00 151.75,42.50"/>
    </edge>
    <edge id="bottom2C0" from="bottom2" to="C0" priority="-1">
        <lane id="bottom2C0_0" index="0" speed="14.00" length="42.50" width="3.50" shape="251.75,0.00 251.75,42.50"/>
    </edge>
    <edge id="bottom3D0" from="bottom3" to="D0" priority="-1">
        <lane id="bottom3D0_0" index="0" speed="14.00" length="42.50" width="3.50" shape="351.75,0.00 351.75,42.50"/>
    </edge>
    <edge id="bottom4E0" from="bottom4" to="E0" priority="-1">
        <lane id="bottom4E0_0" index="0" speed="14.00" length="42.50" width="3.50" shape="451.75,0.00 451.75,42.50"/>
    </edge>
    <edge id="left0A0" from="left0" to="A0" priority="-1">
        <lane id="left0A0_0" index="0" speed="14.00" length="42.50" width="3.50" shape="0.00,48.25 42.50,48.25"/>
    </edge>
    <edge id="left1A1" from="left1" to="A1" priority="-1">
        <lane id="left1A1_0" index="0" speed="14.00" length="42.50" width="3.50" shape="0.00,148.25 42.50,148.25"/>
    </edge>
    <edge id="left2A2" from="left2" to="A2" priority="-1">
        <lane id="left2A2_0" index="0" speed="14.00" length="42.50" width="3.50" shape="0.00,248.25 42.50,248.25"/>
    </edge>
    <edge id="left3A3" from="left3" to="A3" priority="-1">
        <lane id="left3A3_0" index="0" speed="14.00" length="42.50" width="3.50" shape="0.00,348.25 42.50,348.25"/>
    </edge>
    <edge id="left4A4" from="left4" to="A4" priority="-1">
        <lane id="left4A4_0" index="0" speed="14.00" length="42.50" width="3.50" shape="0.00,448.25 42.50,448.25"/>
    </edge>
    <edge id="right0E0" from="right0" to="E0" priority="-1">
        <lane id="right0E0_0" index="0" speed="14.00" length="42.50" width="3.50" shape="500.00,51.75 457.50,51.75"/>
    </edge>
    <edge id="right1E1" from="right1" to="E1" priority="-1">
        <lane id="right1E1_0" index="0" speed="14.00" length="42.50" width="3.50" shape="500.00,151.75 457.50,151.75"/>
    </edge>
    <edge id="right2E2" from="right2" to="E2" priority="-1">
        <lane id="right2E2_0" index="0" speed="14.00" length="42.50" width="3.50" shape="500.00,251.75 457.50,251.75"/>
    </edge>
    <edge id="right3E3" from="right3" to="E3" priority="-1">
        <lane id="right3E3_0" index="0" speed="14.00" length="42.50" width="3.50" shape="500.00,351.75 457.50,351.75"/>
    </edge>
    <edge id="right4E4" from="right4" to="E4" priority="-1">
        <lane id="right4E4_0" index="0" speed="14.00" length="42.50" width="3.50" shape="500.00,451.75 457.50,451.75"/>
    </edge>
    <edge id="top0A4" from="top0" to="A4" priority="-1">
        <lane id="top0A4_0" index="0" speed="14.00" length="42.50" width="3.50" shape="48.25,500.00 48.25,457.50"/>
    </edge>
    <edge id="top1B4" from="top1" to="B4" priority="-1">
        <lane id="top1B4_0" index="0" speed="14.00" length="42.50" width="3.50" shape="148.25,500.00 148.25,457.50"/>
    </edge>
    <edge id="top2C4" from="top2" to="C4" priority="-1">
        <lane id="top2C4_0" index="0" speed="14.00" length="42.50" width="3.50" shape="248.25,500.00 248.25,457.50"/>
    </edge>
    <edge id="top3D4" from="top3" to="D4" priority="-1">
        <lane id="top3D4_0" index="0" speed="14.00" length="42.50" width="3.50" shape="348.25,500.00 348.25,457.50"/>
    </edge>
    <edge id="top4E4" from="top4" to="E4" priority="-1">
        <lane id="top4E4_0" index="0" speed="14.00" length="42.50" width="3.50" shape="448.25,500.00 448.25,457.50"/>
    </edge>

    <junction id="A0" type="priority" x="50.00" y="50.00" incLanes="A1A0_0 B0A0_0 bottom0A0_0 left0A0_0" intLanes=":A0_0_0 :A0_1_0 :A0_12_0 :A0_3_0 :A0_4_0 :A0_5_0 :A0_6_0 :A0_7_0 :A0_13_0 :A0_9_0 :A0_10_0 :A0_11_0" shape="46.50,57.50 53.50,57.50 53.94,55.28 54.50,54.50 55.28,53.94 56.28,53.61 57.50,53.50 57.50,46.50 55.28,46.06 54.50,45.50 53.94,44.72 53.61,43.72 53.50,42.50 46.50,42.50 46.06,44.72 45.50,45.50 44.72,46.06 43.72,46.39 42.50,46.50 42.50,53.50 44.72,53.94 45.50,54.50 46.06,55.28 46.39,56.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="A1" type="priority" x="50.00" y="150.00" incLanes="A2A1_0 B1A1_0 A0A1_0 left1A1_0" intLanes=":A1_0_0 :A1_1_0 :A1_12_0 :A1_3_0 :A1_4_0 :A1_5_0 :A1_6_0 :A1_7_0 :A1_13_0 :A1_9_0 :A1_10_0 :A1_11_0" shape="46.50,157.50 53.50,157.50 53.94,155.28 54.50,154.50 55.28,153.94 56.28,153.61 57.50,153.50 57.50,146.50 55.28,146.06 54.50,145.50 53.94,144.72 53.61,143.72 53.50,142.50 46.50,142.50 46.06,144.72 45.50,145.50 44.72,146.06 43.72,146.39 42.50,146.50 42.50,153.50 44.72,153.94 45.50,154.50 46.06,155.28 46.39,156.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="A2" type="priority" x="50.00" y="250.00" incLanes="A3A2_0 B2A2_0 A1A2_0 left2A2_0" intLanes=":A2_0_0 :A2_1_0 :A2_12_0 :A2_3_0 :A2_4_0 :A2_5_0 :A2_6_0 :A2_7_0 :A2_13_0 :A2_9_0 :A2_10_0 :A2_11_0" shape="46.50,257.50 53.50,257.50 53.94,255.28 54.50,254.50 55.28,253.94 56.28,253.61 57.50,253.50 57.50,246.50 55.28,246.06 54.50,245.50 53.94,244.72 53.61,243.72 53.50,242.50 46.50,242.50 46.06,244.72 45.50,245.50 44.72,246.06 43.72,246.39 42.50,246.50 42.50,253.50 44.72,253.94 45.50,254.50 46.06,255.28 46.39,256.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="A3" type="priority" x="50.00" y="350.00" incLanes="A4A3_0 B3A3_0 A2A3_0 left3A3_0" intLanes=":A3_0_0 :A3_1_0 :A3_12_0 :A3_3_0 :A3_4_0 :A3_5_0 :A3_6_0 :A3_7_0 :A3_13_0 :A3_9_0 :A3_10_0 :A3_11_0" shape="46.50,357.50 53.50,357.50 53.94,355.28 54.50,354.50 55.28,353.94 56.28,353.61 57.50,353.50 57.50,346.50 55.28,346.06 54.50,345.50 53.94,344.72 53.61,343.72 53.50,342.50 46.50,342.50 46.06,344.72 45.50,345.50 44.72,346.06 43.72,346.39 42.50,346.50 42.50,353.50 44.72,353.94 45.50,354.50 46.06,355.28 46.39,356.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="A4" type="priority" x="50.00" y="450.00" incLanes="top0A4_0 B4A4_0 A3A4_0 left4A4_0" intLanes=":A4_0_0 :A4_1_0 :A4_12_0 :A4_3_0 :A4_4_0 :A4_5_0 :A4_6_0 :A4_7_0 :A4_13_0 :A4_9_0 :A4_10_0 :A4_11_0" shape="46.50,457.50 53.50,457.50 53.94,455.28 54.50,454.50 55.28,453.94 56.28,453.61 57.50,453.50 57.50,446.50 55.28,446.06 54.50,445.50 53.94,444.72 53.61,443.72 53.50,442.50 46.50,442.50 46.06,444.72 45.50,445.50 44.72,446.06 43.72,446.39 42.50,446.50 42.50,453.50 44.72,453.94 45.50,454.50 46.06,455.28 46.39,456.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="B0" type="priority" x="150.00" y="50.00" incLanes="B1B0_0 C0B0_0 bottom1B0_0 A0B0_0" intLanes=":B0_0_0 :B0_1_0 :B0_12_0 :B0_3_0 :B0_4_0 :B0_5_0 :B0_6_0 :B0_7_0 :B0_13_0 :B0_9_0 :B0_10_0 :B0_11_0" shape="146.50,57.50 153.50,57.50 153.94,55.28 154.50,54.50 155.28,53.94 156.28,53.61 157.50,53.50 157.50,46.50 155.28,46.06 154.50,45.50 153.94,44.72 153.61,43.72 153.50,42.50 146.50,42.50 146.06,44.72 145.50,45.50 144.72,46.06 143.72,46.39 142.50,46.50 142.50,53.50 144.72,53.94 145.50,54.50 146.06,55.28 146.39,56.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="B1" type="priority" x="150.00" y="150.00" incLanes="B2B1_0 C1B1_0 B0B1_0 A1B1_0" intLanes=":B1_0_0 :B1_1_0 :B1_12_0 :B1_3_0 :B1_4_0 :B1_5_0 :B1_6_0 :B1_7_0 :B1_13_0 :B1_9_0 :B1_10_0 :B1_11_0" shape="146.50,157.50 153.50,157.50 153.94,155.28 154.50,154.50 155.28,153.94 156.28,153.61 157.50,153.50 157.50,146.50 155.28,146.06 154.50,145.50 153.94,144.72 153.61,143.72 153.50,142.50 146.50,142.50 146.06,144.72 145.50,145.50 144.72,146.06 143.72,146.39 142.50,146.50 142.50,153.50 144.72,153.94 145.50,154.50 146.06,155.28 146.39,156.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="B2" type="priority" x="150.00" y="250.00" incLanes="B3B2_0 C2B2_0 B1B2_0 A2B2_0" intLanes=":B2_0_0 :B2_1_0 :B2_12_0 :B2_3_0 :B2_4_0 :B2_5_0 :B2_6_0 :B2_7_0 :B2_13_0 :B2_9_0 :B2_10_0 :B2_11_0" shape="146.50,257.50 153.50,257.50 153.94,255.28 154.50,254.50 155.28,253.94 156.28,253.61 157.50,253.50 157.50,246.50 155.28,246.06 154.50,245.50 153.94,244.72 153.61,243.72 153.50,242.50 146.50,242.50 146.06,244.72 145.50,245.50 144.72,246.06 143.72,246.39 142.50,246.50 142.50,253.50 144.72,253.94 145.50,254.50 146.06,255.28 146.39,256.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="B3" type="priority" x="150.00" y="350.00" incLanes="B4B3_0 C3B3_0 B2B3_0 A3B3_0" intLanes=":B3_0_0 :B3_1_0 :B3_12_0 :B3_3_0 :B3_4_0 :B3_5_0 :B3_6_0 :B3_7_0 :B3_13_0 :B3_9_0 :B3_10_0 :B3_11_0" shape="146.50,357.50 153.50,357.50 153.94,355.28 154.50,354.50 155.28,353.94 156.28,353.61 157.50,353.50 157.50,346.50 155.28,346.06 154.50,345.50 153.94,344.72 153.61,343.72 153.50,342.50 146.50,342.50 146.06,344.72 145.50,345.50 144.72,346.06 143.72,346.39 142.50,346.50 142.50,353.50 144.72,353.94 145.50,354.50 146.06,355.28 146.39,356.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="B4" type="priority" x="150.00" y="450.00" incLanes="top1B4_0 C4B4_0 B3B4_0 A4B4_0" intLanes=":B4_0_0 :B4_1_0 :B4_12_0 :B4_3_0 :B4_4_0 :B4_5_0 :B4_6_0 :B4_7_0 :B4_13_0 :B4_9_0 :B4_10_0 :B4_11_0" shape="146.50,457.50 153.50,457.50 153.94,455.28 154.50,454.50 155.28,453.94 156.28,453.61 157.50,453.50 157.50,446.50 155.28,446.06 154.50,445.50 153.94,444.72 153.61,443.72 153.50,442.50 146.50,442.50 146.06,444.72 145.50,445.50 144.72,446.06 143.72,446.39 142.50,446.50 142.50,453.50 144.72,453.94 145.50,454.50 146.06,455.28 146.39,456.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="C0" type="priority" x="250.00" y="50.00" incLanes="C1C0_0 D0C0_0 bottom2C0_0 B0C0_0" intLanes=":C0_0_0 :C0_1_0 :C0_12_0 :C0_3_0 :C0_4_0 :C0_5_0 :C0_6_0 :C0_7_0 :C0_13_0 :C0_9_0 :C0_10_0 :C0_11_0" shape="246.50,57.50 253.50,57.50 253.94,55.28 254.50,54.50 255.28,53.94 256.28,53.61 257.50,53.50 257.50,46.50 255.28,46.06 254.50,45.50 253.94,44.72 253.61,43.72 253.50,42.50 246.50,42.50 246.06,44.72 245.50,45.50 244.72,46.06 243.72,46.39 242.50,46.50 242.50,53.50 244.72,53.94 245.50,54.50 246.06,55.28 246.39,56.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="C1" type="priority" x="250.00" y="150.00" incLanes="C2C1_0 D1C1_0 C0C1_0 B1C1_0" intLanes=":C1_0_0 :C1_1_0 :C1_12_0 :C1_3_0 :C1_4_0 :C1_5_0 :C1_6_0 :C1_7_0 :C1_13_0 :C1_9_0 :C1_10_0 :C1_11_0" shape="246.50,157.50 253.50,157.50 253.94,155.28 254.50,154.50 255.28,153.94 256.28,153.61 257.50,153.50 257.50,146.50 255.28,146.06 254.50,145.50 253.94,144.72 253.61,143.72 253.50,142.50 246.50,142.50 246.06,144.72 245.50,145.50 244.72,146.06 243.72,146.39 242.50,146.50 242.50,153.50 244.72,153.94 245.50,154.50 246.06,155.28 246.39,156.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="C2" type="priority" x="250.00" y="250.00" incLanes="C3C2_0 D2C2_0 C1C2_0 B2C2_0" intLanes=":C2_0_0 :C2_1_0 :C2_12_0 :C2_3_0 :C2_4_0 :C2_5_0 :C2_6_0 :C2_7_0 :C2_13_0 :C2_9_0 :C2_10_0 :C2_11_0" shape="246.50,257.50 253.50,257.50 253.94,255.28 254.50,254.50 255.28,253.94 256.28,253.61 257.50,253.50 257.50,246.50 255.28,246.06 254.50,245.50 253.94,244.72 253.61,243.72 253.50,242.50 246.50,242.50 246.06,244.72 245.50,245.50 244.72,246.06 243.72,246.39 242.50,246.50 242.50,253.50 244.72,253.94 245.50,254.50 246.06,255.28 246.39,256.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="C3" type="priority" x="250.00" y="350.00" incLanes="C4C3_0 D3C3_0 C2C3_0 B3C3_0" intLanes=":C3_0_0 :C3_1_0 :C3_12_0 :C3_3_0 :C3_4_0 :C3_5_0 :C3_6_0 :C3_7_0 :C3_13_0 :C3_9_0 :C3_10_0 :C3_11_0" shape="246.50,357.50 253.50,357.50 253.94,355.28 254.50,354.50 255.28,353.94 256.28,353.61 257.50,353.50 257.50,346.50 255.28,346.06 254.50,345.50 253.94,344.72 253.61,343.72 253.50,342.50 246.50,342.50 246.06,344.72 245.50,345.50 244.72,346.06 243.72,346.39 242.50,346.50 242.50,353.50 244.72,353.94 245.50,354.50 246.06,355.28 246.39,356.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="C4" type="priority" x="250.00" y="450.00" incLanes="top2C4_0 D4C4_0 C3C4_0 B4C4_0" intLanes=":C4_0_0 :C4_1_0 :C4_12_0 :C4_3_0 :C4_4_0 :C4_5_0 :C4_6_0 :C4_7_0 :C4_13_0 :C4_9_0 :C4_10_0 :C4_11_0" shape="246.50,457.50 253.50,457.50 253.94,455.28 254.50,454.50 255.28,453.94 256.28,453.61 257.50,453.50 257.50,446.50 255.28,446.06 254.50,445.50 253.94,444.72 253.61,443.72 253.50,442.50 246.50,442.50 246.06,444.72 245.50,445.50 244.72,446.06 243.72,446.39 242.50,446.50 242.50,453.50 244.72,453.94 245.50,454.50 246.06,455.28 246.39,456.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="D0" type="priority" x="350.00" y="50.00" incLanes="D1D0_0 E0D0_0 bottom3D0_0 C0D0_0" intLanes=":D0_0_0 :D0_1_0 :D0_12_0 :D0_3_0 :D0_4_0 :D0_5_0 :D0_6_0 :D0_7_0 :D0_13_0 :D0_9_0 :D0_10_0 :D0_11_0" shape="346.50,57.50 353.50,57.50 353.94,55.28 354.50,54.50 355.28,53.94 356.28,53.61 357.50,53.50 357.50,46.50 355.28,46.06 354.50,45.50 353.94,44.72 353.61,43.72 353.50,42.50 346.50,42.50 346.06,44.72 345.50,45.50 344.72,46.06 343.72,46.39 342.50,46.50 342.50,53.50 344.72,53.94 345.50,54.50 346.06,55.28 346.39,56.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="D1" type="priority" x="350.00" y="150.00" incLanes="D2D1_0 E1D1_0 D0D1_0 C1D1_0" intLanes=":D1_0_0 :D1_1_0 :D1_12_0 :D1_3_0 :D1_4_0 :D1_5_0 :D1_6_0 :D1_7_0 :D1_13_0 :D1_9_0 :D1_10_0 :D1_11_0" shape="346.50,157.50 353.50,157.50 353.94,155.28 354.50,154.50 355.28,153.94 356.28,153.61 357.50,153.50 357.50,146.50 355.28,146.06 354.50,145.50 353.94,144.72 353.61,143.72 353.50,142.50 346.50,142.50 346.06,144.72 345.50,145.50 344.72,146.06 343.72,146.39 342.50,146.50 342.50,153.50 344.72,153.94 345.50,154.50 346.06,155.28 346.39,156.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="D2" type="priority" x="350.00" y="250.00" incLanes="D3D2_0 E2D2_0 D1D2_0 C2D2_0" intLanes=":D2_0_0 :D2_1_0 :D2_12_0 :D2_3_0 :D2_4_0 :D2_5_0 :D2_6_0 :D2_7_0 :D2_13_0 :D2_9_0 :D2_10_0 :D2_11_0" shape="346.50,257.50 353.50,257.50 353.94,255.28 354.50,254.50 355.28,253.94 356.28,253.61 357.50,253.50 357.50,246.50 355.28,246.06 354.50,245.50 353.94,244.72 353.61,243.72 353.50,242.50 346.50,242.50 346.06,244.72 345.50,245.50 344.72,246.06 343.72,246.39 342.50,246.50 342.50,253.50 344.72,253.94 345.50,254.50 346.06,255.28 346.39,256.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="D3" type="priority" x="350.00" y="350.00" incLanes="D4D3_0 E3D3_0 D2D3_0 C3D3_0" intLanes=":D3_0_0 :D3_1_0 :D3_12_0 :D3_3_0 :D3_4_0 :D3_5_0 :D3_6_0 :D3_7_0 :D3_13_0 :D3_9_0 :D3_10_0 :D3_11_0" shape="346.50,357.50 353.50,357.50 353.94,355.28 354.50,354.50 355.28,353.94 356.28,353.61 357.50,353.50 357.50,346.50 355.28,346.06 354.50,345.50 353.94,344.72 353.61,343.72 353.50,342.50 346.50,342.50 346.06,344.72 345.50,345.50 344.72,346.06 343.72,346.39 342.50,346.50 342.50,353.50 344.72,353.94 345.50,354.50 346.06,355.28 346.39,356.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="D4" type="priority" x="350.00" y="450.00" incLanes="top3D4_0 E4D4_0 D3D4_0 C4D4_0" intLanes=":D4_0_0 :D4_1_0 :D4_12_0 :D4_3_0 :D4_4_0 :D4_5_0 :D4_6_0 :D4_7_0 :D4_13_0 :D4_9_0 :D4_10_0 :D4_11_0" shape="346.50,457.50 353.50,457.50 353.94,455.28 354.50,454.50 355.28,453.94 356.28,453.61 357.50,453.50 357.50,446.50 355.28,446.06 354.50,445.50 353.94,444.72 353.61,443.72 353.50,442.50 346.50,442.50 346.06,444.72 345.50,445.50 344.72,446.06 343.72,446.39 342.50,446.50 342.50,453.50 344.72,453.94 345.50,454.50 346.06,455.28 346.39,456.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="E0" type="priority" x="450.00" y="50.00" incLanes="E1E0_0 right0E0_0 bottom4E0_0 D0E0_0" intLanes=":E0_0_0 :E0_1_0 :E0_12_0 :E0_3_0 :E0_4_0 :E0_5_0 :E0_6_0 :E0_7_0 :E0_13_0 :E0_9_0 :E0_10_0 :E0_11_0" shape="446.50,57.50 453.50,57.50 453.94,55.28 454.50,54.50 455.28,53.94 456.28,53.61 457.50,53.50 457.50,46.50 455.28,46.06 454.50,45.50 453.94,44.72 453.61,43.72 453.50,42.50 446.50,42.50 446.06,44.72 445.50,45.50 444.72,46.06 443.72,46.39 442.50,46.50 442.50,53.50 444.72,53.94 445.50,54.50 446.06,55.28 446.39,56.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="E1" type="priority" x="450.00" y="150.00" incLanes="E2E1_0 right1E1_0 E0E1_0 D1E1_0" intLanes=":E1_0_0 :E1_1_0 :E1_12_0 :E1_3_0 :E1_4_0 :E1_5_0 :E1_6_0 :E1_7_0 :E1_13_0 :E1_9_0 :E1_10_0 :E1_11_0" shape="446.50,157.50 453.50,157.50 453.94,155.28 454.50,154.50 455.28,153.94 456.28,153.61 457.50,153.50 457.50,146.50 455.28,146.06 454.50,145.50 453.94,144.72 453.61,143.72 453.50,142.50 446.50,142.50 446.06,144.72 445.50,145.50 444.72,146.06 443.72,146.39 442.50,146.50 442.50,153.50 444.72,153.94 445.50,154.50 446.06,155.28 446.39,156.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="E2" type="priority" x="450.00" y="250.00" incLanes="E3E2_0 right2E2_0 E1E2_0 D2E2_0" intLanes=":E2_0_0 :E2_1_0 :E2_12_0 :E2_3_0 :E2_4_0 :E2_5_0 :E2_6_0 :E2_7_0 :E2_13_0 :E2_9_0 :E2_10_0 :E2_11_0" shape="446.50,257.50 453.50,257.50 453.94,255.28 454.50,254.50 455.28,253.94 456.28,253.61 457.50,253.50 457.50,246.50 455.28,246.06 454.50,245.50 453.94,244.72 453.61,243.72 453.50,242.50 446.50,242.50 446.06,244.72 445.50,245.50 444.72,246.06 443.72,246.39 442.50,246.50 442.50,253.50 444.72,253.94 445.50,254.50 446.06,255.28 446.39,256.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="E3" type="priority" x="450.00" y="350.00" incLanes="E4E3_0 right3E3_0 E2E3_0 D3E3_0" intLanes=":E3_0_0 :E3_1_0 :E3_12_0 :E3_3_0 :E3_4_0 :E3_5_0 :E3_6_0 :E3_7_0 :E3_13_0 :E3_9_0 :E3_10_0 :E3_11_0" shape="446.50,357.50 453.50,357.50 453.94,355.28 454.50,354.50 455.28,353.94 456.28,353.61 457.50,353.50 457.50,346.50 455.28,346.06 454.50,345.50 453.94,344.72 453.61,343.72 453.50,342.50 446.50,342.50 446.06,344.72 445.50,345.50 444.72,346.06 443.72,346.39 442.50,346.50 442.50,353.50 444.72,353.94 445.50,354.50 446.06,355.28 446.39,356.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="E4" type="priority" x="450.00" y="450.00" incLanes="top4E4_0 right4E4_0 E3E4_0 D4E4_0" intLanes=":E4_0_0 :E4_1_0 :E4_12_0 :E4_3_0 :E4_4_0 :E4_5_0 :E4_6_0 :E4_7_0 :E4_13_0 :E4_9_0 :E4_10_0 :E4_11_0" shape="446.50,457.50 453.50,457.50 453.94,455.28 454.50,454.50 455.28,453.94 456.28,453.61 457.50,453.50 457.50,446.50 455.28,446.06 454.50,445.50 453.94,444.72 453.61,443.72 453.50,442.50 446.50,442.50 446.06,444.72 445.50,445.50 444.72,446.06 443.72,446.39 442.50,446.50 442.50,453.50 444.72,453.94 445.50,454.50 446.06,455.28 446.39,456.28">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="000000000000" foes="111100110000" cont="0"/>
        <request index="2"  response="000011000000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="0"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="000000000000" foes="110000111100" cont="0"/>
        <request index="8"  response="000000000011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="0"/>
    </junction>
    <junction id="bottom0" type="dead_end" x="50.00" y="0.00" incLanes="A0bottom0_0" intLanes="" shape="50.00,0.00 46.50,0.00 50.00,0.00" fringe="outer"/>
    <junction id="bottom1" type="dead_end" x="150.00" y="0.00" incLanes="B0bottom1_0" intLanes="" shape="150.00,0.00 146.50,0.00 150.00,0.00" fringe="outer"/>
    <junction id="bottom2" type="dead_end" x="250.00" y="0.00" incLanes="C0bottom2_0" intLanes="" shape="250.00,0.00 246.50,0.00 250.00,0.00" fringe="outer"/>
    <junction id="bottom3" type="dead_end" x="350.00" y="0.00" incLanes="D0bottom3_0" intLanes="" shape="350.00,0.00 346.50,0.00 350.00,0.00" fringe="outer"/>
    <junction id="bottom4" type="dead_end" x="450.00" y="0.00" incLanes="E0bottom4_0" intLanes="" shape="450.00,0.00 446.50,0.00 450.00,0.00" fringe="outer"/>
    <junction id="left0" type="dead_end" x="0.00" y="50.00" incLanes="A0left0_0" intLanes="" shape="0.00,50.00 0.00,53.50 0.00,50.00" fringe="outer"/>
    <junction id="left1" type="dead_end" x="0.00" y="150.00" incLanes="A1left1_0" intLanes="" shape="0.00,150.00 0.00,153.50 0.00,150.00" fringe="outer"/>
    <junction id="left2" type="dead_end" x="0.00" y="250.00" incLanes="A2left2_0" intLanes="" shape="0.00,250.00 0.00,253.50 0.00,250.00" fringe="outer"/>
    <junction id="left3" type="dead_end" x="0.00" y="350.00" incLanes="A3left3_0" intLanes="" shape="0.00,350.00 0.00,353.50 0.00,350.00" fringe="outer"/>
    <junction id="left4" type="dead_end" x="0.00" y="450.00" incLanes="A4left4_0" intLanes="" shape="0.00,450.00 0.00,453.50 0.00,450.00" fringe="outer"/>
    <junction id="right0" type="dead_end" x="500.00" y="50.00" incLanes="E0right0_0" intLanes="" shape="500.00,50.00 500.00,46.50 500.00,50.00" fringe="outer"/>
    <junction id="right1" type="dead_end" x="500.00" y="150.00" incLanes="E1right1_0" intLanes="" shape="500.00,150.00 500.00,146.50 500.00,150.00" fringe="outer"/>
    <junction id="right2" type="dead_end" x="500.00" y="250.00" incLanes="E2right2_0" intLanes="" shape="500.00,250.00 500.00,246.50 500.00,250.00" fringe="outer"/>
    <junction id="right3" type="dead_end" x="500.00" y="350.00" incLanes="E3right3_0" intLanes="" shape="500.00,350.00 500.00,346.50 500.00,350.00" fringe="outer"/>
    <junction id="right4" type="dead_end" x="500.00" y="450.00" incLanes="E4right4_0" intLanes="" shape="500.00,450.00 500.00,446.50 500.00,450.00" fringe="outer"/>
    <junction id="top0" type="dead_end" x="50.00" y="500.00" incLanes="A4top0_0" intLanes="" shape="50.00,500.00 53.50,500.00 50.00,500.00" fringe="outer"/>
    <junction id="top1" type="dead_end" x="150.00" y="500.00" incLanes="B4top1_0" intLanes="" shape="150.00,500.00 153.50,500.00 150.00,500.00" fringe="outer"/>
    <junction id="top2" type="dead_end" x="250.00" y="500.00" incLanes="C4top2_0" intLanes="" shape="250.00,500.00 253.50,500.00 250.00,500.00" fringe="outer"/>
    <junction id="top3" type="dead_end" x="350.00" y="500.00" incLanes="D4top3_0" intLanes="" shape="350.00,500.00 353.50,500.00 350.00,500.00" fringe="outer"/>
    <junction id="top4" type="dead_end" x="450.00" y="500.00" incLanes="E4top4_0" intLanes="" shape="450.00,500.00 453.50,500.00 450.00,500.00" fringe="outer"/>

    <junction id=":A0_12_0" type="internal" x="49.74" y="53.31" incLanes=":A0_2_0 bottom0A0_0" intLanes=":A0_4_0 :A0_5_0 :A0_6_0 :A0_7_0 :A0_10_0 :A0_11_0"/>
    <junction id=":A0_13_0" type="internal" x="50.26" y="46.69" incLanes=":A0_8_0 A1A0_0" intLanes=":A0_0_0 :A0_1_0 :A0_4_0 :A0_5_0 :A0_10_0 :A0_11_0"/>
    <junction id=":A1_12_0" type="internal" x="49.74" y="153.31" incLanes=":A1_2_0 A0A1_0" intLanes=":A1_4_0 :A1_5_0 :A1_6_0 :A1_7_0 :A1_10_0 :A1_11_0"/>
    <junction id=":A1_13_0" type="internal" x="50.26" y="146.69" incLanes=":A1_8_0 A2A1_0" intLanes=":A1_0_0 :A1_1_0 :A1_4_0 :A1_5_0 :A1_10_0 :A1_11_0"/>
    <junction id=":A2_12_0" type="internal" x="49.74" y="253.31" incLanes=":A2_2_0 A1A2_0" intLanes=":A2_4_0 :A2_5_0 :A2_6_0 :A2_7_0 :A2_10_0 :A2_11_0"/>
    <junction id=":A2_13_0" type="internal" x="50.26" y="246.69" incLanes=":A2_8_0 A3A2_0" intLanes=":A2_0_0 :A2_1_0 :A2_4_0 :A2_5_0 :A2_10_0 :A2_11_0"/>
    <junction id=":A3_12_0" type="internal" x="49.74" y="353.31" incLanes=":A3_2_0 A2A3_0" intLanes=":A3_4_0 :A3_5_0 :A3_6_0 :A3_7_0 :A3_10_0 :A3_11_0"/>
    <junction id=":A3_13_0" type="internal" x="50.26" y="346.69" incLanes=":A3_8_0 A4A3_0" intLanes=":A3_0_0 :A3_1_0 :A3_4_0 :A3_5_0 :A3_10_0 :A3_11_0"/>
    <junction id=":A4_12_0" type="internal" x="49.74" y="453.31" incLanes=":A4_2_0 A3A4_0" intLanes=":A4_4_0 :A4_5_0 :A4_6_0 :A4_7_0 :A4_10_0 :A4_11_0"/>
    <junction id=":A4_13_0" type="internal" x="50.26" y="446.69" incLanes=":A4_8_0 top0A4_0" intLanes=":A4_0_0 :A4_1_0 :A4_4_0 :A4_5_0 :A4_10_0 :A4_11_0"/>
    <junction id=":B0_12_0" type="internal" x="149.74" y="53.31" incLanes=":B0_2_0 bottom1B0_0" intLanes=":B0_4_0 :B0_5_0 :B0_6_0 :B0_7_0 :B0_10_0 :B0_11_0"/>
    <junction id=":B0_13_0" type="internal" x="150.26" y="46.69" incLanes=":B0_8_0 B1B0_0" intLanes=":B0_0_0 :B0_1_0 :B0_4_0 :B0_5_0 :B0_10_0 :B0_11_0"/>
    <junction id=":B1_12_0" type="internal" x="149.74" y="153.31" incLanes=":B1_2_0 B0B1_0" intLanes=":B1_4_0 :B1_5_0 :B1_6_0 :B1_7_0 :B1_10_0 :B1_11_0"/>
    <junction id=":B1_13_0" type="internal" x="150.26" y="146.69" incLanes=":B1_8_0 B2B1_0" intLanes=":B1_0_0 :B1_1_0 :B1_4_0 :B1_5_0 :B1_10_0 :B1_11_0"/>
    <junction id=":B2_12_0" type="internal" x="149.74" y="253.31" incLanes=":B2_2_0 B1B2_0" intLanes=":B2_4_0 :B2_5_0 :B2_6_0 :B2_7_0 :B2_10_0 :B2_11_0"/>
    <junction id=":B2_13_0" type="internal" x="150.26" y="246.69" incLanes=":B2_8_0 B3B2_0" intLanes=":B2_0_0 :B2_1_0 :B2_4_0 :B2_5_0 :B2_10_0 :B2_11_0"/>
    <junction id=":B3_12_0" type="internal" x="149.74" y="353.31" incLanes=":B3_2_0 B2B3_0" intLanes=":B3_4_0 :B3_5_0 :B3_6_0 :B3_7_0 :B3_10_0 :B3_11_0"/>
    <junction id=":B3_13_0" type="internal" x="150.26" y="346.69" incLanes=":B3_8_0 B4B3_0" intLanes=":B3_0_0 :B3_1_0 :B3_4_0 :B3_5_0 :B3_10_0 :B3_11_0"/>
    <junction id=":B4_12_0" type="internal" x="149.74" y="453.31" incLanes=":B4_2_0 B3B4_0" intLanes=":B4_4_0 :B4_5_0 :B4_6_0 :B4_7_0 :B4_10_0 :B4_11_0"/>
    <junction id=":B4_13_0" type="internal" x="150.26" y="446.69" incLanes=":B4_8_0 top1B4_0" intLanes=":B4_0_0 :B4_1_0 :B4_4_0 :B4_5_0 :B4_10_0 :B4_11_0"/>
    <junction id=":C0_12_0" type="internal" x="249.74" y="53.31" incLanes=":C0_2_0 bottom2C0_0" intLanes=":C0_4_0 :C0_5_0 :C0_6_0 :C0_7_0 :C0_10_0 :C0_11_0"/>
    <junction id=":C0_13_0" type="internal" x="250.26" y="46.69" incLanes=":C0_8_0 C1C0_0" intLanes=":C0_0_0 :C0_1_0 :C0_4_0 :C0_5_0 :C0_10_0 :C0_11_0"/>
    <junction id=":C1_12_0" type="internal" x="249.74" y="153.31" incLanes=":C1_2_0 C0C1_0" intLanes=":C1_4_0 :C1_5_0 :C1_6_0 :C1_7_0 :C1_10_0 :C1_11_0"/>
    <junction id=":C1_13_0" type="internal" x="250.26" y="146.69" incLanes=":C1_8_0 C2C1_0" intLanes=":C1_0_0 :C1_1_0 :C1_4_0 :C1_5_0 :C1_10_0 :C1_11_0"/>
    <junction id=":C2_12_0" type="internal" x="249.74" y="253.31" incLanes=":C2_2_0 C1C2_0" intLanes=":C2_4_0 :C2_5_0 :C2_6_0 :C2_7_0 :C2_10_0 :C2_11_0"/>
    <junction id=":C2_13_0" type="internal" x="250.26" y="246.69" incLanes=":C2_8_0 C3C2_0" intLanes=":C2_0_0 :C2_1_0 :C2_4_0 :C2_5_0 :C2_10_0 :C2_11_0"/>
    <junction id=":C3_12_0" type="internal" x="249.74" y="353.31" incLanes=":C3_2_0 C2C3_0" intLanes=":C3_4_0 :C3_5_0 :C3_6_0 :C3_7_0 :C3_10_0 :C3_11_0"/>
    <junction id=":C3_13_0" type="internal" x="250.26" y="346.69" incLanes=":C3_8_0 C4C3_0" intLanes=":C3_0_0 :C3_1_0 :C3_4_0 :C3_5_0 :C3_10_0 :C3_11_0"/>
    <junction id=":C4_12_0" type="internal" x="249.74" y="453.31" incLanes=":C4_2_0 C3C4_0" intLanes=":C4_4_0 :C4_5_0 :C4_6_0 :C4_7_0 :C4_10_0 :C4_11_0"/>
    <junction id=":C4_13_0" type="internal" x="250.26" y="446.69" incLanes=":C4_8_0 top2C4_0" intLanes=":C4_0_0 :C4_1_0 :C4_4_0 :C4_5_0 :C4_10_0 :C4_11_0"/>
    <junction id=":D0_12_0" type="internal" x="349.74" y="53.31" incLanes=":D0_2_0 bottom3D0_0" intLanes=":D0_4_0 :D0_5_0 :D0_6_0 :D0_7_0 :D0_10_0 :D0_11_0"/>
    <junction id=":D0_13_0" type="internal" x="350.26" y="46.69" incLanes=":D0_8_0 D1D0_0" intLanes=":D0_0_0 :D0_1_0 :D0_4_0 :D0_5_0 :D0_10_0 :D0_11_0"/>
    <junction id=":D1_12_0" type="internal" x="349.74" y="153.31" incLanes=":D1_2_0 D0D1_0" intLanes=":D1_4_0 :D1_5_0 :D1_6_0 :D1_7_0 :D1_10_0 :D1_11_0"/>
    <junction id=":D1_13_0" type="internal" x="350.26" y="146.69" incLanes=":D1_8_0 D2D1_0" intLanes=":D1_0_0 :D1_1_0 :D1_4_0 :D1_5_0 :D1_10_0 :D1_11_0"/>
    <junction id=":D2_12_0" type="internal" x="349.74" y="253.31" incLanes=":D2_2_0 D1D2_0" intLanes=":D2_4_0 :D2_5_0 :D2_6_0 :D2_7_0 :D2_10_0 :D2_11_0"/>
    <junction id=":D2_13_0" type="internal" x="350.26" y="246.69" incLanes=":D2_8_0 D3D2_0" intLanes=":D2_0_0 :D2_1_0 :D2_4_0 :D2_5_0 :D2_10_0 :D2_11_0"/>
    <junction id=":D3_12_0" type="internal" x="349.74" y="353.31" incLanes=":D3_2_0 D2D3_0" intLanes=":D3_4_0 :D3_5_0 :D3_6_0 :D3_7_0 :D3_10_0 :D3_11_0"/>
    <junction id=":D3_13_0" type="internal" x="350.26" y="346.69" incLanes=":D3_8_0 D4D3_0" intLanes=":D3_0_0 :D3_1_0 :D3_4_0 :D3_5_0 :D3_10_0 :D3_11_0"/>
    <junction id=":D4_12_0" type="internal" x="349.74" y="453.31" incLanes=":D4_2_0 D3D4_0" intLanes=":D4_4_0 :D4_5_0 :D4_6_0 :D4_7_0 :D4_10_0 :D4_11_0"/>
    <junction id=":D4_13_0" type="internal" x="350.26" y="446.69" incLanes=":D4_8_0 top3D4_0" intLanes=":D4_0_0 :D4_1_0 :D4_4_0 :D4_5_0 :D4_10_0 :D4_11_0"/>
    <junction id=":E0_12_0" type="internal" x="449.74" y="53.31" incLanes=":E0_2_0 bottom4E0_0" intLanes=":E0_4_0 :E0_5_0 :E0_6_0 :E0_7_0 :E0_10_0 :E0_11_0"/>
    <junction id=":E0_13_0" type="internal" x="450.26" y="46.69" incLanes=":E0_8_0 E1E0_0" intLanes=":E0_0_0 :E0_1_0 :E0_4_0 :E0_5_0 :E0_10_0 :E0_11_0"/>
    <junction id=":E1_12_0" type="internal" x="449.74" y="153.31" incLanes=":E1_2_0 E0E1_0" intLanes=":E1_4_0 :E1_5_0 :E1_6_0 :E1_7_0 :E1_10_0 :E1_11_0"/>
    <junction id=":E1_13_0" type="internal" x="450.26" y="146.69" incLanes=":E1_8_0 E2E1_0" intLanes=":E1_0_0 :E1_1_0 :E1_4_0 :E1_5_0 :E1_10_0 :E1_11_0"/>
    <junction id=":E2_12_0" type="internal" x="449.74" y="253.31" incLanes=":E2_2_0 E1E2_0" intLanes=":E2_4_0 :E2_5_0 :E2_6_0 :E2_7_0 :E2_10_0 :E2_11_0"/>
    <junction id=":E2_13_0" type="internal" x="450.26" y="246.69" incLanes=":E2_8_0 E3E2_0" intLanes=":E2_0_0 :E2_1_0 :E2_4_0 :E2_5_0 :E2_10_0 :E2_11_0"/>
    <junction id=":E3_12_0" type="internal" x="449.74" y="353.31" incLanes=":E3_2_0 E2E3_0" intLanes=":E3_4_0 :E3_5_0 :E3_6_0 :E3_7_0 :E3_10_0 :E3_11_0"/>
    <junction id=":E3_13_0" type="internal" x="450.26" y="346.69" incLanes=":E3_8_0 E4E3_0" intLanes=":E3_0_0 :E3_1_0 :E3_4_0 :E3_5_0 :E3_10_0 :E3_11_0"/>
    <junction id=":E4_12_0" type="internal" x="449.74" y="453.31" incLanes=":E4_2_0 E3E4_0" intLanes=":E4_4_0 :E4_5_0 :E4_6_0 :E4_7_0 :E4_10_0 :E4_11_0"/>
    <junction id=":E4_13_0" type="internal" x="450.26" y="446.69" incLanes=":E4_8_0 top4E4_0" intLanes=":E4_0_0 :E4_1_0 :E4_4_0 :E4_5_0 :E4_10_0 :E4_11_0"/>

    <connection from="A0A1" to="A1B1" fromLane="0" toLane="0" via=":A1_6_0" dir="r" state="M"/>
    <connection from="A0A1" to="A1A2" fromLane="0" toLane="0" via=":A1_7_0" dir="s" state="M"/>
    <connection from="A0A1" to="A1left1" fromLane="0" toLane="0" via=":A1_8_0" dir="l" state="m"/>
    <connection from="A0B0" to="B0bottom1" fromLane="0" toLane="0" via=":B0_9_0" dir="r" state="m"/>
    <connection from="A0B0" to="B0C0" fromLane="0" toLane="0" via=":B0_10_0" dir="s" state="m"/>
    <connection from="A0B0" to="B0B1" fromLane="0" toLane="0" via=":B0_11_0" dir="l" state="m"/>
    <connection from="A1A0" to="A0left0" fromLane="0" toLane="0" via=":A0_0_0" dir="r" state="M"/>
    <connection from="A1A0" to="A0bottom0" fromLane="0" toLane="0" via=":A0_1_0" dir="s" state="M"/>
    <connection from="A1A0" to="A0B0" fromLane="0" toLane="0" via=":A0_2_0" dir="l" state="m"/>
    <connection from="A1A2" to="A2B2" fromLane="0" toLane="0" via=":A2_6_0" dir="r" state="M"/>
    <connection from="A1A2" to="A2A3" fromLane="0" toLane="0" via=":A2_7_0" dir="s" state="M"/>
    <connection from="A1A2" to="A2left2" fromLane="0" toLane="0" via=":A2_8_0" dir="l" state="m"/>
    <connection from="A1B1" to="B1B0" fromLane="0" toLane="0" via=":B1_9_0" dir="r" state="m"/>
    <connection from="A1B1" to="B1C1" fromLane="0" toLane="0" via=":B1_10_0" dir="s" state="m"/>
    <connection from="A1B1" to="B1B2" fromLane="0" toLane="0" via=":B1_11_0" dir="l" state="m"/>
    <connection from="A2A1" to="A1left1" fromLane="0" toLane="0" via=":A1_0_0" dir="r" state="M"/>
    <connection from="A2A1" to="A1A0" fromLane="0" toLane="0" via=":A1_1_0" dir="s" state="M"/>
    <connection from="A2A1" to="A1B1" fromLane="0" toLane="0" via=":A1_2_0" dir="l" state="m"/>
    <connection from="A2A3" to="A3B3" fromLane="0" toLane="0" via=":A3_6_0" dir="r" state="M"/>
    <connection from="A2A3" to="A3A4" fromLane="0" toLane="0" via=":A3_7_0" dir="s" state="M"/>
    <connection from="A2A3" to="A3left3" fromLane="0" toLane="0" via=":A3_8_0" dir="l" state="m"/>
    <connection from="A2B2" to="B2B1" fromLane="0" toLane="0" via=":B2_9_0" dir="r" state="m"/>
    <connection from="A2B2" to="B2C2" fromLane="0" toLane="0" via=":B2_10_0" dir="s" state="m"/>
    <connection from="A2B2" to="B2B3" fromLane="0" toLane="0" via=":B2_11_0" dir="l" state="m"/>
    <connection from="A3A2" to="A2left2" fromLane="0" toLane="0" via=":A2_0_0" dir="r" state="M"/>
    <connection from="A3A2" to="A2A1" fromLane="0" toLane="0" via=":A2_1_0" dir="s" state="M"/>
    <connection from="A3A2" to="A2B2" fromLane="0" toLane="0" via=":A2_2_0" dir="l" state="m"/>
    <connection from="A3A4" to="A4B4" fromLane="0" toLane="0" via=":A4_6_0" dir="r" state="M"/>
    <connection from="A3A4" to="A4top0" fromLane="0" toLane="0" via=":A4_7_0" dir="s" state="M"/>
    <connection from="A3A4" to="A4left4" fromLane="0" toLane="0" via=":A4_8_0" dir="l" state="m"/>
    <connection from="A3B3" to="B3B2" fromLane="0" toLane="0" via=":B3_9_0" dir="r" state="m"/>
    <connection from="A3B3" to="B3C3" fromLane="0" toLane="0" via=":B3_10_0" dir="s" state="m"/>
    <connection from="A3B3" to="B3B4" fromLane="0" toLane="0" via=":B3_11_0" dir="l" state="m"/>
    <connection from="A4A3" to="A3left3" fromLane="0" toLane="0" via=":A3_0_0" dir="r" state="M"/>
    <connection from="A4A3" to="A3A2" fromLane="0" toLane="0" via=":A3_1_0" dir="s" state="M"/>
    <connection from="A4A3" to="A3B3" fromLane="0" toLane="0" via=":A3_2_0" dir="l" state="m"/>
    <connection from="A4B4" to="B4B3" fromLane="0" toLane="0" via=":B4_9_0" dir="r" state="m"/>
    <connection from="A4B4" to="B4C4" fromLane="0" toLane="0" via=":B4_10_0" dir="s" state="m"/>
    <connection from="A4B4" to="B4top1" fromLane="0" toLane="0" via=":B4_11_0" dir="l" state="m"/>
    <connection from="B0A0" to="A0A1" fromLane="0" toLane="0" via=":A0_3_0" dir="r" state="m"/>
    <connection from="B0A0" to="A0left0" fromLane="0" toLane="0" via=":A0_4_0" dir="s" state="m"/>
    <connection from="B0A0" to="A0bottom0" fromLane="0" toLane="0" via=":A0_5_0" dir="l" state="m"/>
    <connection from="B0B1" to="B1C1" fromLane="0" toLane="0" via=":B1_6_0" dir="r" state="M"/>
    <connection from="B0B1" to="B1B2" fromLane="0" toLane="0" via=":B1_7_0" dir="s" state="M"/>
    <connection from="B0B1" to="B1A1" fromLane="0" toLane="0" via=":B1_8_0" dir="l" state="m"/>
    <connection from="B0C0" to="C0bottom2" fromLane="0" toLane="0" via=":C0_9_0" dir="r" state="m"/>
    <connection from="B0C0" to="C0D0" fromLane="0" toLane="0" via=":C0_10_0" dir="s" state="m"/>
    <connection from="B0C0" to="C0C1" fromLane="0" toLane="0" via=":C0_11_0" dir="l" state="m"/>
    <connection from="B1A1" to="A1A2" fromLane="0" toLane="0" via=":A1_3_0" dir="r" state="m"/>
    <connection from="B1A1" to="A1left1" fromLane="0" toLane="0" via=":A1_4_0" dir="s" state="m"/>
    <connection from="B1A1" to="A1A0" fromLane="0" toLane="0" via=":A1_5_0" dir="l" state="m"/>
    <connection from="B1B0" to="B0A0" fromLane="0" toLane="0" via=":B0_0_0" dir="r" state="M"/>
    <connection from="B1B0" to="B0bottom1" fromLane="0" toLane="0" via=":B0_1_0" dir="s" state="M"/>
    <connection from="B1B0" to="B0C0" fromLane="0" toLane="0" via=":B0_2_0" dir="l" state="m"/>
    <connection from="B1B2" to="B2C2" fromLane="0" toLane="0" via=":B2_6_0" dir="r" state="M"/>
    <connection from="B1B2" to="B2B3" fromLane="0" toLane="0" via=":B2_7_0" dir="s" state="M"/>
    <connection from="B1B2" to="B2A2" fromLane="0" toLane="0" via=":B2_8_0" dir="l" state="m"/>
    <connection from="B1C1" to="C1C0" fromLane="0" toLane="0" via=":C1_9_0" dir="r" state="m"/>
    <connection from="B1C1" to="C1D1" fromLane="0" toLane="0" via=":C1_10_0" dir="s" state="m"/>
    <connection from="B1C1" to="C1C2" fromLane="0" toLane="0" via=":C1_11_0" dir="l" state="m"/>
    <connection from="B2A2" to="A2A3" fromLane="0" toLane="0" via=":A2_3_0" dir="r" state="m"/>
    <connection from="B2A2" to="A2left2" fromLane="0" toLane="0" via=":A2_4_0" dir="s" state="m"/>
    <connection from="B2A2" to="A2A1" fromLane="0" toLane="0" via=":A2_5_0" dir="l" state="m"/>
    <connection from="B2B1" to="B1A1" fromLane="0" toLane="0" via=":B1_0_0" dir="r" state="M"/>
    <connection from="B2B1" to="B1B0" fromLane="0" toLane="0" via=":B1_1_0" dir="s" state="M"/>
    <connection from="B2B1" to="B1C1" fromLane="0" toLane="0" via=":B1_2_0" dir="l" state="m"/>
    <connection from="B2B3" to="B3C3" fromLane="0" toLane="0" via=":B3_6_0" dir="r" state="M"/>
    <connection from="B2B3" to="B3B4" fromLane="0" toLane="0" via=":B3_7_0" dir="s" state="M"/>
    <connection from="B2B3" to="B3A3" fromLane="0" toLane="0" via=":B3_8_0" dir="l" state="m"/>
    <connection from="B2C2" to="C2C1" fromLane="0" toLane="0" via=":C2_9_0" dir="r" state="m"/>
    <connection from="B2C2" to="C2D2" fromLane="0" toLane="0" via=":C2_10_0" dir="s" state="m"/>
    <connection from="B2C2" to="C2C3" fromLane="0" toLane="0" via=":C2_11_0" dir="l" state="m"/>
    <connection from="B3A3" to="A3A4" fromLane="0" toLane="0" via=":A3_3_0" dir="r" state="m"/>
    <connection from="B3A3" to="A3left3" fromLane="0" toLane="0" via=":A3_4_0" dir="s" state="m"/>
    <connection from="B3A3" to="A3A2" fromLane="0" toLane="0" via=":A3_5_0" dir="l" state="m"/>
    <connection from="B3B2" to="B2A2" fromLane="0" toLane="0" via=":B2_0_0" dir="r" state="M"/>
    <connection from="B3B2" to="B2B1" fromLane="0" toLane="0" via=":B2_1_0" dir="s" state="M"/>
    <connection from="B3B2" to="B2C2" fromLane="0" toLane="0" via=":B2_2_0" dir="l" state="m"/>
    <connection from="B3B4" to="B4C4" fromLane="0" toLane="0" via=":B4_6_0" dir="r" state="M"/>
    <connection from="B3B4" to="B4top1" fromLane="0" toLane="0" via=":B4_7_0" dir="s" state="M"/>
    <connection from="B3B4" to="B4A4" fromLane="0" toLane="0" via=":B4_8_0" dir="l" state="m"/>
    <connection from="B3C3" to="C3C2" fromLane="0" toLane="0" via=":C3_9_0" dir="r" state="m"/>
    <connection from="B3C3" to="C3D3" fromLane="0" toLane="0" via=":C3_10_0" dir="s" state="m"/>
    <connection from="B3C3" to="C3C4" fromLane="0" toLane="0" via=":C3_11_0" dir="l" state="m"/>
    <connection from="B4A4" to="A4top0" fromLane="0" toLane="0" via=":A4_3_0" dir="r" state="m"/>
    <connection from="B4A4" to="A4left4" fromLane="0" toLane="0" via=":A4_4_0" dir="s" state="m"/>
    <connection from="B4A4" to="A4A3" fromLane="0" toLane="0" via=":A4_5_0" dir="l" state="m"/>
    <connection from="B4B3" to="B3A3" fromLane="0" toLane="0" via=":B3_0_0" dir="r" state="M"/>
    <connection from="B4B3" to="B3B2" fromLane="0" toLane="0" via=":B3_1_0" dir="s" state="M"/>
    <connection from="B4B3" to="B3C3" fromLane="0" toLane="0" via=":B3_2_0" dir="l" state="m"/>
    <connection from="B4C4" to="C4C3" fromLane="0" toLane="0" via=":C4_9_0" dir="r" state="m"/>
    <connection from="B4C4" to="C4D4" fromLane="0" toLane="0" via=":C4_10_0" dir="s" state="m"/>
    <connection from="B4C4" to="C4top2" fromLane="0" toLane="0" via=":C4_11_0" dir="l" state="m"/>
    <connection from="C0B0" to="B0B1" fromLane="0" toLane="0" via=":B0_3_0" dir="r" state="m"/>
    <connection from="C0B0" to="B0A0" fromLane="0" toLane="0" via=":B0_4_0" dir="s" state="m"/>
    <connection from="C0B0" to="B0bottom1" fromLane="0" toLane="0" via=":B0_5_0" dir="l" state="m"/>
    <connection from="C0C1" to="C1D1" fromLane="0" toLane="0" via=":C1_6_0" dir="r" state="M"/>
    <connection from="C0C1" to="C1C2" fromLane="0" toLane="0" via=":C1_7_0" dir="s" state="M"/>
    <connection from="C0C1" to="C1B1" fromLane="0" toLane="0" via=":C1_8_0" dir="l" state="m"/>
    <connection from="C0D0" to="D0bottom3" fromLane="0" toLane="0" via=":D0_9_0" dir="r" state="m"/>
    <connection from="C0D0" to="D0E0" fromLane="0" toLane="0" via=":D0_10_0" dir="s" state="m"/>
    <connection from="C0D0" to="D0D1" fromLane="0" toLane="0" via=":D0_11_0" dir="l" state="m"/>
    <connection from="C1B1" to="B1B2" fromLane="0" toLane="0" via=":B1_3_0" dir="r" state="m"/>
    <connection from="C1B1" to="B1A1" fromLane="0" toLane="0" via=":B1_4_0" dir="s" state="m"/>
    <connection from="C1B1" to="B1B0" fromLane="0" toLane="0" via=":B1_5_0" dir="l" state="m"/>
    <connection from="C1C0" to="C0B0" fromLane="0" toLane="0" via=":C0_0_0" dir="r" state="M"/>
    <connection from="C1C0" to="C0bottom2" fromLane="0" toLane="0" via=":C0_1_0" dir="s" state="M"/>
    <connection from="C1C0" to="C0D0" fromLane="0" toLane="0" via=":C0_2_0" dir="l" state="m"/>
    <connection from="C1C2" to="C2D2" fromLane="0" toLane="0" via=":C2_6_0" dir="r" state="M"/>
    <connection from="C1C2" to="C2C3" fromLane="0" toLane="0" via=":C2_7_0" dir="s" state="M"/>
    <connection from="C1C2" to="C2B2" fromLane="0" toLane="0" via=":C2_8_0" dir="l" state="m"/>
    <connection from="C1D1" to="D1D0" fromLane="0" toLane="0" via=":D1_9_0" dir="r" state="m"/>
    <connection from="C1D1" to="D1E1" fromLane="0" toLane="0" via=":D1_10_0" dir="s" state="m"/>
    <connection from="C1D1" to="D1D2" fromLane="0" toLane="0" via=":D1_11_0" dir="l" state="m"/>
    <connection from="C2B2" to="B2B3" fromLane="0" toLane="0" via=":B2_3_0" dir="r" state="m"/>
    <connection from="C2B2" to="B2A2" fromLane="0" toLane="0" via=":B2_4_0" dir="s" state="m"/>
    <connection from="C2B2" to="B2B1" fromLane="0" toLane="0" via=":B2_5_0" dir="l" state="m"/>
    <connection from="C2C1" to="C1B1" fromLane="0" toLane="0" via=":C1_0_0" dir="r" state="M"/>
    <connection from="C2C1" to="C1C0" fromLane="0" toLane="0" via=":C1_1_0" dir="s" state="M"/>
    <connection from="C2C1" to="C1D1" fromLane="0" toLane="0" via=":C1_2_0" dir="l" state="m"/>
    <connection from="C2C3" to="C3D3" fromLane="0" toLane="0" via=":C3_6_0" dir="r" state="M"/>
    <connection from="C2C3" to="C3C4" fromLane="0" toLane="0" via=":C3_7_0" dir="s" state="M"/>
    <connection from="C2C3" to="C3B3" fromLane="0" toLane="0" via=":C3_8_0" dir="l" state="m"/>
    <connection from="C2D2" to="D2D1" fromLane="0" toLane="0" via=":D2_9_0" dir="r" state="m"/>
    <connection from="C2D2" to="D2E2" fromLane="0" toLane="0" via=":D2_10_0" dir="s" state="m"/>
    <connection from="C2D2" to="D2D3" fromLane="0" toLane="0" via=":D2_11_0" dir="l" state="m"/>
    <connection from="C3B3" to="B3B4" fromLane="0" toLane="0" via=":B3_3_0" dir="r" state="m"/>
    <connection from="C3B3" to="B3A3" fromLane="0" toLane="0" via=":B3_4_0" dir="s" state="m"/>
    <connection from="C3B3" to="B3B2" fromLane="0" toLane="0" via=":B3_5_0" dir="l" state="m"/>
    <connection from="C3C2" to="C2B2" fromLane="0" toLane="0" via=":C2_0_0" dir="r" state="M"/>
    <connection from="C3C2" to="C2C1" fromLane="0" toLane="0" via=":C2_1_0" dir="s" state="M"/>
    <connection from="C3C2" to="C2D2" fromLane="0" toLane="0" via=":C2_2_0" dir="l" state="m"/>
    <connection from="C3C4" to="C4D4" fromLane="0" toLane="0" via=":C4_6_0" dir="r" state="M"/>
    <connection from="C3C4" to="C4top2" fromLane="0" toLane="0" via=":C4_7_0" dir="s" state="M"/>
    <connection from="C3C4" to="C4B4" fromLane="0" toLane="0" via=":C4_8_0" dir="l" state="m"/>
    <connection from="C3D3" to="D3D2" fromLane="0" toLane="0" via=":D3_9_0" dir="r" state="m"/>
    <connection from="C3D3" to="D3E3" fromLane="0" toLane="0" via=":D3_10_0" dir="s" state="m"/>
    <connection from="C3D3" to="D3D4" fromLane="0" toLane="0" via=":D3_11_0" dir="l" state="m"/>
    <connection from="C4B4" to="B4top1" fromLane="0" toLane="0" via=":B4_3_0" dir="r" state="m"/>
    <connection from="C4B4" to="B4A4" fromLane="0" toLane="0" via=":B4_4_0" dir="s" state="m"/>
    <connection from="C4B4" to="B4B3" fromLane="0" toLane="0" via=":B4_5_0" dir="l" state="m"/>
    <connection from="C4C3" to="C3B3" fromLane="0" toLane="0" via=":C3_0_0" dir="r" state="M"/>
    <connection from="C4C3" to="C3C2" fromLane="0" toLane="0" via=":C3_1_0" dir="s" state="M"/>
    <connection from="C4C3" to="C3D3" fromLane="0" toLane="0" via=":C3_2_0" dir="l" state="m"/>
    <connection from="C4D4" to="D4D3" fromLane="0" toLane="0" via=":D4_9_0" dir="r" state="m"/>
    <connection from="C4D4" to="D4E4" fromLane="0" toLane="0" via=":D4_10_0" dir="s" state="m"/>
    <connection from="C4D4" to="D4top3" fromLane="0" toLane="0" via=":D4_11_0" dir="l" state="m"/>
    <connection from="D0C0" to="C0C1" fromLane="0" toLane="0" via=":C0_3_0" dir="r" state="m"/>
    <connection from="D0C0" to="C0B0" fromLane="0" toLane="0" via=":C0_4_0" dir="s" state="m"/>
    <connection from="D0C0" to="C0bottom2" fromLane="0" toLane="0" via=":C0_5_0" dir="l" state="m"/>
    <connection from="D0D1" to="D1E1" fromLane="0" toLane="0" via=":D1_6_0" dir="r" state="M"/>
    <connection from="D0D1" to="D1D2" fromLane="0" toLane="0" via=":D1_7_0" dir="s" state="M"/>
    <connection from="D0D1" to="D1C1" fromLane="0" toLane="0" via=":D1_8_0" dir="l" state="m"/>
    <connection from="D0E0" to="E0bottom4" fromLane="0" toLane="0" via=":E0_9_0" dir="r" state="m"/>
    <connection from="D0E0" to="E0right0" fromLane="0" toLane="0" via=":E0_10_0" dir="s" state="m"/>
    <connection from="D0E0" to="E0E1" fromLane="0" toLane="0" via=":E0_11_0" dir="l" state="m"/>
    <connection from="D1C1" to="C1C2" fromLane="0" toLane="0" via=":C1_3_0" dir="r" state="m"/>
    <connection from="D1C1" to="C1B1" fromLane="0" toLane="0" via=":C1_4_0" dir="s" state="m"/>
    <connection from="D1C1" to="C1C0" fromLane="0" toLane="0" via=":C1_5_0" dir="l" state="m"/>
    <connection from="D1D0" to="D0C0" fromLane="0" toLane="0" via=":D0_0_0" dir="r" state="M"/>
    <connection from="D1D0" to="D0bottom3" fromLane="0" toLane="0" via=":D0_1_0" dir="s" state="M"/>
    <connection from="D1D0" to="D0E0" fromLane="0" toLane="0" via=":D0_2_0" dir="l" state="m"/>
    <connection from="D1D2" to="D2E2" fromLane="0" toLane="0" via=":D2_6_0" dir="r" state="M"/>
    <connection from="D1D2" to="D2D3" fromLane="0" toLane="0" via=":D2_7_0" dir="s" state="M"/>
    <connection from="D1D2" to="D2C2" fromLane="0" toLane="0" via=":D2_8_0" dir="l" state="m"/>
    <connection from="D1E1" to="E1E0" fromLane="0" toLane="0" via=":E1_9_0" dir="r" state="m"/>
    <connection from="D1E1" to="E1right1" fromLane="0" toLane="0" via=":E1_10_0" dir="s" state="m"/>
    <connection from="D1E1" to="E1E2" fromLane="0" toLane="0" via=":E1_11_0" dir="l" state="m"/>
    <connection from="D2C2" to="C2C3" fromLane="0" toLane="0" via=":C2_3_0" dir="r" state="m"/>
    <connection from="D2C2" to="C2B2" fromLane="0" toLane="0" via=":C2_4_0" dir="s" state="m"/>
    <connection from="D2C2" to="C2C1" fromLane="0" toLane="0" via=":C2_5_0" dir="l" state="m"/>
    <connection from="D2D1" to="D1C1" fromLane="0" toLane="0" via=":D1_0_0" dir="r" state="M"/>
    <connection from="D2D1" to="D1D0" fromLane="0" toLane="0" via=":D1_1_0" dir="s" state="M"/>
    <connection from="D2D1" to="D1E1" fromLane="0" toLane="0" via=":D1_2_0" dir="l" state="m"/>
    <connection from="D2D3" to="D3E3" fromLane="0" toLane="0" via=":D3_6_0" dir="r" state="M"/>
    <connection from="D2D3" to="D3D4" fromLane="0" toLane="0" via=":D3_7_0" dir="s" state="M"/>
    <connection from="D2D3" to="D3C3" fromLane="0" toLane="0" via=":D3_8_0" dir="l" state="m"/>
    <connection from="D2E2" to="E2E1" fromLane="0" toLane="0" via=":E2_9_0" dir="r" state="m"/>
    <connection from="D2E2" to="E2right2" fromLane="0" toLane="0" via=":E2_10_0" dir="s" state="m"/>
    <connection from="D2E2" to="E2E3" fromLane="0" toLane="0" via=":E2_11_0" dir="l" state="m"/>
    <connection from="D3C3" to="C3C4" fromLane="0" toLane="0" via=":C3_3_0" dir="r" state="m"/>
    <connection from="D3C3" to="C3B3" fromLane="0" toLane="0" via=":C3_4_0" dir="s" state="m"/>
    <connection from="D3C3" to="C3C2" fromLane="0" toLane="0" via=":C3_5_0" dir="l" state="m"/>
    <connection from="D3D2" to="D2C2" fromLane="0" toLane="0" via=":D2_0_0" dir="r" state="M"/>
    <connection from="D3D2" to="D2D1" fromLane="0" toLane="0" via=":D2_1_0" dir="s" state="M"/>
    <connection from="D3D2" to="D2E2" fromLane="0" toLane="0" via=":D2_2_0" dir="l" state="m"/>
    <connection from="D3D4" to="D4E4" fromLane="0" toLane="0" via=":D4_6_0" dir="r" state="M"/>
    <connection from="D3D4" to="D4top3" fromLane="0" toLane="0" via=":D4_7_0" dir="s" state="M"/>
    <connection from="D3D4" to="D4C4" fromLane="0" toLane="0" via=":D4_8_0" dir="l" state="m"/>
    <connection from="D3E3" to="E3E2" fromLane="0" toLane="0" via=":E3_9_0" dir="r" state="m"/>
    <connection from="D3E3" to="E3right3" fromLane="0" toLane="0" via=":E3_10_0" dir="s" state="m"/>
    <connection from="D3E3" to="E3E4" fromLane="0" toLane="0" via=":E3_11_0" dir="l" state="m"/>
    <connection from="D4C4" to="C4top2" fromLane="0" toLane="0" via=":C4_3_0" dir="r" state="m"/>
    <connection from="D4C4" to="C4B4" fromLane="0" toLane="0" via=":C4_4_0" dir="s" state="m"/>
    <connection from="D4C4" to="C4C3" fromLane="0" toLane="0" via=":C4_5_0" dir="l" state="m"/>
    <connection from="D4D3" to="D3C3" fromLane="0" toLane="0" via=":D3_0_0" dir="r" state="M"/>
    <connection from="D4D3" to="D3D2" fromLane="0" toLane="0" via=":D3_1_0" dir="s" state="M"/>
    <connection from="D4D3" to="D3E3" fromLane="0" toLane="0" via=":D3_2_0" dir="l" state="m"/>
    <connection from="D4E4" to="E4E3" fromLane="0" toLane="0" via=":E4_9_0" dir="r" state="m"/>
    <connection from="D4E4" to="E4right4" fromLane="0" toLane="0" via=":E4_10_0" dir="s" state="m"/>
    <connection from="D4E4" to="E4top4" fromLane="0" toLane="0" via=":E4_11_0" dir="l" state="m"/>
    <connection from="E0D0" to="D0D1" fromLane="0" toLane="0" via=":D0_3_0" dir="r" state="m"/>
    <connection from="E0D0" to="D0C0" fromLane="0" toLane="0" via=":D0_4_0" dir="s" state="m"/>
    <connection from="E0D0" to="D0bottom3" fromLane="0" toLane="0" via=":D0_5_0" dir="l" state="m"/>
    <connection from="E0E1" to="E1right1" fromLane="0" toLane="0" via=":E1_6_0" dir="r" state="M"/>
    <connection from="E0E1" to="E1E2" fromLane="0" toLane="0" via=":E1_7_0" dir="s" state="M"/>
    <connection from="E0E1" to="E1D1" fromLane="0" toLane="0" via=":E1_8_0" dir="l" state="m"/>
    <connection from="E1D1" to="D1D2" fromLane="0" toLane="0" via=":D1_3_0" dir="r" state="m"/>
    <connection from="E1D1" to="D1C1" fromLane="0" toLane="0" via=":D1_4_0" dir="s" state="m"/>
    <connection from="E1D1" to="D1D0" fromLane="0" toLane="0" via=":D1_5_0" dir="l" state="m"/>
    <connection from="E1E0" to="E0D0" fromLane="0" toLane="0" via=":E0_0_0" dir="r" state="M"/>
    <connection from="E1E0" to="E0bottom4" fromLane="0" toLane="0" via=":E0_1_0" dir="s" state="M"/>
    <connection from="E1E0" to="E0right0" fromLane="0" toLane="0" via=":E0_2_0" dir="l" state="m"/>
    <connection from="E1E2" to="E2right2" fromLane="0" toLane="0" via=":E2_6_0" dir="r" state="M"/>
    <connection from="E1E2" to="E2E3" fromLane="0" toLane="0" via=":E2_7_0" dir="s" state="M"/>
    <connection from="E1E2" to="E2D2" fromLane="0" toLane="0" via=":E2_8_0" dir="l" state="m"/>
    <connection from="E2D2" to="D2D3" fromLane="0" toLane="0" via=":D2_3_0" dir="r" state="m"/>
    <connection from="E2D2" to="D2C2" fromLane="0" toLane="0" via=":D2_4_0" dir="s" state="m"/>
    <connection from="E2D2" to="D2D1" fromLane="0" toLane="0" via=":D2_5_0" dir="l" state="m"/>
    <connection from="E2E1" to="E1D1" fromLane="0" toLane="0" via=":E1_0_0" dir="r" state="M"/>
    <connection from="E2E1" to="E1E0" fromLane="0" toLane="0" via=":E1_1_0" dir="s" state="M"/>
    <connection from="E2E1" to="E1right1" fromLane="0" toLane="0" via=":E1_2_0" dir="l" state="m"/>
    <connection from="E2E3" to="E3right3" fromLane="0" toLane="0" via=":E3_6_0" dir="r" state="M"/>
    <connection from="E2E3" to="E3E4" fromLane="0" toLane="0" via=":E3_7_0" dir="s" state="M"/>
    <connection from="E2E3" to="E3D3" fromLane="0" toLane="0" via=":E3_8_0" dir="l" state="m"/>
    <connection from="E3D3" to="D3D4" fromLane="0" toLane="0" via=":D3_3_0" dir="r" state="m"/>
    <connection from="E3D3" to="D3C3" fromLane="0" toLane="0" via=":D3_4_0" dir="s" state="m"/>
    <connection from="E3D3" to="D3D2" fromLane="0" toLane="0" via=":D3_5_0" dir="l" state="m"/>
    <connection from="E3E2" to="E2D2" fromLane="0" toLane="0" via=":E2_0_0" dir="r" state="M"/>
    <connection from="E3E2" to="E2E1" fromLane="0" toLane="0" via=":E2_1_0" dir="s" state="M"/>
    <connection from="E3E2" to="E2right2" fromLane="0" toLane="0" via=":E2_2_0" dir="l" state="m"/>
    <connection from="E3E4" to="E4right4" fromLane="0" toLane="0" via=":E4_6_0" dir="r" state="M"/>
    <connection from="E3E4" to="E4top4" fromLane="0" toLane="0" via=":E4_7_0" dir="s" state="M"/>
    <connection from="E3E4" to="E4D4" fromLane="0" toLane="0" via=":E4_8_0" dir="l" state="m"/>
    <connection from="E4D4" to="D4top3" fromLane="0" toLane="0" via=":D4_3_0" dir="r" state="m"/>
    <connection from="E4D4" to="D4C4" fromLane="0" toLane="0" via=":D4_4_0" dir="s" state="m"/>
    <connection from="E4D4" to="D4D3" fromLane="0" toLane="0" via=":D4_5_0" dir="l" state="m"/>
    <connection from="E4E3" to="E3D3" fromLane="0" toLane="0" via=":E3_0_0" dir="r" state="M"/>
    <connection from="E4E3" to="E3E2" fromLane="0" toLane="0" via=":E3_1_0" dir="s" state="M"/>
    <connection from="E4E3" to="E3right3" fromLane="0" toLane="0" via=":E3_2_0" dir="l" state="m"/>
    <connection from="bottom0A0" to="A0B0" fromLane="0" toLane="0" via=":A0_6_0" dir="r" state="M"/>
    <connection from="bottom0A0" to="A0A1" fromLane="0" toLane="0" via=":A0_7_0" dir="s" state="M"/>
    <connection from="bottom0A0" to="A0left0" fromLane="0" toLane="0" via=":A0_8_0" dir="l" state="m"/>
    <connection from="bottom1B0" to="B0C0" fromLane="0" toLane="0" via=":B0_6_0" dir="r" state="M"/>
    <connection from="bottom1B0" to="B0B1" fromLane="0" toLane="0" via=":B0_7_0" dir="s" state="M"/>
    <connection from="bottom1B0" to="B0A0" fromLane="0" toLane="0" via=":B0_8_0" dir="l" state="m"/>
    <connection from="bottom2C0" to="C0D0" fromLane="0" toLane="0" via=":C0_6_0" dir="r" state="M"/>
    <connection from="bottom2C0" to="C0C1" fromLane="0" toLane="0" via=":C0_7_0" dir="s" state="M"/>
    <connection from="bottom2C0" to="C0B0" fromLane="0" toLane="0" via=":C0_8_0" dir="l" state="m"/>
    <connection from="bottom3D0" to="D0E0" fromLane="0" toLane="0" via=":D0_6_0" dir="r" state="M"/>
    <connection from="bottom3D0" to="D0D1" fromLane="0" toLane="0" via=":D0_7_0" dir="s" state="M"/>
    <connection from="bottom3D0" to="D0C0" fromLane="0" toLane="0" via=":D0_8_0" dir="l" state="m"/>
    <connection from="bottom4E0" to="E0right0" fromLane="0" toLane="0" via=":E0_6_0" dir="r" state="M"/>
    <connection from="bottom4E0" to="E0E1" fromLane="0" toLane="0" via=":E0_7_0" dir="s" state="M"/>
    <connection from="bottom4E0" to="E0D0" fromLane="0" toLane="0" via=":E0_8_0" dir="l" state="m"/>
    <connection from="left0A0" to="A0bottom0" fromLane="0" toLane="0" via=":A0_9_0" dir="r" state="m"/>
    <connection from="left0A0" to="A0B0" fromLane="0" toLane="0" via=":A0_10_0" dir="s" state="m"/>
    <connection from="left0A0" to="A0A1" fromLane="0" toLane="0" via=":A0_11_0" dir="l" state="m"/>
    <connection from="left1A1" to="A1A0" fromLane="0" toLane="0" via=":A1_9_0" dir="r" state="m"/>
    <connection from="left1A1" to="A1B1" fromLane="0" toLane="0" via=":A1_10_0" dir="s" state="m"/>
    <connection from="left1A1" to="A1A2" fromLane="0" toLane="0" via=":A1_11_0" dir="l" state="m"/>
    <connection from="left2A2" to="A2A1" fromLane="0" toLane="0" via=":A2_9_0" dir="r" state="m"/>
    <connection from="left2A2" to="A2B2" fromLane="0" toLane="0" via=":A2_10_0" dir="s" state="m"/>
    <connection from="left2A2" to="A2A3" fromLane="0" toLane="0" via=":A2_11_0" dir="l" state="m"/>
    <connection from="left3A3" to="A3A2" fromLane="0" toLane="0" via=":A3_9_0" dir="r" state="m"/>
    <connection from="left3A3" to="A3B3" fromLane="0" toLane="0" via=":A3_10_0" dir="s" state="m"/>
    <connection from="left3A3" to="A3A4" fromLane="0" toLane="0" via=":A3_11_0" dir="l" state="m"/>
    <connection from="left4A4" to="A4A3" fromLane="0" toLane="0" via=":A4_9_0" dir="r" state="m"/>
    <connection from="left4A4" to="A4B4" fromLane="0" toLane="0" via=":A4_10_0" dir="s" state="m"/>
    <connection from="left4A4" to="A4top0" fromLane="0" toLane="0" via=":A4_11_0" dir="l" state="m"/>
    <connection from="right0E0" to="E0E1" fromLane="0" toLane="0" via=":E0_3_0" dir="r" state="m"/>
    <connection from="right0E0" to="E0D0" fromLane="0" toLane="0" via=":E0_4_0" dir="s" state="m"/>
    <connection from="right0E0" to="E0bottom4" fromLane="0" toLane="0" via=":E0_5_0" dir="l" state="m"/>
    <connection from="right1E1" to="E1E2" fromLane="0" toLane="0" via=":E1_3_0" dir="r" state="m"/>
    <connection from="right1E1" to="E1D1" fromLane="0" toLane="0" via=":E1_4_0" dir="s" state="m"/>
    <connection from="right1E1" to="E1E0" fromLane="0" toLane="0" via=":E1_5_0" dir="l" state="m"/>
    <connection from="right2E2" to="E2E3" fromLane="0" toLane="0" via=":E2_3_0" dir="r" state="m"/>
    <connection from="right2E2" to="E2D2" fromLane="0" toLane="0" via=":E2_4_0" dir="s" state="m"/>
    <connection from="right2E2" to="E2E1" fromLane="0" toLane="0" via=":E2_5_0" dir="l" state="m"/>
    <connection from="right3E3" to="E3E4" fromLane="0" toLane="0" via=":E3_3_0" dir="r" state="m"/>
    <connection from="right3E3" to="E3D3" fromLane="0" toLane="0" via=":E3_4_0" dir="s" state="m"/>
    <connection from="right3E3" to="E3E2" fromLane="0" toLane="0" via=":E3_5_0" dir="l" state="m"/>
    <connection from="right4E4" to="E4top4" fromLane="0" toLane="0" via=":E4_3_0" dir="r" state="m"/>
    <connection from="right4E4" to="E4D4" fromLane="0" toLane="0" via=":E4_4_0" dir="s" state="m"/>
    <connection from="right4E4" to="E4E3" fromLane="0" toLane="0" via=":E4_5_0" dir="l" state="m"/>
    <connection from="top0A4" to="A4left4" fromLane="0" toLane="0" via=":A4_0_0" dir="r" state="M"/>
    <connection from="top0A4" to="A4A3" fromLane="0" toLane="0" via=":A4_1_0" dir="s" state="M"/>
    <connection from="top0A4" to="A4B4" fromLane="0" toLane="0" via=":A4_2_0" dir="l" state="m"/>
    <connection from="top1B4" to="B4A4" fromLane="0" toLane="0" via=":B4_0_0" dir="r" state="M"/>
    <connection from="top1B4" to="B4B3" fromLane="0" toLane="0" via=":B4_1_0" dir="s" state="M"/>
    <connection from="top1B4" to="B4C4" fromLane="0" toLane="0" via=":B4_2_0" dir="l" state="m"/>
    <connection from="top2C4" to="C4B4" fromLane="0" toLane="0" via=":C4_0_0" dir="r" state="M"/>
    <connection from="top2C4" to="C4C3" fromLane="0" toLane="0" via=":C4_1_0" dir="s" state="M"/>
    <connection from="top2C4" to="C4D4" fromLane="0" toLane="0" via=":C4_2_0" dir="l" state="m"/>
    <connection from="top3D4" to="D4C4" fromLane="0" toLane="0" via=":D4_0_0" dir="r" state="M"/>
    <connection from="top3D4" to="D4D3" fromLane="0" toLane="0" via=":D4_1_0" dir="s" state="M"/>
    <connection from="top3D4" to="D4E4" fromLane="0" toLane="0" via=":D4_2_0" dir="l" state="m"/>
    <connection from="top4E4" to="E4D4" fromLane="0" toLane="0" via=":E4_0_0" dir="r" state="M"/>
    <connection from="top4E4" to="E4E3" fromLane="0" toLane="0" via=":E4_1_0" dir="s" state="M"/>
    <connection from="top4E4" to="E4right4" fromLane="0" toLane="0" via=":E4_2_0" dir="l" state="m"/>

    <connection from=":A0_0" to="A0left0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A0_1" to="A0bottom0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0_2" to="A0B0" fromLane="0" toLane="0" via=":A0_12_0" dir="l" state="m"/>
    <connection from=":A0_12" to="A0B0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A0_3" to="A0A1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A0_4" to="A0left0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0_5" to="A0bottom0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A0_6" to="A0B0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A0_7" to="A0A1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0_8" to="A0left0" fromLane="0" toLane="0" via=":A0_13_0" dir="l" state="m"/>
    <connection from=":A0_13" to="A0left0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A0_9" to="A0bottom0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A0_10" to="A0B0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0_11" to="A0A1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A1_0" to="A1left1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_1" to="A1A0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_2" to="A1B1" fromLane="0" toLane="0" via=":A1_12_0" dir="l" state="m"/>
    <connection from=":A1_12" to="A1B1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A1_3" to="A1A2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_4" to="A1left1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_5" to="A1A0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A1_6" to="A1B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_7" to="A1A2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_8" to="A1left1" fromLane="0" toLane="0" via=":A1_13_0" dir="l" state="m"/>
    <connection from=":A1_13" to="A1left1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A1_9" to="A1A0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_10" to="A1B1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_11" to="A1A2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A2_0" to="A2left2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A2_1" to="A2A1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A2_2" to="A2B2" fromLane="0" toLane="0" via=":A2_12_0" dir="l" state="m"/>
    <connection from=":A2_12" to="A2B2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A2_3" to="A2A3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A2_4" to="A2left2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A2_5" to="A2A1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A2_6" to="A2B2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A2_7" to="A2A3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A2_8" to="A2left2" fromLane="0" toLane="0" via=":A2_13_0" dir="l" state="m"/>
    <connection from=":A2_13" to="A2left2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A2_9" to="A2A1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A2_10" to="A2B2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A2_11" to="A2A3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A3_0" to="A3left3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A3_1" to="A3A2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A3_2" to="A3B3" fromLane="0" toLane="0" via=":A3_12_0" dir="l" state="m"/>
    <connection from=":A3_12" to="A3B3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A3_3" to="A3A4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A3_4" to="A3left3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A3_5" to="A3A2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A3_6" to="A3B3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A3_7" to="A3A4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A3_8" to="A3left3" fromLane="0" toLane="0" via=":A3_13_0" dir="l" state="m"/>
    <connection from=":A3_13" to="A3left3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A3_9" to="A3A2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A3_10" to="A3B3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A3_11" to="A3A4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A4_0" to="A4left4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A4_1" to="A4A3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A4_2" to="A4B4" fromLane="0" toLane="0" via=":A4_12_0" dir="l" state="m"/>
    <connection from=":A4_12" to="A4B4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A4_3" to="A4top0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A4_4" to="A4left4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A4_5" to="A4A3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A4_6" to="A4B4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A4_7" to="A4top0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A4_8" to="A4left4" fromLane="0" toLane="0" via=":A4_13_0" dir="l" state="m"/>
    <connection from=":A4_13" to="A4left4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A4_9" to="A4A3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A4_10" to="A4B4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A4_11" to="A4top0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B0_0" to="B0A0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B0_1" to="B0bottom1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0_2" to="B0C0" fromLane="0" toLane="0" via=":B0_12_0" dir="l" state="m"/>
    <connection from=":B0_12" to="B0C0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B0_3" to="B0B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B0_4" to="B0A0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0_5" to="B0bottom1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B0_6" to="B0C0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B0_7" to="B0B1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0_8" to="B0A0" fromLane="0" toLane="0" via=":B0_13_0" dir="l" state="m"/>
    <connection from=":B0_13" to="B0A0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B0_9" to="B0bottom1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B0_10" to="B0C0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0_11" to="B0B1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B1_0" to="B1A1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_1" to="B1B0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_2" to="B1C1" fromLane="0" toLane="0" via=":B1_12_0" dir="l" state="m"/>
    <connection from=":B1_12" to="B1C1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B1_3" to="B1B2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_4" to="B1A1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_5" to="B1B0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B1_6" to="B1C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_7" to="B1B2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_8" to="B1A1" fromLane="0" toLane="0" via=":B1_13_0" dir="l" state="m"/>
    <connection from=":B1_13" to="B1A1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B1_9" to="B1B0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_10" to="B1C1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_11" to="B1B2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B2_0" to="B2A2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B2_1" to="B2B1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B2_2" to="B2C2" fromLane="0" toLane="0" via=":B2_12_0" dir="l" state="m"/>
    <connection from=":B2_12" to="B2C2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B2_3" to="B2B3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B2_4" to="B2A2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B2_5" to="B2B1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B2_6" to="B2C2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B2_7" to="B2B3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B2_8" to="B2A2" fromLane="0" toLane="0" via=":B2_13_0" dir="l" state="m"/>
    <connection from=":B2_13" to="B2A2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B2_9" to="B2B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B2_10" to="B2C2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B2_11" to="B2B3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B3_0" to="B3A3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B3_1" to="B3B2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B3_2" to="B3C3" fromLane="0" toLane="0" via=":B3_12_0" dir="l" state="m"/>
    <connection from=":B3_12" to="B3C3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B3_3" to="B3B4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B3_4" to="B3A3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B3_5" to="B3B2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B3_6" to="B3C3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B3_7" to="B3B4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B3_8" to="B3A3" fromLane="0" toLane="0" via=":B3_13_0" dir="l" state="m"/>
    <connection from=":B3_13" to="B3A3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B3_9" to="B3B2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B3_10" to="B3C3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B3_11" to="B3B4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B4_0" to="B4A4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B4_1" to="B4B3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B4_2" to="B4C4" fromLane="0" toLane="0" via=":B4_12_0" dir="l" state="m"/>
    <connection from=":B4_12" to="B4C4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B4_3" to="B4top1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B4_4" to="B4A4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B4_5" to="B4B3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B4_6" to="B4C4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B4_7" to="B4top1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B4_8" to="B4A4" fromLane="0" toLane="0" via=":B4_13_0" dir="l" state="m"/>
    <connection from=":B4_13" to="B4A4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B4_9" to="B4B3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B4_10" to="B4C4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B4_11" to="B4top1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C0_0" to="C0B0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C0_1" to="C0bottom2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0_2" to="C0D0" fromLane="0" toLane="0" via=":C0_12_0" dir="l" state="m"/>
    <connection from=":C0_12" to="C0D0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C0_3" to="C0C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C0_4" to="C0B0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0_5" to="C0bottom2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C0_6" to="C0D0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C0_7" to="C0C1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0_8" to="C0B0" fromLane="0" toLane="0" via=":C0_13_0" dir="l" state="m"/>
    <connection from=":C0_13" to="C0B0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C0_9" to="C0bottom2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C0_10" to="C0D0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0_11" to="C0C1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C1_0" to="C1B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_1" to="C1C0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_2" to="C1D1" fromLane="0" toLane="0" via=":C1_12_0" dir="l" state="m"/>
    <connection from=":C1_12" to="C1D1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C1_3" to="C1C2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_4" to="C1B1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_5" to="C1C0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C1_6" to="C1D1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_7" to="C1C2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_8" to="C1B1" fromLane="0" toLane="0" via=":C1_13_0" dir="l" state="m"/>
    <connection from=":C1_13" to="C1B1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C1_9" to="C1C0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_10" to="C1D1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_11" to="C1C2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C2_0" to="C2B2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C2_1" to="C2C1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C2_2" to="C2D2" fromLane="0" toLane="0" via=":C2_12_0" dir="l" state="m"/>
    <connection from=":C2_12" to="C2D2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C2_3" to="C2C3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C2_4" to="C2B2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C2_5" to="C2C1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C2_6" to="C2D2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C2_7" to="C2C3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C2_8" to="C2B2" fromLane="0" toLane="0" via=":C2_13_0" dir="l" state="m"/>
    <connection from=":C2_13" to="C2B2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C2_9" to="C2C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C2_10" to="C2D2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C2_11" to="C2C3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C3_0" to="C3B3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C3_1" to="C3C2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C3_2" to="C3D3" fromLane="0" toLane="0" via=":C3_12_0" dir="l" state="m"/>
    <connection from=":C3_12" to="C3D3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C3_3" to="C3C4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C3_4" to="C3B3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C3_5" to="C3C2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C3_6" to="C3D3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C3_7" to="C3C4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C3_8" to="C3B3" fromLane="0" toLane="0" via=":C3_13_0" dir="l" state="m"/>
    <connection from=":C3_13" to="C3B3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C3_9" to="C3C2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C3_10" to="C3D3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C3_11" to="C3C4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C4_0" to="C4B4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C4_1" to="C4C3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C4_2" to="C4D4" fromLane="0" toLane="0" via=":C4_12_0" dir="l" state="m"/>
    <connection from=":C4_12" to="C4D4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C4_3" to="C4top2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C4_4" to="C4B4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C4_5" to="C4C3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C4_6" to="C4D4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C4_7" to="C4top2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C4_8" to="C4B4" fromLane="0" toLane="0" via=":C4_13_0" dir="l" state="m"/>
    <connection from=":C4_13" to="C4B4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C4_9" to="C4C3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C4_10" to="C4D4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C4_11" to="C4top2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D0_0" to="D0C0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D0_1" to="D0bottom3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D0_2" to="D0E0" fromLane="0" toLane="0" via=":D0_12_0" dir="l" state="m"/>
    <connection from=":D0_12" to="D0E0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D0_3" to="D0D1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D0_4" to="D0C0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D0_5" to="D0bottom3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D0_6" to="D0E0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D0_7" to="D0D1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D0_8" to="D0C0" fromLane="0" toLane="0" via=":D0_13_0" dir="l" state="m"/>
    <connection from=":D0_13" to="D0C0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D0_9" to="D0bottom3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D0_10" to="D0E0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D0_11" to="D0D1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D1_0" to="D1C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D1_1" to="D1D0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D1_2" to="D1E1" fromLane="0" toLane="0" via=":D1_12_0" dir="l" state="m"/>
    <connection from=":D1_12" to="D1E1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D1_3" to="D1D2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D1_4" to="D1C1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D1_5" to="D1D0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D1_6" to="D1E1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D1_7" to="D1D2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D1_8" to="D1C1" fromLane="0" toLane="0" via=":D1_13_0" dir="l" state="m"/>
    <connection from=":D1_13" to="D1C1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D1_9" to="D1D0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D1_10" to="D1E1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D1_11" to="D1D2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D2_0" to="D2C2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D2_1" to="D2D1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D2_2" to="D2E2" fromLane="0" toLane="0" via=":D2_12_0" dir="l" state="m"/>
    <connection from=":D2_12" to="D2E2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D2_3" to="D2D3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D2_4" to="D2C2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D2_5" to="D2D1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D2_6" to="D2E2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D2_7" to="D2D3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D2_8" to="D2C2" fromLane="0" toLane="0" via=":D2_13_0" dir="l" state="m"/>
    <connection from=":D2_13" to="D2C2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D2_9" to="D2D1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D2_10" to="D2E2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D2_11" to="D2D3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D3_0" to="D3C3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D3_1" to="D3D2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D3_2" to="D3E3" fromLane="0" toLane="0" via=":D3_12_0" dir="l" state="m"/>
    <connection from=":D3_12" to="D3E3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D3_3" to="D3D4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D3_4" to="D3C3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D3_5" to="D3D2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D3_6" to="D3E3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D3_7" to="D3D4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D3_8" to="D3C3" fromLane="0" toLane="0" via=":D3_13_0" dir="l" state="m"/>
    <connection from=":D3_13" to="D3C3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D3_9" to="D3D2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D3_10" to="D3E3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D3_11" to="D3D4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D4_0" to="D4C4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D4_1" to="D4D3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D4_2" to="D4E4" fromLane="0" toLane="0" via=":D4_12_0" dir="l" state="m"/>
    <connection from=":D4_12" to="D4E4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D4_3" to="D4top3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D4_4" to="D4C4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D4_5" to="D4D3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D4_6" to="D4E4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D4_7" to="D4top3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D4_8" to="D4C4" fromLane="0" toLane="0" via=":D4_13_0" dir="l" state="m"/>
    <connection from=":D4_13" to="D4C4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D4_9" to="D4D3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D4_10" to="D4E4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D4_11" to="D4top3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E0_0" to="E0D0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E0_1" to="E0bottom4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E0_2" to="E0right0" fromLane="0" toLane="0" via=":E0_12_0" dir="l" state="m"/>
    <connection from=":E0_12" to="E0right0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E0_3" to="E0E1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E0_4" to="E0D0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E0_5" to="E0bottom4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E0_6" to="E0right0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E0_7" to="E0E1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E0_8" to="E0D0" fromLane="0" toLane="0" via=":E0_13_0" dir="l" state="m"/>
    <connection from=":E0_13" to="E0D0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E0_9" to="E0bottom4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E0_10" to="E0right0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E0_11" to="E0E1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E1_0" to="E1D1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E1_1" to="E1E0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E1_2" to="E1right1" fromLane="0" toLane="0" via=":E1_12_0" dir="l" state="m"/>
    <connection from=":E1_12" to="E1right1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E1_3" to="E1E2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E1_4" to="E1D1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E1_5" to="E1E0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E1_6" to="E1right1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E1_7" to="E1E2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E1_8" to="E1D1" fromLane="0" toLane="0" via=":E1_13_0" dir="l" state="m"/>
    <connection from=":E1_13" to="E1D1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E1_9" to="E1E0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E1_10" to="E1right1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E1_11" to="E1E2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E2_0" to="E2D2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E2_1" to="E2E1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E2_2" to="E2right2" fromLane="0" toLane="0" via=":E2_12_0" dir="l" state="m"/>
    <connection from=":E2_12" to="E2right2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E2_3" to="E2E3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E2_4" to="E2D2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E2_5" to="E2E1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E2_6" to="E2right2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E2_7" to="E2E3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E2_8" to="E2D2" fromLane="0" toLane="0" via=":E2_13_0" dir="l" state="m"/>
    <connection from=":E2_13" to="E2D2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E2_9" to="E2E1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E2_10" to="E2right2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E2_11" to="E2E3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E3_0" to="E3D3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E3_1" to="E3E2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E3_2" to="E3right3" fromLane="0" toLane="0" via=":E3_12_0" dir="l" state="m"/>
    <connection from=":E3_12" to="E3right3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E3_3" to="E3E4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E3_4" to="E3D3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E3_5" to="E3E2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E3_6" to="E3right3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E3_7" to="E3E4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E3_8" to="E3D3" fromLane="0" toLane="0" via=":E3_13_0" dir="l" state="m"/>
    <connection from=":E3_13" to="E3D3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E3_9" to="E3E2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E3_10" to="E3right3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E3_11" to="E3E4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E4_0" to="E4D4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E4_1" to="E4E3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E4_2" to="E4right4" fromLane="0" toLane="0" via=":E4_12_0" dir="l" state="m"/>
    <connection from=":E4_12" to="E4right4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E4_3" to="E4top4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E4_4" to="E4D4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E4_5" to="E4E3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E4_6" to="E4right4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E4_7" to="E4top4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E4_8" to="E4D4" fromLane="0" toLane="0" via=":E4_13_0" dir="l" state="m"/>
    <connection from=":E4_13" to="E4D4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E4_9" to="E4E3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E4_10" to="E4right4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E4_11" to="E4top4" fromLane="0" toLane="0" dir="l" state="M"/>

</net>
