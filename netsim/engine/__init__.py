"""The one simulator: `observe()`, then `step(decision)`."""
