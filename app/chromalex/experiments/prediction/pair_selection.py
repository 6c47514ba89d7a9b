"""Chooses the stimulus pairs on which two languages predict opposite orders of 2AFC accuracy."""

from collections.abc import Callable

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.memory.discrimination import choice_probability

# Only this many of each side's best pairs are considered for matching.
_SHORTLIST = 600
# A set that is easier without categories is easier for anyone whose memory is too exact for them to matter,
# whatever the language. Evening the sets at two sensitivities evens both the mean and the spread of their ΔE.
_SENSITIVITIES = np.array([[0.5], [2.0]])
# What a difference in that accuracy costs in merit, as the couples are first taken and as they are exchanged.
_FIRST_COST, _FINAL_COST = 1, 30
# Trying to replace only this many of the weakest couples evens a large design as well as a small one.
_EXCHANGED = 8
# Narrow categories pull most on an exact memory and broad ones on a vague one, so a lead can reverse. It is
# checked at these multiples of the memory SD, where each unit of reversal costs this much merit.
_REVERSAL_COSTS = {0.25: 32, 2.0: 2}

# Given some pairs and a multiple of the memory SD, this gives their accuracy, with a row for each language.
Accuracy = Callable[[Ints, float], Floats]


def matched_couples(accuracy: Accuracy, distance: Floats, count: int, within: float, scale: float) -> Ints:
    """Up to `count` couples (i, j) of pairs, with i easier in the first language and j in the second.

    A couple's merit is the smaller of those two leads, less a cost if either reverses at another memory SD,
    and the best comes first. Its pairs are at most `within` apart in `distance`, and no pair is used twice.
    Couples are exchanged, at a small loss of merit, until the two sets are equally easy without categories,
    where similarity falls with distance on this `scale`.

    >>> accuracy = np.array([[0.8, 0.9, 0.7, 0.6], [0.6, 0.7, 0.8, 0.9]])
    >>> matched_couples(lambda pairs, _: accuracy[:, pairs], np.array([10, 20, 10, 20]), 2, 1, 10).tolist()
    [[1, 3], [0, 2]]
    """
    couples, merit = _candidates(accuracy, distance, count, within, scale)
    first, second = couples
    ease = choice_probability(distance / scale, _SENSITIVITIES)
    gaps = ease.take(first, axis=1) - ease.take(second, axis=1)

    def worth(chosen: list[int]) -> float:
        return merit[chosen].sum() - _FINAL_COST * np.abs(gaps[:, chosen].sum(axis=1)).max()

    def extended(chosen: list[int], cost: float, reach: int = _SHORTLIST) -> list[int]:
        """With the best candidate that shares no pair with them, if there is one."""
        used = np.zeros(len(distance), dtype=bool)
        used[couples[:, chosen]] = True
        excess = np.abs(gaps[:, chosen].sum(axis=1, keepdims=True) + gaps[:, :reach]).max(axis=0)
        score = np.where(used[first[:reach]] | used[second[:reach]], -np.inf, merit[:reach] - cost * excess)
        # No candidate scores above its merit, so the later ones seldom need a look.
        if (top := score.max(initial=-np.inf)) < merit[reach : reach + 1].max(initial=-np.inf):
            return extended(chosen, cost, 4 * reach)
        return sorted([*chosen, int(score.argmax())]) if top > -np.inf else chosen

    chosen: list[int] = []
    for _ in range(count):
        chosen = extended(chosen, _FIRST_COST)
    while chosen:
        rests = ([each for each in chosen if each != out] for out in chosen[-_EXCHANGED:])
        best = max((extended(rest, _FINAL_COST) for rest in rests), key=worth)
        if worth(best) <= worth(chosen):
            break
        chosen = best
    return couples[:, chosen].T


def _candidates(
    accuracy: Accuracy, distance: Floats, count: int, within: float, scale: float
) -> tuple[Ints, Floats]:
    """Matched couples as two rows of pairs, and their merits, best first and enough to take `count` of."""
    a, b = usual = accuracy(np.arange(len(distance)), 1)
    high, low = _least(b - a, _SHORTLIST), _least(a - b, _SHORTLIST)
    reach = distance[high, None]
    matched = (distance[low] >= reach - within) & (distance[low] <= reach + within) & (high[:, None] != low)
    i, j = np.divmod(np.flatnonzero(matched), len(low))
    listed, j = np.concatenate([high, low]), j + len(high)

    def smaller_lead(values: Floats) -> Floats:
        difference = values.take(i, axis=1) - values.take(j, axis=1)
        return np.minimum(difference[0], -difference[1])

    merit, plain = smaller_lead(usual[:, listed]), choice_probability(distance[listed], 1 / scale)
    for multiple, cost in _REVERSAL_COSTS.items():
        merit += cost * smaller_lead(accuracy(listed, multiple) - plain).clip(max=0)
    best = _least(-merit, 2 * _SHORTLIST * count)
    return listed[[i[best], j[best]]], merit[best]


def leads(accuracy: Floats) -> Floats:
    """Each language's mean lead on the pairs that favor it, from accuracies by language, couple and side."""
    return (accuracy @ [1, -1]).mean(axis=1) * [1, -1]


def _least(values: Floats, count: int) -> Ints:
    """The indices of the `count` least, in rising order of value, and of index among equals."""
    last = min(count, len(values)) - 1
    (short,) = np.nonzero(values <= (np.partition(values, last)[last] if len(values) else 0))
    return short[np.argsort(values[short], kind="stable")[:count]]
