"""What counts as proved."""

TOLERANCE = 0.001


def is_proved(w: float, upper_bound: float) -> bool:
    return upper_bound - w <= TOLERANCE
