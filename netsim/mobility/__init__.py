"""SUMO and trace files, read into one trajectory type."""
