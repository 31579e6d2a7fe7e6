"""The Python API behind the commands."""
