"""Random partitions to measure a real one against."""

import numpy as np

from chromalex.arrays import Floats, Ints

_DISTANCES_AT_ONCE = 2**17


def voronoi_labels(points: Floats, k: int, samples: int, rng: np.random.Generator) -> Ints:
    """`samples` rows of labels: each point goes to the nearest of k centers, uniform in the points' box.

    These are the random clusterings of Jraissati and Douven (2017). A center can be nearest to no point,
    so a row can have fewer than k categories.
    """
    centers = rng.uniform(points.min(axis=0), points.max(axis=0), (samples, k, points.shape[1]))
    # |p - c|² less |p|², which is the same for every center, as one product: (p, 1) · (-2c, |c|²).
    lifted_points = np.column_stack([points, np.ones(len(points))])
    lifted_centers = np.concatenate([-2 * centers, (centers**2).sum(axis=2, keepdims=True)], axis=2)
    labels = np.empty((samples, len(points)), dtype=np.int16)
    block = max(1, _DISTANCES_AT_ONCE // (k * len(points)))
    for start in range(0, samples, block):
        rows = slice(start, start + block)
        labels[rows] = (lifted_points @ lifted_centers[rows].transpose(0, 2, 1)).argmin(axis=2)
    return labels
