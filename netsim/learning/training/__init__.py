"""IPPO and ITD3, and the loop that trains them."""
