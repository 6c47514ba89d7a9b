"""Numbers that may be a program's code for no answer, such as -1 or 999."""

import numpy as np

from chromalex.arrays import Bools, Floats, Ints

_NINES = [10**digits - 1 for digits in range(1, 7)]
_USUAL_CODES = np.array([-1, *_NINES, *(-nines for nines in _NINES)])
_MOST_CODES = 3
_NEIGHBORS = 5
_LEAST_IN_A_PILE, _PILE_HEIGHT, _LEAST_SHARE = 10, 5, 0.02


def likely_codes(
    values: Floats, errors: Floats | None = None, *, angles: bool = False, signed: bool = False
) -> Floats:
    """The values that stand out from the rest as codes do, unless their `errors` are like any other's.

    With `angles`, no end of the scale explains a pile of values. With `signed`, negative ones are expected.

    >>> likely_codes(np.array([-2.0, -1, 0, 12, 200, 359]))
    array([-2., -1.])
    >>> likely_codes(np.array([-40.5, -1, 0, 12]))
    array([], dtype=float64)
    """
    distinct, counts = np.unique(values, return_counts=True)
    usual, piled = np.isin(distinct, _USUAL_CODES), _piled(distinct, counts)
    # A few answers can share an angle exactly, as clicks level with the wheel's center do.
    piled &= usual | (counts >= _LEAST_SHARE * len(values))
    suspect = piled & (usual | (angles and not signed) & (distinct == 0))
    if not signed:
        suspect |= _lone_negatives(distinct, usual | (counts >= _MOST_CODES))
    if len(rest := distinct[~usual & ~piled]) >= _NEIGHBORS:
        beyond = np.maximum(rest[0] - distinct, distinct - rest[-1])
        suspect |= usual & (beyond >= 2 * np.diff(rest).max())
        suspect |= piled & (beyond > (0 if angles else np.ptp(rest) / 2))
    if errors is not None and suspect.any() and (others := ~np.isin(values, distinct[suspect])).any():
        accurate = np.abs(errors) <= 3 * np.median(np.abs(errors[others]))
        suspect[suspect] = [accurate[values == code].mean() < 0.75 for code in distinct[suspect]]
    return distinct[suspect]


def _lone_negatives(distinct: Floats, code_like: Bools) -> Bools:
    """A few whole negative numbers among others that are not, on no scale such as -2 to 2."""
    negative, whole = distinct < 0, distinct % 1 == 0
    if not (negative & code_like).any() or negative.sum() > _MOST_CODES or not whole[negative].all():
        return np.zeros_like(negative)
    return negative & (not negative.all() and not (whole.all() and distinct[-1] == -distinct[0]))


def _piled(distinct: Floats, counts: Ints) -> Bools:
    """Whole numbers that are far commoner than their neighbors, of which one may be another code."""
    piled = np.zeros(len(distinct), dtype=bool)
    if len(distinct) >= 4 * _NEIGHBORS:
        for place in np.flatnonzero((counts >= _LEAST_IN_A_PILE) & (distinct % 1 == 0)):
            near = np.sort(counts[max(place - _NEIGHBORS, 0) : place + _NEIGHBORS + 1])
            piled[place] = counts[place] >= _PILE_HEIGHT * near[-3]
    return piled
