import json

import pytest

from chromalex import Choices, Line, memory
from chromalex.errors import InputError
from chromalex.figures import SERIES
from chromalex.memory.figures.discrimination import AccuracyByLanguage
from chromalex.papers import cibelli
from tests.conftest import in_process_client
from tests.stored.test_stored import restore

HIMBA = memory.PRESETS["himba"]
UNCOLORED = {"categories": [{"name": "low", "mean": 20, "sd": 8}], "memory_sd": 5}


def rows(figure, dataset, **wanted):
    return [row for row in figure.to_dict()["datasets"][dataset] if wanted.items() <= row.items()]


@pytest.mark.parametrize(
    ("analysis", "settings", "names"),
    [
        (memory.reconstruct, UNCOLORED | {"densities_at": [30]}, "bias categories posterior"),
        (memory.reconstruct, {"preset": "himba", "categories": []}, "bias"),
        (memory.simulate_2afc, UNCOLORED | {"pairs": [(25, 30)]}, "accuracy pairs distinctness both-orders"),
        (memory.simulate_2afc, {"preset": "himba", "categories": []}, "pairs distinctness both-orders"),
        (
            memory.fit_example,
            {},
            "hue-bias category-bias placements growth bias categories spread histogram subjects",
        ),
        (cibelli.study1, {}, "bias models"),
        (cibelli.study2, {}, "accuracy naming"),
        (cibelli.study3, {}, "accuracy"),
    ],
)
def test_a_result_offers_the_figures_that_it_can_draw(analysis, settings, names):
    result = analysis(**settings)
    assert result.figures() == names.split()
    assert all(result.plot(name).to_dict()["datasets"] for name in result.figures())


def test_the_arrow_runs_from_the_stimulus_to_its_reconstruction():
    result = memory.reconstruct(preset="english", densities_at=[0.2, 0.6])
    figure, density = result.plot("posterior", index=1), result.densities[1]
    (arrow,) = rows(figure, "panel0_rule", strokeWidth=1.5)
    assert (arrow["x"], arrow["x2"]) == pytest.approx((0.6, density.reconstruction))
    assert rows(figure, "panel0_line")[-1]["y"] == pytest.approx(density.posterior)
    with pytest.raises(InputError, match="index: give a number from 0 to 1"):
        result.plot("posterior", index=2)


def test_a_pair_is_drawn_over_the_models_own_categories():
    curves = rows(memory.simulate_2afc(**UNCOLORED, pairs=[(25, 30)]).plot("distinctness"), "panel0_line")
    model = memory.reconstruct(**UNCOLORED)
    assert [(curve["x"], curve["y"]) for curve in curves] == [(model.stimuli, model.goodness[0])]


def test_the_published_errors_go_only_with_the_published_accuracies():
    result = memory.simulate_2afc(preset="himba", observed=HIMBA.observed)
    matched = [group.range_matched for group in result.groups if group.observed]
    assert [bar["y2"] for bar in rows(result.plot(), "panel0_rect", fill=SERIES[1])] == matched
    errors = [(whisker["y2"] - whisker["y"]) / 2 for whisker in rows(result.plot(), "panel0_rule")]
    assert errors == pytest.approx(list(HIMBA.observed_se.values()))

    own = memory.simulate_2afc(preset="himba", observed={"across": 0.97, "within": 0.45}).plot()
    assert "panel0_rule" not in own.to_dict()["datasets"]
    assert [bar["y2"] for bar in rows(own, "panel0_rect")][:2] == [0.97, 0.45]


def test_languages_side_by_side_keep_their_provenance():
    results = {name: memory.simulate_2afc(preset=name) for name in ("berinmo", "himba")}
    saved = AccuracyByLanguage(results=results).svg("accuracy")
    recorded = json.loads(saved.partition("<metadata>")[2].partition("</metadata>")[0])
    assert [each["request"]["preset"] for each in recorded] == list(results)


@pytest.mark.parametrize("swapped", [False, True])
def test_fig_7_draws_the_native_or_the_swapped_model(swapped):
    study = cibelli.study2()
    data = study.observed[0]
    (fit,) = (
        each
        for each in study.fits
        if (each.comparison, each.speakers, each.procedure) == (data.comparison, data.speakers, "released")
        and (each.model != data.speakers) == swapped
    )
    drawn = rows(study.plot(raw=True, swapped=swapped), "panel0_rect", fill=SERIES[1])
    assert [bar["y2"] for bar in drawn] == fit.raw


@pytest.mark.parametrize(("means_by", "method"), [("class", "binomial"), ("pair", "range-matched")])
def test_a_fit_of_choices_draws_its_means_and_the_chosen_models(means_by, method):
    trials = memory.simulate_2afc(preset="himba", similarity_scale=20, simulation={}).table("trials")
    fit = memory.fit_choices(
        Choices(trials, Line()), "himba", models="paper", means_by=means_by, method=method
    )
    figure, measure = (
        fit.plot("accuracy", models=["all"]),
        "p_correct" if method == "binomial" else "range_matched",
    )
    predicted = [getattr(row, measure) for row in fit.predicted if row.model == "all"]
    drawn = [dot["y"] for dot in rows(figure, "panel0_point") if dot.get("tip")]
    assert drawn == [row.accuracy for row in fit.observed] + predicted
    assert ("subjects" in fit.figures()) == (method == "binomial")


def test_subjects_are_drawn_in_order_of_gain():
    fit = memory.fit_example()
    first = fit.verdicts[0].condition
    gains = [row.ll_gain for row in fit.subjects if (row.condition, row.model) == (first, "named")]
    assert [dot["y"] for dot in rows(fit.plot("subjects", model="named"), "panel0_point")] == sorted(gains)


def test_the_released_versions_fits_draw(tmp_path):
    paths = [
        path for path, job in restore("0003", tmp_path).items() if job.get("kind") in ("fit", "fit-choices")
    ]
    assert paths
    with in_process_client(tmp_path) as client:
        for job in (client.get(path).json() for path in paths):
            body = {"kind": job["kind"], "result": job["result"], "figures": []}
            names = client.post("/figures", json=body).json()["names"]
            drawn = client.post(
                "/figures", json=body | {"figures": [{"name": name} for name in names]}
            ).json()
            assert names[:2] == ["bias" if job["kind"] == "fit" else "accuracy", "categories"]
            assert all("spec" in each for each in drawn["figures"])


@pytest.mark.parametrize(
    "name", ["hue-bias", "category-bias", "placements", "bias", "spread", "histogram", "subjects"]
)
def test_a_figure_of_a_fit_draws_the_conditions_asked_for(name):
    result = memory.fit_example()
    assert result.plot(name).to_dict()["usermeta"]["description"] == "undelayed; delayed"
    assert result.plot(name, conditions=["delayed"]).to_dict()["usermeta"]["description"] == "delayed"
    with pytest.raises(InputError, match=r"conditions: .* It has .*undelayed"):
        result.plot(name, conditions=["late"])
