"""What a run leaves behind: slots, alignments, metrics, statistics and files."""
