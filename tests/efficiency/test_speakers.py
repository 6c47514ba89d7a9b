"""Equating for the number of speakers, intervals over them, and surprisal."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chromalex as cx
from chromalex.color.chips import chips
from chromalex.naming.information.surprisal import surprisal, warm_and_cool
from tests.efficiency.public import gibson_open
from tests.efficiency.simulated import EIGHTY, in_lists, language_of, simulated_language, with_speakers

MEASURES = ["complexity", "accuracy", "epsilon", "gnid", "surprisal", "warm_cool"]


def scores(languages, speakers=25):
    return cx.naming.efficiency(languages, "uniform", speakers=speakers).table()


def test_equating_takes_away_most_of_what_few_tsimane_speakers_add(source_data):
    whole, rng = gibson_open(source_data)["Tsimane"], np.random.default_rng(0)
    few = scores([with_speakers(whole, rng.permutation(58)[:5]) for _ in range(60)]).mean(numeric_only=True)
    everyone = scores(whole).iloc[0]
    for measure in ("complexity", "epsilon"):
        bias, left = (few[name] - everyone[name] for name in (measure, f"{measure}_equated"))
        assert bias > 0.15 and abs(left) < bias / 5


@pytest.mark.parametrize("speakers", [8, 25, 60])
def test_intervals_cover_the_mean_of_25_speakers_who_differ(speakers):
    rng = np.random.default_rng(speakers)
    truth = scores([simulated_language(rng, 25) for _ in range(100)])
    found = scores([simulated_language(rng, speakers) for _ in range(60)])
    for measure in MEASURES:
        low, high, mean = found[f"{measure}_low"], found[f"{measure}_high"], truth[measure].mean()
        assert ((low <= mean) & (mean <= high)).mean() >= 0.85, measure
        assert (high - low).mean() < 10 * found[f"{measure}_equated"].std(), measure


def test_speakers_who_each_name_a_third_give_the_loss_of_speakers_who_name_all():
    rng = np.random.default_rng(0)
    truth = scores([simulated_language(rng, 25) for _ in range(300)])["epsilon"].mean()
    found = scores([simulated_language(rng, 150, shown=1 / 3) for _ in range(25)])
    assert found["epsilon_equated"].mean() == pytest.approx(truth, abs=0.003)
    assert ((found["epsilon_low"] <= truth) & (truth <= found["epsilon_high"])).mean() >= 0.85


def test_speakers_who_each_name_two_colors_give_no_interval():
    lists = np.searchsorted(EIGHTY, np.arange(330)) % 40
    language = in_lists(simulated_language(np.random.default_rng(0), 200), lists)
    (row,) = cx.naming.efficiency(language, "uniform").languages
    assert row.equated["epsilon"].low is None and "too few like colors" in row.remark


def test_equating_to_as_many_speakers_changes_nothing_and_to_fewer_averages_over_subsets():
    language = simulated_language(np.random.default_rng(0), 6)
    same, fewer = (scores(language, speakers=count).iloc[0] for count in (6, 5))
    subsets = scores([with_speakers(language, kept) for kept in combinations(range(6), 5)])
    for measure in MEASURES:
        assert same[f"{measure}_equated"] == pytest.approx(same[measure], abs=1e-4)
    for measure in ("complexity", "accuracy", "warm_cool"):
        assert fewer[f"{measure}_equated"] == pytest.approx(subsets[measure].mean(), abs=1e-4)


def test_bare_counts_are_equated_by_answers_and_too_little_is_not_equated():
    apart, counted = (
        simulated_language(np.random.default_rng(0), 60, told_apart=each) for each in (True, False)
    )
    shares = replace(
        counted.data, answers=replace(counted.data.answers, count=counted.data.answers.count / 60)
    )
    table = scores([apart, counted, with_speakers(apart, [0, 1]), replace(counted, data=shares)])
    assert table["complexity_equated"][1] == pytest.approx(table["complexity_equated"][0], abs=0.02)
    assert "not told apart" in table["remark"][1]
    assert list(table["rank"].isna()) == [False, False, True, True]
    assert (
        list(table["epsilon_low"].isna())
        == list(table["complexity_high"].isna())
        == [False, True, True, True]
    )


def test_by_default_no_language_is_thinned_below_the_least_answered():
    rng = np.random.default_rng(0)
    counted, forty = simulated_language(rng, 60, told_apart=False), simulated_language(rng, 40)
    eight, one = (with_speakers(forty, range(count)) for count in (8, 1))
    for languages, speakers in (([counted], 60), ([counted, forty, one], 40), ([forty, eight], 25)):
        assert cx.naming.efficiency(languages, "uniform").speakers == speakers
    alone = cx.naming.optimal_system(counted, "uniform").score
    assert alone.equated["epsilon"].estimate == pytest.approx(alone.epsilon, abs=1e-4)


def test_a_language_that_cannot_be_ranked_is_named():
    two = simulated_language(np.random.default_rng(0), 2, name="Thin")
    assert (
        "Not equated, ranked or in the equated means: Thin." in cx.naming.efficiency(two, "uniform").notes[-1]
    )


def test_a_prior_that_favors_warm_colors_makes_no_warm_cool_contrast():
    # One word for everything communicates no color better than another.
    speaker, color = np.repeat(np.arange(4), 80), np.tile(EIGHTY, 4)
    result = cx.naming.efficiency(language_of(speaker, color, speaker * 0))
    means = result.table("surprisal").groupby("temperature")["surprisal"].mean()
    assert means["cool"] > means["warm"] + 0.3
    assert result.languages[0].warm_cool == pytest.approx(0, abs=1e-9)


def test_warm_and_cool_are_much_the_same_by_munsell_hue_and_by_angle():
    everything, hues = (
        np.arange(330),
        np.array([each.split()[0].lstrip("0123456789.") for each in chips().munsell]),
    )
    by_hue = warm_and_cool(cx.Palette.wcs(), everything)
    by_angle = warm_and_cool(cx.Palette(chips().lab).under("D65"), everything)
    assert [set(hues[each]) for each in by_hue] == [{"R", "YR", "Y"}, {"G", "BG", "B"}]
    for hue, angle in zip(by_hue, by_angle, strict=True):
        assert (hue & angle).sum() > 0.85 * (hue | angle).sum()


@settings(max_examples=25)
@given(st.integers(0, 2**32 - 1))
def test_surprisal_follows_its_definition(seed):
    rng = np.random.default_rng(seed)
    encoder, prior = rng.dirichlet(np.ones(4), 7).T, rng.dirichlet(np.ones(7))
    listener = encoder * prior / (encoder @ prior)[:, None]
    np.testing.assert_allclose(surprisal(encoder, prior), -(encoder * np.log2(listener)).sum(axis=0))


@settings(max_examples=25)
@given(st.integers(0, 2**32 - 1), st.integers(1, 45), st.integers(1, 6), st.booleans())
def test_any_ragged_answers_give_ordered_intervals_and_figures(seed, speakers, terms, told_apart):
    rng = np.random.default_rng(seed)
    color = np.append(np.arange(6), rng.integers(6, size=rng.integers(200)))
    speaker, term = (rng.integers(count, size=len(color)) for count in (speakers, terms))
    language = language_of(speaker, EIGHTY[color], term, told_apart=told_apart)
    result = cx.naming.efficiency(language, [3, 0, 1, 1, 1, 1])
    (row,) = result.languages
    bounded = told_apart and "too few like colors" not in (row.remark or "")
    assert row.epsilon >= 0 and all(
        span.low <= span.estimate <= span.high if bounded else span.low is span.high is None
        for span in row.equated.values()
    )
    assert all(result.plot(name).to_dict() for name in result.figures())


def test_the_figures_show_the_equated_scores_unless_told_not_to():
    result = cx.naming.efficiency(simulated_language(np.random.default_rng(0), 60), "uniform", speakers=3)
    (row,) = result.languages

    def drawn(name, **options):
        points = result.plot(name, **options).to_dict()["datasets"]["panel0_point"]
        (point,) = (each for each in points if each.get("pick") == row.id)
        return point

    assert "Simulated" in [each["text"] for each in result.plot().to_dict()["datasets"]["panel0_text"]]
    assert drawn("frontier")["x"] == pytest.approx(row.equated["complexity"].estimate)
    assert drawn("frontier", equated=False)["x"] == pytest.approx(row.complexity)
    assert drawn("losses")["y"] == pytest.approx(row.equated["epsilon"].estimate)
    assert drawn("warm-cool")["y"] == pytest.approx(row.equated["warm_cool"].estimate)


def test_the_surprisal_map_names_its_prior_and_crosses_out_a_color_with_no_weight():
    language = language_of(np.zeros(4, int), EIGHTY[:4], np.array([0, 0, 1, 1]))
    result = cx.naming.efficiency(language, [1, 0, 1, 1])
    specs = [result.plot("surprisal", uniform=each).to_dict() for each in (True, False)]
    assert specs[1]["usermeta"].pop("file") == "surprisal-in-simulated-no-uniform"
    usual, own = map(str, specs)
    assert "uniform prior" in usual and "no term" not in usual
    assert "s prior" in own and "uniform" not in own and "no weight" in own


def test_the_frontier_says_which_points_are_equated():
    many = simulated_language(np.random.default_rng(0), 8, name="Many")
    one, two = with_speakers(many, [0]), replace(with_speakers(many, [1, 2]), id="Two", name="Two")
    alone = cx.naming.optimal_system(one, "uniform").score

    def drawn(languages, **options):
        figure = cx.naming.efficiency(languages, "uniform").plot("frontier", **options)
        points = figure.table().query("mark == 'point'").set_index("language")
        return str(figure.to_dict()), points

    assert "(bits), at 25 speakers" in drawn([many])[0]
    for (spec, points), thin in [(drawn([many], language=alone), "Simulated"), (drawn([many, two]), "Two")]:
        assert "(bits), at 25" not in spec and "Your languages, at 25 speakers" in spec
        assert points["equated_to_speakers"].dropna().to_dict() == {"Many": 25}
        assert points["series"][thin].endswith(", uncorrected")
