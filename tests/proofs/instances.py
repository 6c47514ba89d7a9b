"""Small seeded problems, and their optima by trying every partition."""

from functools import cache

import numpy as np

from chromalex.partitions.bounds.proof import Proof
from chromalex.partitions.bounds.witness import Instance
from chromalex.partitions.objective import Objective


@cache
def all_partitions(count, k):
    """Every partition of `count` points into at most k categories, one a row."""
    rows = np.zeros((1, 1), np.int8)
    for _ in range(count - 1):
        rows = np.concatenate(
            [
                np.insert(rows[rows.max(axis=1) + 1 >= label], rows.shape[1], label, axis=1)
                for label in range(k)
            ]
        )
    return rows


def every_w(instance):
    """W of each row of `all_partitions`, straight from its definition."""
    objective, rows = instance.objective, all_partitions(instance.count, instance.k)
    first, second = np.triu_indices(instance.count, 1)
    distances = np.linalg.norm(objective.points[first] - objective.points[second], axis=1)
    similarity = np.exp(-objective.scale * distances**2)
    together = rows[:, first] == rows[:, second]
    return together @ (objective.s_weight * similarity) + ~together @ (1 - similarity)


def random_instance(seed):
    """Clouds, rings and lattices with ties and repeated points, under several variants of W."""
    rng = np.random.default_rng(seed)
    count = int(rng.integers(2, 10))
    if seed % 3 == 0:
        points = rng.normal(0, rng.uniform(8, 40), (count, 3))
    elif seed % 3 == 1:
        points = ring(count, rng.uniform(10, 45)) + rng.normal(0, 0.5, (count, 3))
    else:
        points = rng.integers(0, 3, (count, 3)) * rng.uniform(10, 30)
    objective = Objective(
        points, rng.choice([0.001, 0.001, 0.0003, 0.004]), rng.choice([1, 1, 0, 0.4, 3, 100])
    )
    return Instance(objective, int(rng.integers(1, count + 1)))


def ring(count, radius):
    angles = 2 * np.pi * np.arange(count) / count
    return radius * np.column_stack([np.zeros(count), np.cos(angles), np.sin(angles)])


def wheel(spokes, radius, k):
    """An odd ring around a gray hub, which cuts alone do not settle."""
    return Instance(Objective(np.vstack([ring(spokes, radius), np.zeros(3)])), k)


def finished_proof(instance, **options):
    """From the poorest start, with every point in one category."""
    proof = Proof(instance, np.zeros(instance.count, int), **options)
    for _ in proof.run():
        pass
    return proof
