"""The SimPy model of beam management, and the slots that pass between its events."""
