"""The two-group test holds its level, and is the same for an experiment as for the designer."""

import itertools

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from chromalex.experiments.crossover import expected_power, standardized_contrasts, subjects_needed
from chromalex.experiments.interaction import compare_contrasts, crossover_test
from tests.prediction.simulated import DESIGNS, DIFFERENCES, group, planned, rejection_rate

STUDIES = 2000
MARGIN = 3.5 * np.sqrt(0.05 * 0.95 / STUDIES)


def analyzed(*groups):
    """The test of experiments whose participants had these contrasts."""

    def trials(contrasts):
        rows = [
            (who, name, 0.5 + sign * contrast / 2, 80)
            for who, contrast in enumerate(contrasts)
            for name, sign in (("a", 1), ("b", -1))
        ]
        return pd.DataFrame(rows, columns=["subject", "pair_set", "correct", "trials"])

    return crossover_test(*map(trials, groups))


def significant_experiments(first, second, sizes, rng):
    def recruit(probability, size):
        return rng.choice(np.linspace(-1, 1, len(probability)), (STUDIES, size), p=probability)

    studies = zip(*map(recruit, (first, second), sizes), strict=True)
    return np.mean([compare_contrasts(*study, "ab", "xy").p < 0.05 for study in studies])


@pytest.fixture(scope="module")
def home(sourced_client):
    return sourced_client.services.settings.home


@pytest.mark.parametrize("design", DESIGNS[:3], ids=lambda design: design["a"])
def test_groups_with_one_language_are_significant_at_most_one_time_in_twenty(home, design):
    plan, rng = planned(home, **design), np.random.default_rng(0)
    for language in (0, 1):
        first = group(plan, language)
        for change in (change for changes in DIFFERENCES.values() for change in changes):
            second = group(plan, language, **change)
            # Guessers have a contrast of exactly 0, the one case in which all of the 5% is used.
            most = 0.05 + MARGIN * (change == {"lapse": 1})
            for sizes in ((5, 5), (100, 10), (400, 400)):
                assert rejection_rate(first, second, sizes, STUDIES, rng) <= most, (language, change, sizes)


@pytest.mark.parametrize(
    "design",
    [
        *(DESIGNS[at] for at in (3, 4, 10)),
        # In these, the pairs that differ most at a memory SD of 16 favor the other language at 4 or at 32.
        {"a": "wcs-49", "b": "wcs-45", "pairs": 32, "delta_e": 10},
        {"a": "wcs-76", "b": "wcs-107"},
    ],
    ids=lambda design: design["a"],
)
def test_a_group_with_a_very_different_memory_is_not_taken_for_another_language(home, design):
    plan, rng = planned(home, **design), np.random.default_rng(0)
    for language, sd in itertools.product((0, 1), (2, 4, 32)):
        groups = group(plan, language), group(plan, language, memory_sd=sd)
        assert rejection_rate(*groups, (500, 500), STUDIES, rng) <= 0.05 + MARGIN, (language, sd)


def test_an_experiment_uses_its_five_percent_and_no_more(home):
    plan, rng = planned(home, **DESIGNS[1]), np.random.default_rng(1)
    usual = group(plan, 0)
    assert significant_experiments(usual, group(plan, 0, lapse=1), (8, 30), rng) == pytest.approx(
        0.05, abs=MARGIN
    )
    assert significant_experiments(usual, group(plan, 0, sensitivity=0.5, memory_sd=8), (30, 8), rng) < 0.05


def test_an_experiment_has_the_power_that_the_designer_promised(home):
    fields = DESIGNS[3]
    speakers = planned(home, **fields).speakers(16)
    sizes = standardized_contrasts(*speakers, 5)
    needed = subjects_needed(sizes, 0.05, 0.8)
    first, second = (each.points(5).clip(0) for each in speakers)
    rate = significant_experiments(first, second, (needed, needed), np.random.default_rng(2))
    assert rate == pytest.approx(expected_power(sizes, needed, 0.05), abs=0.03)


@pytest.mark.parametrize("means", [(0.1, -0.05), (-0.02, 0.2), (0.3, 0.05)])
def test_the_figures_are_scipys(means):
    rng = np.random.default_rng(3)
    first, second = rng.normal(means[0], 0.05, 6), rng.normal(means[1], 0.1, 15)
    above, below = (
        [scipy.stats.ttest_1samp(each, 0, alternative=side).pvalue for each in (first, second)]
        for side in ("greater", "less")
    )
    test = analyzed(first, second)
    assert test.p == pytest.approx(min(max(above[0], below[1]), max(below[0], above[1])))
    assert test.p == pytest.approx(scipy.stats.t.sf(test.t, test.df)) == analyzed(second, first).p
    assert [test.first_low, test.first_high, test.second_low, test.second_high] == pytest.approx(
        [end for each in (first, second) for end in scipy.stats.ttest_1samp(each, 0).confidence_interval(0.9)]
    )
    welch = scipy.stats.ttest_ind(first, second, equal_var=False)
    assert (test.effect_low, test.effect_high) == pytest.approx(welch.confidence_interval())


def test_a_group_whose_scores_are_all_alike_gives_no_p():
    assert analyzed([0.1, 0.1], [-0.2, -0.21, -0.19]).p is None
    alike = analyzed([0.1, 0.1], [-0.2, -0.2])
    assert (alike.t, alike.p, alike.effect_size) == (None, None, None)
