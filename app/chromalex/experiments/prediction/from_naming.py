"""Takes a language's naming of colors to the categories of the memory model, in three dimensions."""

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.gaussian import GaussianCategories

# In ΔE², added along every axis. A one-chip category is then a ball of SD 5, about the chips' spacing.
REGULARIZATION = 25.0


def naming_moments(
    points: Floats, weights: Floats, regularization: float = REGULARIZATION
) -> tuple[Floats, Floats]:
    """Each term's mean and covariance, with `regularization` added to the diagonal.

    `weights` is n points by k terms: naming proportions, or a partition's 0 and 1. No column is all 0.
    """
    shares = weights / weights.sum(axis=0)
    mean = shares.T @ points
    centered = points - mean[:, None]
    covariance = (centered * shares.T[..., None]).transpose(0, 2, 1) @ centered
    return mean, covariance + regularization * np.eye(points.shape[1])


def fit_categories(
    points: Floats, weights: Floats, regularization: float = REGULARIZATION
) -> GaussianCategories:
    """A Gaussian for each term, all with the same prior.

    >>> fit_categories(np.array([[50.0, 0, 0]]), np.array([[1.0]])).sd.tolist()
    [[5.0, 5.0, 5.0]]
    """
    return GaussianCategories.from_covariances(*naming_moments(points, weights, regularization))


def hue_and_chroma(lab: Floats, shift: Floats) -> tuple[Floats, Floats]:
    """The parts of a CIELAB `shift` round the hue circle (red to yellow positive) and away from gray, in ΔE.

    Both are NaN at a neutral color, which has no hue.
    """
    radius = np.hypot(lab[:, 1], lab[:, 2])
    a, b = lab[:, 1:].T / np.where(radius > 0.5, radius, np.nan)
    return a * shift[:, 2] - b * shift[:, 1], a * shift[:, 1] + b * shift[:, 2]


def along_path(path: Floats, shift: Floats) -> Floats:
    """The part of each `shift` along the tangent of a `path` of colors, at the same point."""
    tangent = np.gradient(path, axis=0)
    return (shift * tangent).sum(axis=1) / np.linalg.norm(tangent, axis=1)
