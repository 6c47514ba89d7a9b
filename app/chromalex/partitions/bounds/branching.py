"""Splits the partitions into cases by deciding pairs, and reads partitions off a fractional X."""

from typing import NamedTuple

import numpy as np

from chromalex.arrays import Floats, Ints


class Decision(NamedTuple):
    first: int
    second: int
    together: bool


def fixed_pairs(decisions: tuple[Decision, ...], count: int) -> Ints:
    """1 for each pair that the decisions force together, -1 for each that they force apart, else 0."""
    group = np.arange(count)
    for first, second, together in decisions:
        if together:
            group[group == group[second]] = group[first]
    fixed = (group[:, None] == group).astype(np.int8)
    for first, second, together in decisions:
        if not together:
            across = np.outer(group == group[first], group == group[second])
            fixed[across | across.T] = -1
    return fixed


def undecided(x: Floats) -> Floats:
    """Measures how far each pair is from being either together or apart."""
    return np.minimum(x, 1 - x)


def pair_to_decide(x: Floats, fixed: Ints) -> tuple[int, int] | None:
    """An undecided pair whose points each have many firm companions, so that it settles many more."""
    companions = np.sqrt((x**12).sum(axis=1))
    scores = np.where(fixed == 0, undecided(x) * np.outer(companions, companions), -1)
    first, second = divmod(int(scores.argmax()), len(x))
    return None if fixed[first, second] else (first, second)


def nearest_partition(x: Floats, k: int) -> Ints:
    """Each point joins the closest of up to k points that X keeps apart. An integral X gives itself."""
    leaders = [int(x.sum(axis=1).argmax())]
    while len(leaders) < k and (closeness := x[leaders].max(axis=0)).min() < 0.5:
        leaders.append(int(closeness.argmin()))
    return x[leaders].argmax(axis=0)
