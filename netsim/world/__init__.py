"""All that no controller can change: pairs, channels, sensor readings, uplink failures."""
