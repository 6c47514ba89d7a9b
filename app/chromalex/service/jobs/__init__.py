"""The queue of long analyses, and the workers that run their chunks."""
