"""Antennas, codebooks, propagation and SINR, as functions on arrays."""
