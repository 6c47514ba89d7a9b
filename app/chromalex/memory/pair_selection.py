"""Chooses the stimulus pairs on which two languages predict opposite orders of 2AFC accuracy."""

import numpy as np

from chromalex.arrays import Floats, Ints

# Only this many of each side's best pairs are considered for matching.
_SHORTLIST = 600


def matched_couples(accuracy: Floats, distance: Floats, count: int, within: float) -> Ints:
    """Up to `count` couples (i, j) of pairs, with i easier in the first language and j in the second.

    `accuracy` has a row for each language. A couple's merit is the smaller of those two leads, and the best
    comes first. Its pairs are at most `within` apart in `distance`, and no pair is used twice. Each couple is
    the best of those left that would even out the two sets' distances, or of any left if none would.

    >>> accuracy = np.array([[0.8, 0.9, 0.7, 0.6], [0.6, 0.7, 0.8, 0.9]])
    >>> matched_couples(accuracy, np.array([10, 20, 10, 20]), 2, 1).tolist()
    [[1, 3], [0, 2]]
    """
    high, low = _least(accuracy[1] - accuracy[0]), _least(accuracy[0] - accuracy[1])
    a, b = accuracy.astype(np.float32)
    longer = distance[high, None] - distance[low]
    merit = np.minimum(a[high, None] - a[low], b[low] - b[high, None])
    allowed = (np.abs(longer) <= within) & (high[:, None] != low)
    # A set of wider pairs is easier for anyone whose memory is too exact for categories to matter.
    shortening, lengthening = (
        np.where(allowed & side, merit, -np.inf) for side in (longer <= 0, longer >= 0)
    )
    excess = 0.0
    chosen: list[tuple[float, int, int]] = []
    while len(chosen) < count and merit.size:
        left = (shortening if excess > 0 else lengthening) if excess else np.maximum(shortening, lengthening)
        if left.flat[best := left.argmax()] == -np.inf:
            left = np.maximum(shortening, lengthening)
            if left.flat[best := left.argmax()] == -np.inf:
                break
        row, column = divmod(int(best), len(low))
        excess += longer[row, column]
        chosen.append((-merit[row, column], first := high[row], second := low[column]))
        for table in (shortening, lengthening):
            table[(high == first) | (high == second)] = -np.inf
            table[:, (low == first) | (low == second)] = -np.inf
    return np.array([couple for _, *couple in sorted(chosen)], dtype=int).reshape(-1, 2)


def leads(accuracy: Floats, couples: Ints) -> Floats:
    """For each language, how much easier its own side of the couples is than the other, on average."""
    return (accuracy[:, couples] @ [1, -1]).mean(axis=1) * [1, -1]


def _least(values: Floats) -> Ints:
    """The indices of the shortlist, in rising order of value, and of index among equals."""
    last = min(_SHORTLIST, len(values)) - 1
    (short,) = np.nonzero(values <= (np.partition(values, last)[last] if len(values) else 0))
    return short[np.argsort(values[short], kind="stable")[:_SHORTLIST]]
