"""The figures of one model across conditions, and of a fit with groups."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.errors import InputError
from tests.figures.drawn import assert_table_is_drawn
from tests.figures.test_memory_figures import rows
from tests.memory.test_language import DIFFERENT
from tests.memory.test_posterior import fitted


def heights(figure, panel=0, **wanted):
    return [dot["y"] for dot in rows(figure, f"panel{panel}_point", **wanted) if dot.get("tip")]


@cache
def crossed():
    rng, count = np.random.default_rng(0), 3600
    load, cue = rng.choice([10, 2, 1], count), rng.choice(["early, valid", "late"], count)
    target = rng.uniform(0, 360, count)
    response = target - load * np.sin(np.radians(3 * target)) + rng.normal(0, 8 + load)
    columns = {"subject": np.arange(count) % 6, "load": load, "cue": cue, "age": rng.random(count)}
    trials = cx.Trials(pd.DataFrame(columns | {"target": target, "response": response % 360}), cx.Circle(360))
    vary = {"*": "shared", "memory_sd": "free", "rotation": "age"}
    return cx.memory.fit(trials, models="drift", factors=["load", "cue"], vary=vary, by_subject=False)


def test_a_posterior_leads_with_its_parameters_and_has_its_subjects_behind():
    result = fitted("null")
    assert result.figures()[:4] == ["parameters", "contrasts", "predictive", "predictive-bias"]
    figure = result.plot(parameters=["lapse"])
    for table, opacity in ((result.posterior, 1), (result.subject_estimates, 0.3)):
        means = sorted(row.mean for row in table if row.parameter == "lapse")
        assert sorted(heights(figure, opacity=opacity)) == pytest.approx(means, rel=1e-3)
    assert len(heights(result.plot(subjects=False))) == 2
    assert "levels" not in result.table("posterior")
    for name in result.figures()[:4]:
        assert_table_is_drawn(result.plot(name))


@pytest.mark.parametrize(("name", "statistic"), [("predictive", "density"), ("predictive-bias", "bias")])
def test_a_predictive_check_has_the_trials_over_their_band(name, statistic):
    result = fitted("null")
    (check,) = (each for each in result.predictive if (each.condition, each.statistic) == ("4", statistic))
    figure = result.plot(name, conditions=["4"])
    assert heights(figure) == pytest.approx(check.observed, abs=1e-3)
    assert rows(figure, "panel0_area")[0]["y2"] == pytest.approx(check.lower, abs=1e-3)


@pytest.mark.parametrize(("along", "places"), [(None, [0, 1, 2] * 2), ("cue", [0, 1] * 3)])
def test_one_factor_is_on_the_axis_and_the_other_makes_the_series(along, places):
    figure = crossed().plot("parameters", model="null", parameters=["memory_sd"], along=along)
    drawn = [dot for dot in rows(figure, "panel0_point") if dot.get("tip")]
    assert [round(dot["x"]) for dot in drawn] == places
    assert len({dot["fill"] for dot in drawn}) == places.count(0)
    assert [dot["y"] for dot in drawn[:3]] == sorted(dot["y"] for dot in drawn[:3]) or along


def test_slopes_and_interactions_have_their_own_panels_among_the_contrasts():
    result = crossed()
    figure = result.plot("contrasts", model="drift")
    assert figure.to_dict()["usermeta"]["description"] == "Memory SD; Memory SD: load × cue; Rotation: age"
    own = [row.estimate for row in result.contrasts if (row.model, row.within) == ("drift", "all")]
    drawn = [dot["x"] for panel in range(3) for dot in rows(figure, f"panel{panel}_point")]
    assert drawn == pytest.approx(own, abs=1e-3)


def test_growth_has_a_panel_for_each_factor():
    result = crossed()
    for panel, factor in enumerate(["load", "cue"]):
        sizes = [row.effect for row in result.growth if row.factor == factor]
        assert heights(result.plot("growth"), panel) == pytest.approx(sizes, abs=1e-3)


@pytest.mark.parametrize("option", [{"model": "tcc"}, {"parameters": ["swap"]}, {"along": "age"}])
def test_what_was_not_fitted_is_refused(option):
    with pytest.raises(InputError, match=f"^{next(iter(option))}: "):
        crossed().plot("parameters", **option)


def test_each_group_is_drawn_with_its_own_trials_and_categories():
    trials, naming = DIFFERENT.simulate(0)
    result = cx.memory.fit(trials, group_categories=naming, by_subject=False)
    assert heights(result.plot()) == pytest.approx([row.effect for row in result.language], abs=1e-3)
    assert result.plot("categories").to_dict()["usermeta"]["description"] == "A; B"
    for panel, each in enumerate(result.groups):
        seen = [row.bias for row in result.observed if row.group == each.group]
        assert heights(result.plot("bias"), panel) == pytest.approx(seen, abs=1e-3)
        assert heights(result.plot("hue-bias"), panel, fill="#9a9a9a") == pytest.approx(seen, abs=1e-3)
        for name in ("bias", "category-bias"):
            rules = {round(rule["x"], 1) for rule in rows(result.plot(name), f"panel{panel}_rule")}
            assert {round(category.mean, 1) for category in each.categories} <= rules
        spread = next(curve.spread for curve in result.spread if curve.group == each.group)
        assert heights(result.plot("spread"), panel) == pytest.approx(spread, abs=1e-3)
        models = sum(fit.group == each.group for fit in result.fits)
        assert len(rows(result.plot("histogram"), f"panel{panel}_line")) == models


def test_the_offered_parameters_are_those_that_a_fit_has():
    offered = {each.name: each.parameters["circle"] for each in cx.memory.list_models().models}
    have = {row.parameter for row in crossed().estimates if row.model == "drift"} - {"concentration"}
    assert {each.name for each in offered["drift"] if each.switch != "swaps"} == have
    assert [each.name for each in offered["smooth"] if not each.coefficient] == ["memory_sd", "lapse", "swap"]
