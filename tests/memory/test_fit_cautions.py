"""Data on which a fit would mislead, and what the result says about them."""

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.errors import InputError
from chromalex.memory.design import Design
from chromalex.memory.fit_preview import FitDraft, preview_fit
from chromalex.memory.selection import check_size
from tests.memory.simulated import LINE, WHEEL, by_model, csv_of, upload, upload_trials, wheel_responses

CIRCLE = {"space": "circle", "period": 360}
POSITIONS = np.tile(np.arange(10.0, 90, 8), 60)


def says(result, text):
    return any(text in note for note in result["notes"])


@pytest.mark.parametrize(
    ("ends", "kept"), [([0, 360], 36), ([-180, 180], 36), ([350, 10], 3), ([0, 350], 36)]
)
def test_a_target_range_on_the_circle(client, run_job, ends, kept):
    target = np.arange(0.0, 360, 10)
    result = run_job(
        client, kind="fit", dataset=upload_trials(client, target, target + 3, **CIRCLE), target_range=ends
    )
    assert result["fits"][0]["trials"] == kept
    assert says(result, "leaves out 33 of 36") == (kept == 3)


def test_an_effect_of_condition_comes_with_what_noise_alone_gives(client, run_job):
    delayed = np.arange(600) % 20 >= 10
    response = np.random.default_rng(0).normal(POSITIONS, np.where(delayed, 8, 4))
    condition = np.where(delayed, "late", "soon")
    result = run_job(
        client,
        kind="fit",
        models="paper",
        dataset=upload_trials(client, POSITIONS, response, 10, condition, space="line"),
    )
    assert says(result, "noisier responses")
    assert [row["p"] < 0.05 for row in result["anova"] if row["df"] == 1 or "signed" in row["effect"]] == [
        True,
        False,
    ]
    assert [row["noise_alone"] for row in result["magnitudes"]] == pytest.approx(
        np.array([4, 8]) * np.sqrt(2 / (3 * np.pi)), rel=0.1
    )
    assert (result["t_tests"][0]["first"], result["t_tests"][0]["second"]) == ("soon", "late")


@pytest.mark.parametrize(("weights", "reliable"), [([8, 0, 0, 0, 0, 0], False), ([1] * 6, True)])
def test_a_winner_that_rests_on_one_subject_is_doubted(client, run_job, weights, reliable):
    rng, target = np.random.default_rng(0), np.arange(0.0, 360)
    response = np.concatenate([wheel_responses(rng, target, 16, weight) for weight in weights])
    dataset = upload_trials(client, np.tile(target, 6), response, **CIRCLE)
    result = run_job(client, kind="fit", dataset=dataset, categories={"typed": WHEEL})
    assert by_model(result)["named"]["bic"] < by_model(result)["null"]["bic"]
    assert by_model(result)["named"]["beats_null"] == reliable
    assert [finding["answer"] == "yes" for finding in result["findings"]] == [reliable] * 2


def test_codes_for_no_answer_are_pointed_out(client, run_job):
    response = np.random.default_rng(0).normal(POSITIONS, 5)
    assert not run_job(
        client,
        kind="fit",
        dataset=upload_trials(client, POSITIONS, response, space="line"),
        categories={"typed": LINE},
    )["notes"]
    response[:3] = 999
    result = run_job(
        client, kind="fit", dataset=upload_trials(client, POSITIONS, response, space="line", no_answer=[])
    )
    assert says(result, "3 of 600 responses") and says(result, "999")


def test_a_reversed_rating_scale_is_pointed_out(client, run_job):
    stimulus = np.arange(0.0, 100, 4)
    ratings = csv_of(
        stimulus=stimulus, term="blue", rating=7 - 6 * np.exp(-0.5 * ((stimulus - 64) / 15) ** 2)
    )
    source = {"ratings": upload(client, ratings, kind="ratings", space="line")}
    fit = {"kind": "fit", "dataset": upload_trials(client, POSITIONS, POSITIONS + 1, space="line")}
    assert says(run_job(client, **fit, categories=source), "which end")
    assert not says(run_job(client, **fit, categories=source | {"rating_scale": [7, 1]}), "which end")


def test_the_mse_is_of_the_points_drawn_when_no_target_repeats(client, run_job):
    rng = np.random.default_rng(0)
    target = rng.uniform(0, 100, 1000)
    result = run_job(
        client,
        kind="fit",
        lapse=False,
        dataset=upload_trials(client, target, rng.normal(target, 8), space="line"),
    )
    assert [point["n"] for point in result["observed"]] == [50] * 20
    assert result["fits"][0]["mse"] == pytest.approx(
        np.mean([point["bias"] ** 2 for point in result["observed"]]), rel=1e-4
    )


