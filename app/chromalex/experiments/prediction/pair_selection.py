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
    (a, b), reach = accuracy.astype(np.float32), distance[high, None]
    cells = np.flatnonzero((distance[low] >= reach - within) & (distance[low] <= reach + within))
    i, j = high[cells // len(low)], low[cells % len(low)]
    merits = np.where(i == j, -np.inf, np.minimum(a[i] - a[j], b[j] - b[i]))
    # A set of wider pairs is easier for anyone whose memory is too exact for categories to matter. So the
    # couples are kept in two tables: those that narrow the first set against the second, and the rest.
    tables = np.full((2, len(high), len(low)), -np.inf, np.float32)
    tables.reshape(2, len(high) * len(low))[(distance[i] > distance[j]).astype(int), cells] = merits
    excess = 0.0
    chosen: list[tuple[float, int, int]] = []
    while len(chosen) < count and tables.size:
        side = int(excess < 0)
        best = side * tables[0].size + tables[side].argmax()
        if not excess or tables.flat[best] == -np.inf:
            best = tables.argmax()
        if (merit := tables.flat[best]) == -np.inf:
            break
        _, row, column = map(int, np.unravel_index(best, tables.shape))
        chosen.append((-merit, first := high[row], second := low[column]))
        excess += distance[first] - distance[second]
        tables[:, (high == first) | (high == second)] = -np.inf
        tables[:, :, (low == first) | (low == second)] = -np.inf
    return np.array([couple for _, *couple in sorted(chosen)], dtype=int).reshape(-1, 2)


def leads(accuracy: Floats, couples: Ints) -> Floats:
    """For each language, how much easier its own side of the couples is than the other, on average."""
    return (accuracy[:, couples] @ [1, -1]).mean(axis=1) * [1, -1]


def _least(values: Floats) -> Ints:
    """The indices of the shortlist, in rising order of value, and of index among equals."""
    last = min(_SHORTLIST, len(values)) - 1
    (short,) = np.nonzero(values <= (np.partition(values, last)[last] if len(values) else 0))
    return short[np.argsort(values[short], kind="stable")[:_SHORTLIST]]
