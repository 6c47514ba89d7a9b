import numpy as np
import pytest
import scipy
from statsmodels.stats.power import TTestPower

from chromalex.experiments.crossover import (
    Speakers,
    crossover_p,
    expected_power,
    first_reaching,
    simulate_rejections,
    standardized_contrasts,
    subjects_needed,
)
from chromalex.experiments.prediction.pair_selection import matched_couples
from chromalex.memory.discrimination import choice_probability

A = Speakers(np.array([[1.5, 1.4, 1.2, 1.5], [0.9, 1.3, 0.4, 1.1]]), subject_sd=0.5)
B = Speakers(np.array([[1.1, 1.0, 0.6, 1.0], [1.4, 1.5, 1.3, 1.4]]), subject_sd=0.5)


def contrasts_trial_by_trial(speakers, studies, subjects, repetitions, rng):
    sensitivity = rng.lognormal(0, speakers.subject_sd, (studies, subjects, 1, 1))
    right = rng.binomial(repetitions, scipy.special.expit(sensitivity * speakers.advantage))
    return right.mean(axis=3) / repetitions @ [1, -1]


def test_simulated_power_agrees_with_single_trials_and_scipys_t_test():
    rng = np.random.default_rng(1)
    a, b = (contrasts_trial_by_trial(group, 6000, 15, 6, rng) for group in (A, B))
    above, below = (
        scipy.stats.ttest_1samp([a, b], 0, axis=2, alternative=side).pvalue < 0.05
        for side in ("greater", "less")
    )
    expected = (above & below[::-1]).any(axis=0).mean()

    rejections = simulate_rejections(A.points(6), B.points(6), np.array([5, 15]), 0.05, 6000, rng)

    assert 0.3 < expected < 0.8
    assert rejections[1] / 6000 == pytest.approx(expected, abs=0.03)
    assert expected_power(standardized_contrasts(A, B, 6), 15, 0.05) == pytest.approx(expected, abs=0.03)
    assert A.contrast(6) == pytest.approx((a.mean(), a.var()), rel=0.03)


def test_the_distribution_of_points_has_the_contrasts_moments():
    probability = A.points(7)
    contrast = np.linspace(-1, 1, len(probability))
    mean = probability @ contrast
    assert probability.sum() == pytest.approx(1)
    assert (mean, probability @ (contrast - mean) ** 2) == pytest.approx(A.contrast(7))


def test_with_large_groups_p_is_gail_and_simons():
    """With two groups, their statistic Q is the smaller z², and it is half the time χ² with one degree."""
    z = np.array([[2.0, -1.0, 0.3], [-3.0, 4.0, -1.645]])
    expected = scipy.stats.chi2.sf((z**2).min(axis=0), 1) / 2
    assert crossover_p(z, np.array(10**8)) == pytest.approx(expected)
    assert (crossover_p(np.abs(z), np.array(30)) > 0.5).all()


@pytest.mark.parametrize("alpha", [0.0001, 0.05, 0.2])
@pytest.mark.parametrize("sizes", [(0.02, -0.02), (0.3, -0.9), (-0.8, 0.7), (1.5, -1.2)])
def test_the_formula_agrees_with_statsmodels(sizes, alpha):
    def power(subjects):
        above, below = (
            np.nan_to_num(TTestPower().power(sign * np.array(sizes), subjects, alpha, alternative="larger"))
            for sign in (1, -1)
        )
        return above @ below[::-1]

    assert expected_power(np.array(sizes), 12, alpha) == pytest.approx(power(12))
    for wanted in (0.5, 0.9):
        needed = subjects_needed(np.array(sizes), alpha, wanted)
        assert power(needed) >= wanted
        assert needed == 2 or power(needed - 1) < wanted


def test_extreme_effects():
    for sizes in ([0.0, 0.0], [3.0, 0.0], [3.0, 0.5], [3.0, -1e-4]):
        assert subjects_needed(np.array(sizes), 0.05, 0.8) is None
    assert subjects_needed(np.array([1e6, -1e6]), 0.05, 0.8) == 2


def test_reading_a_group_size_off_a_curve():
    sizes = np.array([4, 16, 64])
    assert first_reaching(sizes, np.array([0.2, 0.7, 0.9]), 0.8) == 36
    assert first_reaching(sizes, np.array([0.85, 0.9, 1]), 0.8) == 4
    assert first_reaching(sizes, np.array([0.1, 0.2, 0.3]), 0.8) is None


@pytest.mark.parametrize("count", [0, 1, 7, 150, 3000])
def test_couples_cross_over_and_leave_the_sets_equally_easy(count):
    rng = np.random.default_rng(count)
    (a, b), distance = (accuracy := rng.uniform(0.5, 1, (2, count))), rng.uniform(10, 20, count)
    merit = np.minimum(a[:, None] - a, b - b[:, None])
    merit[(np.abs(distance[:, None] - distance) > 0.5) | np.eye(count, dtype=bool)] = -np.inf

    def at_any_memory_sd(pairs, multiple):
        return accuracy[:, pairs] + (multiple != 1) * choice_probability(distance[pairs], 0.1)

    couples = matched_couples(at_any_memory_sd, distance, 10, 0.5, 10)

    merits = merit[tuple(couples.T)]
    assert merits.tolist() == sorted(merits, reverse=True) and np.isfinite(merits).all()
    assert merits.max(initial=-np.inf) == merit.max(initial=-np.inf)
    assert len(set(couples.ravel())) == couples.size
    if count >= 150:
        assert len(couples) == 10 and merits.min() > 0.5 * merit.max() > 0
        assert abs(distance[couples].sum(axis=0) @ [1, -1]) <= 0.5
        for scale in (5, 10, 20):
            first, second = (1 / (1 + np.exp(-distance[couples] / scale))).mean(axis=0)
            assert first == pytest.approx(second, abs=2e-4)
    else:
        merit[couples.ravel()] = merit[:, couples.ravel()] = -np.inf
        assert not np.isfinite(merit).any()