def test_intervals_over_few_subjects_cover_about_as_often_as_they_claim():
    rng = np.random.default_rng(0)
    studies = rng.normal(size=(1000, 6))
    means = studies[:, rng.integers(6, size=(1000, 6))].mean(axis=2)
    low, high = np.quantile(means, Design(np.arange(6), np.ones(6), np.arange(6)).tails(0.95), axis=1)
    assert np.mean((low < 0) & (high > 0)) > 0.92


def test_a_fit_too_large_for_memory_is_refused():
    check_size(1, 750_000, 6)
    with pytest.raises(InputError, match="the most is 750,000"):
        check_size(1, 750_001, 6)


def simulated_wheel(options=None, **columns):
    rng = np.random.default_rng(0)
    target = rng.uniform(0, 360, 1440)
    rows = {"subject": np.arange(1440) // 240, "target": target, "response": rng.normal(target, 12) % 360}
    levels = {name: rng.choice(values, 1440) for name, values in columns.items()}
    return cx.Trials(
        pd.DataFrame(rows | levels, index=np.arange(1440) % 240), cx.Circle(360), **options or {}
    )


def test_bare_levels_are_told_their_factor_and_a_pooled_duration_is_named():
    trials = simulated_wheel(setSize=[1, 3], duration=[500, 4000], session=[1, 3])
    fit = cx.memory.fit(trials, by_subject=False)
    assert fit.factor == "set_size" and [each.condition for each in fit.verdicts] == ["1", "3"]
    assert "hue-bias (set_size 1)" in str(fit) and "from set_size “1” to “3”" in fit.findings[-1].text
    assert set(fit.plot("hue-bias").table()["panel"]) == {"Set size 1", "Set size 3"}
    assert fit.notes == ["This fit pools the 2 levels of 'duration'. To compare them, make it a factor."]
    chosen = cx.memory.fit(trials, models=["null"], factors=["duration"], by_subject=False)
    assert chosen.factor == "duration" and not chosen.notes


def test_a_bias_that_grows_only_with_delay_is_found_beside_a_set_size():
    trials = simulated_wheel(set_size=[1, 3], delay_ms=[500, 4000])
    pull = 10 * np.sin(np.radians(4 * trials.frame["target"])) * (trials.frame["delay_ms"] > 500)
    frame = trials.frame.drop(columns=["condition", "error"]).assign(
        response=(trials.frame["response"] - pull) % 360
    )
    fit = cx.memory.fit(cx.Trials(frame, trials.space), by_subject=False)
    grows = {each.condition: each.answer == "yes" for each in fit.findings if each.question == "growth"}
    assert grows == {"set_size 1 < 3": False, "delay_ms 500 < 4000": True} and not fit.notes


TWO = [1, 3]


@pytest.mark.parametrize(
    ("columns", "options", "settings", "factors"),
    [
        ({"RetentionInterval": TWO}, {}, {}, ["RetentionInterval"]),
        ({"delay": TWO, "set_size": TWO}, {}, {}, ["delay", "set_size"]),
        ({"delay": [1], "set_size": TWO}, {}, {}, ["set_size"]),
        ({"delay": range(9), "set_size": range(1, 7)}, {}, {}, ["delay"]),
        ({"delay_ms": [1000] * 199 + [1017]}, {}, {}, ["condition"]),
        ({"condition": ["a", "b"], "delay": TWO}, {}, {}, ["condition"]),
        ({"delay": TWO}, {"columns": {"condition": None}}, {}, ["condition"]),
        ({"delay": TWO, "set_size": TWO}, {"columns": {"condition": "delay"}}, {}, ["delay"]),
        ({"delay": TWO, "set_size": TWO}, {}, {"models": ["paper"]}, ["delay"]),
        (
            {"delay_s": TWO, "set_size": TWO},
            {},
            {"method": "ml", "vary": {"*": "log(delay_s)"}},
            ["set_size"],
        ),
        ({"delay_s": TWO, "site": TWO}, {}, {"group": "site"}, ["delay_s"]),
        ({"delay_s": TWO, "set_size": TWO}, {}, {"group": "delay_s"}, ["set_size"]),
    ],
)
def test_delays_and_loads_are_crossed_unless_the_conditions_were_chosen(columns, options, settings, factors):
    assert preview_fit(simulated_wheel(options, **columns), {}, FitDraft(**settings)).factors == factors


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({}, "conditions: the data have 41 conditions"),
        ({"factors": ["a", "b"]}, "factors: the data have 49 conditions"),
        ({"conditions": []}, "conditions: List at least 1."),
    ],
)
def test_a_refused_number_of_conditions_names_the_setting_to_change(settings, said):
    with pytest.raises(InputError, match=f"^{said}"):
        cx.memory.fit(simulated_wheel(condition=range(41), a=range(7), b=range(7)), **settings)
