"""Controllers on measured beam powers."""
