import numpy as np
import pytest
import scipy

from chromalex.color.chips import chips
from chromalex.experiments.prediction.categories import fit_categories, naming_moments
from chromalex.experiments.prediction.check import along_path
from chromalex.experiments.prediction.predict import hue_and_chroma
from chromalex.memory.gaussian import GaussianCategories, posterior


@pytest.mark.parametrize("seed", range(5))
def test_colors_on_a_line_give_the_one_dimensional_model(seed):
    rng = np.random.default_rng(seed)
    direction = rng.normal(size=3)
    direction /= np.linalg.norm(direction)
    position = np.linspace(-40, 40, 33)
    points = [50, 10, -5] + position[:, None] * direction
    weights = rng.dirichlet(np.full(3, 0.3), len(position)) * np.exp(position[:, None] * [-0.1, 0, 0.1])
    mean = np.array([np.average(position, weights=term) for term in weights.T])
    variance = np.array([np.cov(position, aweights=term, ddof=0) for term in weights.T]) + 25

    in_space = posterior(fit_categories(points, weights), points, 16.0)
    on_line = posterior(GaussianCategories.on_line(mean, np.sqrt(variance)), position, 16.0)

    assert np.abs(on_line.bias).max() > 1
    np.testing.assert_allclose(in_space.bias, on_line.bias[:, None] * direction, atol=1e-9)
    np.testing.assert_allclose(in_space.weights, on_line.weights, atol=1e-12)


@pytest.mark.parametrize(("chip", "memory_sd"), [(20, 16.0), (150, 8.0), (301, 25.0)])
def test_the_closed_form_agrees_with_numerical_integration(chip, memory_sd):
    lab = chips().lab
    weights = np.eye(4)[(lab[:, 1] > 0) + 2 * (lab[:, 2] > lab[:, 0] - 40)]
    stimulus = lab[chip]
    steps = np.linspace(-6, 6, 61) * memory_sd
    grid = stimulus + np.stack(np.meshgrid(steps, steps, steps), axis=-1).reshape(-1, 3)
    trace = np.exp(-((grid - stimulus) ** 2).sum(axis=1) / (2 * memory_sd**2))
    mixture = np.zeros(len(grid))
    for mean, covariance in zip(*naming_moments(lab, weights), strict=True):
        category = scipy.stats.multivariate_normal(mean, covariance)
        product = trace * category.pdf(grid)
        mixture += category.pdf(stimulus) / category.pdf(mean) * product / product.sum()
    mixture /= mixture.sum()
    expected = mixture @ grid

    memory = posterior(fit_categories(lab, weights), stimulus[None], memory_sd)

    np.testing.assert_allclose(memory.mean[0], expected, atol=1e-4)
    assert memory.sd[0] ** 2 == pytest.approx(mixture @ ((grid - expected) ** 2).sum(axis=1), rel=1e-5)


def test_moments_agree_with_numpy():
    lab, weights = chips().lab, np.random.default_rng(0).random((330, 2))
    means, covariances = naming_moments(lab, weights)
    np.testing.assert_allclose(means[1], np.average(lab, axis=0, weights=weights[:, 1]))
    np.testing.assert_allclose(covariances[1], np.cov(lab.T, aweights=weights[:, 1], ddof=0) + 25 * np.eye(3))


def test_a_positive_hue_shift_points_to_the_next_column():
    table = chips()
    here, following = table.grid[1:9, 1:40].ravel(), table.grid[1:9, 2:41].ravel()
    hue, _ = hue_and_chroma(table.lab[here], table.lab[following] - table.lab[here])
    assert (hue > 0).all()


def test_shifts_split_into_hue_chroma_and_tangent():
    hue, chroma = hue_and_chroma(np.array([[50.0, 0, 20], [50, 0, 0]]), np.array([[1.0, -3, 4], [1, 1, 1]]))
    assert (hue[0], chroma[0]) == (3, 4)
    assert np.isnan(hue[1]) and np.isnan(chroma[1])
    path = np.outer([0.0, 1, 3], [0, 3, 4])
    np.testing.assert_allclose(along_path(path, np.tile([7.0, 5, 0], (3, 1))), 3)
