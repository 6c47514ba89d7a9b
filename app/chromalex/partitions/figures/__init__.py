"""The figures of this topic's results."""
