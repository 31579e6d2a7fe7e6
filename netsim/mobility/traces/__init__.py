"""Trace files of every format, read a batch at a time into one kind of table."""
