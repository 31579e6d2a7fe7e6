"""`fusion`: aligns from positions, and learns its pointing error from a few probes."""
