"""Fits over HTTP, mostly of the paper's models."""

import csv
import io

import numpy as np
import pytest

from chromalex.color.munsell import format_hue
from chromalex.color.spectrum import STUDY_1, build_spectrum
from chromalex.memory.presets import PRESETS
from tests.memory.simulated import (
    LINE,
    WHEEL,
    by_model,
    csv_of,
    line_responses,
    upload,
    upload_bae,
    upload_trials,
    wheel_responses,
)

POSITIONS, DEGREES = np.tile(np.arange(10.0, 90, 4), 120), np.tile(np.arange(0.0, 360, 6), 60)
CIRCLE = {"space": "circle", "period": 360}
PAPER = {"kind": "fit", "models": "paper"}


def within(fit, **truth):
    return all(fit["intervals"][name][0] < value < fit["intervals"][name][1] for name, value in truth.items())


def test_the_memory_sd_is_recovered_on_a_line(client, run_job):
    responses = line_responses(np.random.default_rng(0), POSITIONS, 8.0)
    dataset = upload_trials(client, POSITIONS, responses, subjects=12, space="line")
    result = run_job(
        client, **PAPER, dataset=dataset, categories={"typed": LINE}, bootstrap=200, confidence=0.99
    )
    fits, (verdict,) = by_model(result), result["verdicts"]
    assert list(fits) == ["null", "only green", "only blue", "all"]
    assert (set(verdict["best"].values()), verdict["resampled"]) == ({"all"}, "subjects")
    assert fits["all"]["memory_sd"] == pytest.approx(8, rel=0.04)
    assert within(fits["all"], memory_sd=8)
    assert fits["all"]["bic"] == pytest.approx(np.log(2400) - 2 * fits["all"]["ll"])
    assert len(result["subjects"]) == 12 * 4

    own_means = (responses - POSITIONS).reshape(12, 10, 20)[..., 0].mean(axis=1)
    first = result["observed"][0]
    assert (first["bias"], first["se"]) == pytest.approx(
        (own_means.mean(), own_means.std(ddof=1) / np.sqrt(12))
    )


@pytest.mark.parametrize("period", [360, 2 * np.pi, 180])
def test_parameters_are_recovered_on_the_circle_in_any_units(client, run_job, period):
    unit, responses = period / 360, wheel_responses(np.random.default_rng(1), DEGREES, 16, 0.6, 0.05)
    signed = (responses + 180) % 360 - 180
    dataset = upload_trials(client, DEGREES * unit, signed * unit, subjects=3, space="circle", period=period)
    typed = [each | {"mean": each["mean"] * unit, "sd": each["sd"] * unit} for each in WHEEL]
    result = run_job(
        client, **PAPER, dataset=dataset, categories={"typed": typed}, bootstrap=60, confidence=0.99
    )
    fit, (verdict,) = by_model(result)["all weighted"], result["verdicts"]
    assert (verdict["best"]["bic"], verdict["resampled"]) == ("all weighted", "trials")
    assert within(fit, memory_sd=16 * unit, category_weight=0.6, lapse=0.05)
    assert fit["memory_sd"] == pytest.approx(16 * unit, rel=0.04)
    assert any("over trials" in note for note in result["notes"])


@pytest.mark.parametrize("seed", range(2))
def test_the_null_wins_on_data_from_the_null(client, run_job, seed):
    rng = np.random.default_rng(seed)
    line = upload_trials(client, POSITIONS, line_responses(rng, POSITIONS, 8.0, weight=0), space="line")
    wheel = upload_trials(client, DEGREES, wheel_responses(rng, DEGREES, 16, 0, 0.05), **CIRCLE)
    for dataset, typed in ((line, LINE), (wheel, WHEEL)):
        result = run_job(client, **PAPER, dataset=dataset, categories={"typed": typed})
        assert result["verdicts"][0]["best"]["bic"] == "null"
    assert any(fit["on_bound"] == ["category_weight"] for fit in result["fits"])


def test_munsell_trials_with_each_source_of_categories(client, run_job):
    rng, spectrum, preset = np.random.default_rng(2), build_spectrum(*STUDY_1), PRESETS["study1-english"]
    truth = [{"mean": mean, "sd": sd} for mean, sd in zip(preset.prototypes, preset.sd, strict=True)]
    target = np.tile(spectrum.positions[6:18], 150)
    shown, given = (
        [format_hue(hue) for hue in spectrum.hue(at)]
        for at in (target, line_responses(rng, target, 0.07, 1, truth))
    )
    hues = {"space": "munsell", "value": 6, "chroma": 8}
    dataset = upload_trials(client, np.array(shown), np.array(given), **hues)
    goodness, names = preset.categories().goodness(spectrum.positions), np.array(spectrum.names)
    rated = csv_of(stimulus=names.repeat(2), term=np.tile(preset.terms, 27), rating=1 + 6 * goodness.ravel())
    green, blue = np.round(100 * goodness.T)
    counted = csv_of(stimulus=names, green=green, blue=blue, other=np.maximum(100 - green - blue, 0))
    sources = [
        {"preset": "study1-english"},
        {"ratings": upload(client, rated, kind="ratings", **hues), "rating_scale": [1, 7]},
        {"naming": upload(client, counted, kind="naming", **hues), "terms": ["green", "blue"]},
        {
            "prototypes": [{"name": "green", "mean": "10GY"}, {"name": "blue", "mean": "5B"}],
            "boundaries": ["2.5BG"],
            "scale": 0.8,
        },
    ]
    for source in sources:
        result = run_job(
            client,
            **PAPER,
            dataset=dataset,
            categories=source,
            spectrum={"start": "5Y", "end": "10P"},
            by_subject=False,
        )
        assert [each["mean"] for each in result["categories"]] == pytest.approx(preset.prototypes, abs=0.02)
        assert by_model(result)["all"]["memory_sd"] == pytest.approx(0.07, rel=0.06)


