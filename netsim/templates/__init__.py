"""The files that `netsim new` copies."""
