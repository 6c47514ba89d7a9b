"""Numbers that may be a program's code for no answer, such as -1 or 999."""

import numpy as np

from chromalex.arrays import Floats

_NINES = [10**digits - 1 for digits in range(1, 7)]
_USUAL_CODES = np.array([-1, *_NINES, *(-nines for nines in _NINES)])
_NEIGHBORS = 5
_LEAST_IN_A_SPIKE, _SPIKE_HEIGHT = 10, 5


def likely_codes(values: Floats, *, zero_too: bool = False) -> Floats:
    """The values that lie apart from all others, or are far commoner than their neighbors, as codes are.

    >>> likely_codes(np.array([-1.0, 0, 12, 200, 359]))
    array([-1.])
    >>> likely_codes(np.array([-40.0, -1, 0, 12]))
    array([], dtype=float64)
    """
    distinct, counts = np.unique(values, return_counts=True)
    usual = np.isin(distinct, _USUAL_CODES)
    others = distinct[~usual]
    suspect = np.zeros(len(distinct), dtype=bool)
    # A scale of -1, 0 and 1 is the one usual reason for a lone negative value.
    if len(others) and others[0] >= 0 and not np.isin(others, (0, 1)).all():
        suspect |= usual & (distinct < 0)
    if len(others) >= _NEIGHBORS:
        beyond = np.maximum(others[0] - distinct, distinct - others[-1])
        suspect |= usual & (beyond >= 2 * np.diff(others).max())
    if len(others) >= 4 * _NEIGHBORS:
        for place in np.flatnonzero(usual | (zero_too & (distinct == 0))):
            near = np.sort(counts[max(place - _NEIGHBORS, 0) : place + _NEIGHBORS + 1])
            suspect[place] |= counts[place] >= max(_LEAST_IN_A_SPIKE, _SPIKE_HEIGHT * near[-2])
    return distinct[suspect]
