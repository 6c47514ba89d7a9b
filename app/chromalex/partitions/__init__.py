"""Well-formedness (W): scoring, searching for and bounding partitions of colors."""
