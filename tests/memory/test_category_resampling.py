"""Categories fitted again to resamples of their answers vary as they would between studies."""

import pickle

import numpy as np
import pandas as pd
import pytest

from chromalex import Circle, Line, Naming, Ratings
from chromalex.memory.category_sources import Categories, place_categories

STIMULI = np.linspace(0, 1, 21)
# Not in the order of the axis, nor of the alphabet along it.
MEANS = {"blue": 0.7, "green": 0.3}


def placed(source, space=None):
    return place_categories({"categories": source}, space or Line(), STIMULI[8:13], None)[1]["categories"]


def ratings(rng, people, apart, repeats=1):
    rows = [
        (person, x, term, np.exp(-0.5 * ((x - mean - shift) / 0.15) ** 2) + rng.normal(0, 0.08))
        for person, shift in enumerate(rng.normal(0, apart, people))
        for term, mean in MEANS.items()
        for x in np.tile(STIMULI, repeats)
    ]
    frame = pd.DataFrame(rows, columns=["subject", "stimulus", "term", "rating"])
    return Ratings(frame.assign(rating=frame["rating"].clip(0, 1)), Line())


def naming(rng, people, apart, known=True, space=None):
    rows = [
        (person, x, "green" if x + rng.normal(0, 0.08) < 0.5 + shift else "blue")
        for person, shift in enumerate(rng.normal(0, apart, people))
        for x in STIMULI
    ]
    frame = pd.DataFrame(rows, columns=["speaker", "stimulus", "term"])
    return Naming(frame if known else frame.drop(columns="speaker"), space or Line())


@pytest.mark.parametrize(
    "study",
    [
        pytest.param(lambda rng: ratings(rng, 20, 0.04), id="raters"),
        pytest.param(lambda rng: ratings(rng, 1, 0, repeats=4), id="one rater's trials"),
        pytest.param(lambda rng: naming(rng, 20, 0.1), id="speakers"),
        pytest.param(lambda rng: naming(rng, 20, 0, known=False), id="pooled counts"),
    ],
)
def test_redraws_spread_as_fresh_studies_do(study):
    rng = np.random.default_rng(0)
    studies = [placed(study(rng)) for _ in range(60)]

    def variance(sets):
        return np.var([[*each.mean, *each.sd] for each in sets], axis=0, ddof=1)

    redrawn = np.mean([variance([each.redrawn(rng) for _ in range(15)]) for each in studies[:20]], axis=0)
    ratio = np.sqrt(redrawn / variance([each.categories for each in studies]))
    assert ratio == pytest.approx(1, abs=0.3)


@pytest.mark.parametrize("study", [ratings, naming])
def test_a_redraw_keeps_the_order_and_rule_and_survives_pickling(study):
    named = placed(Categories(study(np.random.default_rng(1), 12, 0.02), applicability="density"))
    first, second = (
        each.redrawn(np.random.default_rng(2)) for each in (named, pickle.loads(pickle.dumps(named)))
    )
    assert named.names == ("green", "blue")
    assert (first.rule, first.geometry) == ("density", named.categories.geometry)
    assert first.mean == pytest.approx(named.categories.mean, abs=0.04)
    assert first.mean.tolist() == second.mean.tolist() != named.categories.mean.tolist()


def test_a_term_that_one_person_used_stays_valid_when_they_are_not_drawn():
    rng, wheel = np.random.default_rng(3), Circle(1)
    named, rated = naming(rng, 6, 0.02, space=wheel), ratings(rng, 6, 0.02).frame
    named.frame.loc[(named.frame["speaker"] == "0") & named.frame["stimulus"].between(0.4, 0.6), "term"] = (
        "teal"
    )
    rated = pd.concat(
        [rated, rated[(rated["subject"] == "0") & (rated["term"] == "blue")].assign(term="teal")]
    )
    for answers in (named, Ratings(rated, wheel)):
        found = placed(Categories(answers, terms=["green", "teal", "blue"]), wheel)
        draws = [found.redrawn(rng) for _ in range(30)]
        assert all(np.isfinite(each.log_applicability(STIMULI)).all() and len(each) == 3 for each in draws)
        teal = found.names.index("teal")
        assert any(each.mean[teal] == found.categories.mean[teal] for each in draws)


@pytest.mark.parametrize(
    "source",
    [
        "english",
        [{"name": "a", "mean": 0.4, "sd": 0.1}],
        [{"name": "a", "mean": 0.3}, {"name": "b", "mean": 0.7}],
    ],
)
def test_categories_without_answers_have_no_redraw(source):
    assert placed(source).redrawn(np.random.default_rng(0)) is None
