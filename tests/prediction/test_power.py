import numpy as np
import pytest
import scipy
from statsmodels.stats.power import TTestIndPower

from chromalex.memory.pair_selection import matched_couples
from chromalex.memory.power import (
    Speakers,
    effect_size,
    expected_power,
    first_reaching,
    simulate_rejections,
    subjects_needed,
)

A = Speakers(np.array([[1.5, 1.4, 1.2, 1.5], [0.9, 1.3, 0.4, 1.1]]), subject_sd=0.5)
B = Speakers(np.array([[1.1, 1.4, 0.8, 1.2], [1.4, 1.3, 0.9, 1.1]]), subject_sd=0.5)


def contrasts_trial_by_trial(speakers, studies, subjects, repetitions, rng):
    sensitivity = rng.lognormal(0, speakers.subject_sd, (studies, subjects, 1, 1))
    right = rng.binomial(repetitions, scipy.special.expit(sensitivity * speakers.advantage))
    return right.mean(axis=3) / repetitions @ [1, -1]


def test_simulated_power_agrees_with_single_trials_and_scipys_t_test():
    rng = np.random.default_rng(1)
    a, b = (contrasts_trial_by_trial(group, 6000, 15, 6, rng) for group in (A, B))
    expected = (scipy.stats.ttest_ind(a, b, axis=1).pvalue < 0.05).mean()

    rejections = simulate_rejections(A.points(6), B.points(6), np.array([5, 15]), 0.05, 6000, rng)

    assert 0.3 < expected < 0.8
    assert rejections[1] / 6000 == pytest.approx(expected, abs=0.03)
    assert expected_power(effect_size(A, B, 6), 15, 0.05) == pytest.approx(expected, abs=0.03)
    assert A.contrast(6) == pytest.approx((a.mean(), a.var()), rel=0.03)


def test_the_distribution_of_points_has_the_contrasts_moments():
    probability = A.points(7)
    contrast = np.linspace(-1, 1, len(probability))
    mean = probability @ contrast
    assert probability.sum() == pytest.approx(1)
    assert (mean, probability @ (contrast - mean) ** 2) == pytest.approx(A.contrast(7))


@pytest.mark.parametrize("size", [0.02, 0.3, 0.8, -1.5])
def test_the_formula_agrees_with_statsmodels(size):
    assert expected_power(size, 12, 0.01) == pytest.approx(TTestIndPower().power(abs(size), 12, 0.01))
    assert subjects_needed(size, 0.05, 0.9) == np.ceil(
        TTestIndPower().solve_power(abs(size), None, 0.05, 0.9)
    )


def test_extreme_effects():
    assert subjects_needed(0.0, 0.05, 0.8) is None
    assert subjects_needed(1e6, 0.05, 0.8) == 2


def test_reading_a_group_size_off_a_curve():
    sizes = np.array([4, 16, 64])
    assert first_reaching(sizes, np.array([0.2, 0.7, 0.9]), 0.8) == 36
    assert first_reaching(sizes, np.array([0.85, 0.9, 1]), 0.8) == 4
    assert first_reaching(sizes, np.array([0.1, 0.2, 0.3]), 0.8) is None


@pytest.mark.parametrize("count", [0, 1, 7, 150, 3000])
def test_each_couple_is_the_best_that_is_left(count):
    rng = np.random.default_rng(count)
    difference, distance = rng.normal(size=count), rng.uniform(10, 20, count)
    gap = np.where(np.abs(distance[:, None] - distance) <= 0.5, difference[:, None] - difference, -np.inf)
    np.fill_diagonal(gap, -np.inf)

    couples = matched_couples(difference, distance, 4, 0.5)

    for couple in couples:
        assert gap[tuple(couple)] == gap.max() > 0
        gap[couple] = gap[:, couple] = -np.inf
    assert len(couples) == 4 or not np.isfinite(gap).any()
