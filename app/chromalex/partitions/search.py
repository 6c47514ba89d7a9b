"""The two methods that climb W point by point: the default search, and greedy restarts as its baseline."""

from collections.abc import Callable

import numpy as np

from chromalex.arrays import Ints
from chromalex.partitions import kernels
from chromalex.partitions.finds import Finds, fixed_point
from chromalex.partitions.objective import Objective
from chromalex.partitions.rivals import distinct_best
from chromalex.partitions.summary import canonical
from chromalex.stopping import stop_flag, stop_if_abandoned


def default_descents(k: int) -> int:
    """Several times what the chips need to reach their best known W 99 times in 100."""
    return min(max(400 * k, 2000), 12_000)


def search(
    objective: Objective, k: int, rng: np.random.Generator, descents: int, start: Ints | None = None
) -> Finds:
    """Iterated descent into at most k categories, from `start` if given."""
    return _climb(kernels.iterated_descent, objective, k, rng, descents, start, start is not None)


def greedy_restarts(objective: Objective, k: int, rng: np.random.Generator, descents: int) -> Finds:
    """The method of Regier, Kay and Khetarpal (2007), who took the best of 20 descents."""
    return _climb(kernels.greedy_restarts, objective, k, rng, descents, None)


def best_partition(objective: Objective, k: int, seed: int = 0) -> Ints:
    """The labels of the best partition that one search finds."""
    finds = search(objective, k, np.random.default_rng(seed), default_descents(k))
    return canonical(finds.labels[finds.merit.argmax()])


def warm_up() -> None:
    """Compile the default search, or load it from the cache."""
    finds = search(Objective(np.eye(3)), 2, np.random.default_rng(0), 1)
    distinct_best(finds.labels, finds.merit, 1)


def _climb(
    kernel: Callable[..., int],
    objective: Objective,
    k: int,
    rng: np.random.Generator,
    descents: int,
    start: Ints | None,
    *options: bool,
) -> Finds:
    affinities = fixed_point(objective)
    labels, values = np.zeros((descents, affinities.size), np.int16), np.empty(descents, np.int64)
    if start is not None:
        labels[0] = start
    k = min(k, affinities.size)
    if k == 1:
        kernels.evaluate(affinities, k, labels, values)
    else:
        descents = kernel(affinities, k, rng, labels, values, stop_flag(), *options)
        stop_if_abandoned()
    within = values[:descents] / affinities.unit
    return Finds(labels[:descents], within, within, np.arange(1, descents + 1))
