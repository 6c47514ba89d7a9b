"""The optimizers behind one interface: a stretch of seeded work that any worker can run."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.partitions.cross_entropy import cross_entropy
from chromalex.partitions.finds import Finds
from chromalex.partitions.medoids import best_medoids, pam
from chromalex.partitions.objective import Objective
from chromalex.partitions.rivals import distinct_best
from chromalex.partitions.search import CHAINS, MANY_POINTS, default_descents, greedy_restarts, search
from chromalex.partitions.swarm import swarm

Method = Literal["search", "rkk", "pso", "pam", "cec"]
RUNNERS_UP = 5
# Each start of these improves another criterion than W.
OWN_CRITERION = ("pam", "cec")

_STARTS = {"rkk": 1000, "pso": 8, "pam": 2500, "cec": 100}
# On the chips, about a quarter of a second's work.
_STARTS_PER_STRETCH = {"search": 50_000, "rkk": 5000, "pso": 1, "pam": 500, "cec": 200}
_MOST_LABELS_PER_STRETCH = 2**22
_MEDOID_STARTS = 20
_SPARE_BUDGETS = 40
# On many points: how many times the budget may be spent again, and how many points all those may cover.
_MOST_REPEATS, _REPEATED_POINTS = 6, 50_000


def default_starts(method: Method, k: int) -> int:
    """Returns a method's usual budget at that k."""
    return default_descents(k) if method == "search" else _STARTS[method]


def plan_starts(method: Method, starts: int, points: int, k: int) -> list[int]:
    """Share the starts out evenly among short stretches: whole rounds of one for each chain, if enough."""
    most = int(_STARTS_PER_STRETCH[method] / _cost(points, k))
    most = max(1, min(most, _MOST_LABELS_PER_STRETCH // points))
    if method == "search" and points > MANY_POINTS:
        most = default_descents(k) // CHAINS  # of clusters, whose number does not follow that of the points
    stretches = min(starts, CHAINS * math.ceil(starts / most / CHAINS))
    return [(starts + index) // stretches for index in range(stretches)]


def spare_budgets(points: int, k: int) -> int:
    """How many more times the search may spend its budget while its chains disagree."""
    if points > MANY_POINTS:
        return min(_MOST_REPEATS, int(_REPEATED_POINTS / points / min(max(1, k / 20), 3)))
    return int(_SPARE_BUDGETS / _cost(points, k))


def _cost(points: int, k: int) -> float:
    """Of one start, against one on the chips."""
    return max(1, (points / 330) ** 2) * max(1, k / 20)


@dataclass(frozen=True)
class Stretch:
    method: Method
    objective: Objective
    k: int
    seed: tuple[int, int]
    starts: int
    resume: Ints | None = None  # for the search: its chain's best so far
    centers: Floats | Literal["medoids"] | None = None  # for PSO


@dataclass(frozen=True)
class Outcome:
    best: Finds  # the distinct best by W, best first
    # Each time that the stretch bettered its own best, and once more at its end: work and `within`.
    steps: list[tuple[int, float]]
    own_choice: tuple[float, Ints]  # the highest merit, and the labels that have it


def run_stretch(stretch: Stretch) -> Outcome:
    """Runs one stretch of a method's work, and returns its best partitions and its progress."""
    finds = _find(stretch)
    leader = np.maximum.accumulate(finds.within)
    records = np.flatnonzero(np.diff(leader, prepend=-np.inf) > 0)
    steps = [(int(finds.work[index]), float(finds.within[index])) for index in records]
    steps.append((int(finds.work[-1]), steps[-1][1]))
    return Outcome(keep_distinct(finds), steps, (finds.merit.max(), finds.labels[finds.merit.argmax()]))


def keep_distinct(*several: Finds) -> Finds:
    """Keeps the partition with the highest W of all, then its runners-up."""
    labels, within, merit, work = (
        np.concatenate([getattr(finds, name) for finds in several])
        for name in ("labels", "within", "merit", "work")
    )
    # Most rows repeat an earlier one, which is cheap to see from its W. A few exact ties are kept.
    order = np.argsort(within, kind="stable")
    ordered = within[order]
    fresh = np.sort(order[np.arange(len(order)) - np.searchsorted(ordered, ordered) <= RUNNERS_UP])
    kept = fresh[distinct_best(labels[fresh], within[fresh], 1 + RUNNERS_UP)]
    return Finds(labels[kept], within[kept], merit[kept], work[kept])


def _find(stretch: Stretch) -> Finds:
    objective, k, rng = stretch.objective, stretch.k, np.random.default_rng(stretch.seed)
    if stretch.method == "search":
        return search(objective, k, rng, stretch.starts, stretch.resume)
    if stretch.method == "pso":
        if isinstance(stretch.centers, str):
            return swarm(objective, k, rng, best_medoids(objective, k, rng, _MEDOID_STARTS))
        return swarm(objective, k, rng, stretch.centers)
    return {"rkk": greedy_restarts, "pam": pam, "cec": cross_entropy}[stretch.method](
        objective, k, rng, stretch.starts
    )
