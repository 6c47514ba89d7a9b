"""What counts as proved."""

TOLERANCE = 0.001


def is_proved(w: float, upper_bound: float) -> bool:
    """Says whether a bound is close enough to a partition's W to prove it optimal."""
    return upper_bound - w <= TOLERANCE