def test_munsell_hues_may_cross_10rp_or_fill_the_circle(client, run_job):
    def fitted(hues):
        target, response = (np.array([format_hue(hue + shift) for hue in hues]) for shift in (0, 3))
        dataset = upload_trials(client, target, response, 1, space="munsell", value=5, chroma=4)
        return run_job(client, kind="fit", dataset=dataset)

    crossing, full = fitted([95, 100, 105]), fitted(range(5, 105, 5))
    assert (crossing["axis"]["spectrum"]["start"], crossing["axis"]["spectrum"]["end"]) == ("5RP", "5R")
    assert [point["bias"] for point in crossing["observed"]] == pytest.approx([0.3] * 3, abs=0.06)
    assert full["axis"]["period"] == 100
    assert [point["bias"] for point in full["observed"]] == pytest.approx([3] * 20)


@pytest.mark.parametrize("space", [{"space": "line"}, CIRCLE])
@pytest.mark.parametrize(
    ("target", "response"), [([5.0], [5.0]), ([5.0, 5.0, 9.0], [5.0, 5.0, 9.0]), ([0.0, 3.0], [180.0, 1e6])]
)
def test_degenerate_trials_give_a_result_and_not_a_failure(client, run_job, space, target, response):
    if space is CIRCLE:
        response, space = np.mod(response, 360), space | {"periods": {"target": 360, "response": 360}}
    dataset = upload_trials(client, np.array(target), np.array(response), len(target), **space)
    typed = [{"name": "a", "mean": 1, "sd": 1e-6}, {"name": "b", "mean": 300, "sd": 1e6}]
    result = run_job(
        client, **PAPER, dataset=dataset, categories={"typed": typed}, bootstrap=5, category_weight=True
    )
    assert ("memory_sd" in by_model(result)["null"]["on_bound"]) or list(response) != target


def test_every_table_comes_as_csv(client):
    def table(name):
        answer = client.get("/fit-example", params={"format": "csv", "table": name})
        return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))

    fit = table("fits")[3]
    assert float(fit["memory_sd_low"]) < float(fit["memory_sd"]) < float(fit["memory_sd_high"])
    assert "swap" not in fit
    assert [len(table(name)) for name in ("subjects", "observed", "findings")] == [64, 56, 5]


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"categories": {"preset": "english"}}, "circle"),
        ({"categories": {"typed": WHEEL, "preset": "english"}}, "exactly one"),
        ({"categories": {"typed": WHEEL}, "likelihood": "paper"}, "likelihood"),
        (
            {
                "categories": {
                    "prototypes": [{"name": "a", "mean": 0}, {"name": "b", "mean": 90}],
                    "boundaries": [45],
                }
            },
            "boundaries",
        ),
        ({"conditions": ["other"]}, "'other'"),
        ({"order": ["only", "other"]}, "order: the data have no 'other'"),
        ({"order": ["only", "only"]}, "order: give two or more"),
        ({"models": ["smooth", "wobbly"]}, "no model 'wobbly'"),
        ({"models": []}, "models"),
        ({"models": "named"}, "'named' needs `categories`"),
        ({"swaps": True}, "no non-targets"),
        ({"censoring": True}, "only responses on a line"),
        ({"target_range": [1, 2]}, "target_range"),
    ],
)
def test_a_fit_that_cannot_run_is_refused_when_submitted(client, fields, named):
    dataset = upload_trials(client, DEGREES[:60], DEGREES[:60], **CIRCLE)
    answer = client.post("/jobs", json={"kind": "fit", "dataset": dataset, **fields})
    assert answer.status_code == 422
    assert named in str(answer.json()["detail"])


def test_the_bae_files_unedited(client, source_data, run_job):
    trials, naming = upload_bae(client, source_data)
    result = run_job(client, **PAPER, dataset=trials, categories={"naming": naming})
    undelayed, delayed = (by_model(result, condition=name) for name in ("undelayed", "delayed"))
    found = [
        undelayed["null"],
        undelayed["all weighted"],
        delayed["null"],
        delayed["all weighted"],
        delayed["all"],
    ]
    assert [fit["ll"] for fit in found] == pytest.approx(
        [1716.5, 1772.3, -2110.8, -2078.2, -2179.5], abs=0.06
    )
    assert all(fit["converged"] for fit in result["fits"] + result["subjects"])
