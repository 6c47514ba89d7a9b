"""Chooses the stimulus pairs on which two languages predict the most different 2AFC accuracy."""

import numpy as np

from chromalex.arrays import Floats, Ints

# Only this many of each side's best pairs are considered for matching.
_SHORTLIST = 600


def matched_couples(difference: Floats, distance: Floats, count: int, within: float) -> Ints:
    """Up to `count` couples (i, j) of pairs, best first, with `difference` high at i and low at j.

    The two pairs of a couple are at most `within` apart in `distance`, and no pair is used twice. Each couple
    is the best of those left.

    >>> matched_couples(np.array([0.3, 0.2, -0.1, -0.4]), np.array([10, 20, 10, 20]), 2, 1).tolist()
    [[1, 3], [0, 2]]
    """
    high, low = _least(-difference), _least(difference)
    allowed = (np.abs(distance[high, None] - distance[low]) <= within) & (high[:, None] != low)
    couples: list[list[int]] = []
    while len(couples) < count and allowed.size:
        partner = allowed.argmax(axis=1)  # each one's best, since `low` is in order
        gap = np.where(
            allowed[np.arange(len(high)), partner], difference[high] - difference[low[partner]], -np.inf
        )
        row = gap.argmax()
        if gap[row] == -np.inf:
            break
        couples.append(taken := [high[row], low[partner[row]]])
        allowed[(high == taken[0]) | (high == taken[1])] = False
        allowed[:, (low == taken[0]) | (low == taken[1])] = False
    return np.array(couples, dtype=int).reshape(-1, 2)


def _least(values: Floats) -> Ints:
    """The indices of the shortlist, in rising order of value, and of index among equals."""
    last = min(_SHORTLIST, len(values)) - 1
    (short,) = np.nonzero(values <= (np.partition(values, last)[last] if len(values) else 0))
    return short[np.argsort(values[short], kind="stable")[:_SHORTLIST]]
