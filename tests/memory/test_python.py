"""The memory analyses as functions of data frames, with no home and no server."""

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.errors import InputError
from chromalex.papers import cibelli
from tests.memory.simulated import LINE, WHEEL, line_responses, upload, wheel_responses

WHEEL_TARGETS, LINE_TARGETS = np.tile(np.arange(0.0, 360, 10), 24), np.tile(np.arange(10.0, 90, 4), 30)
ON_WHEEL = {"space": "circle", "period": 360}


@pytest.fixture(autouse=True)
def no_home(tmp_path, monkeypatch):
    monkeypatch.setenv("CHROMALEX_HOME", str(tmp_path / "unused"))
    yield
    assert not (tmp_path / "unused").exists()


def trials_frame(target, response):
    subject = np.arange(len(target)) * 6 // len(target)
    return pd.DataFrame({"subject": subject, "target": target, "response": response})


@pytest.fixture(scope="module")
def wheel():
    return trials_frame(WHEEL_TARGETS, wheel_responses(np.random.default_rng(0), WHEEL_TARGETS, 20))


@pytest.fixture(scope="module")
def line():
    responses = line_responses(np.random.default_rng(0), LINE_TARGETS, 8.0)
    return cx.Trials(trials_frame(LINE_TARGETS, responses), cx.Line())


@pytest.mark.parametrize("source", ["ratings", "naming", "typed", "prototypes"])
def test_a_fit_of_frames_is_the_services(client, run_job, wheel, source):
    answers = pd.DataFrame(WHEEL).merge(pd.DataFrame({"stimulus": np.arange(0.0, 360, 10)}), how="cross")
    bell = np.exp((np.cos(np.radians(answers["stimulus"] - answers["mean"])) - 1) / np.radians(30) ** 2)
    answers = answers[["stimulus"]].assign(term=answers["name"])
    if source in ("ratings", "naming"):
        frame = answers.assign(**{"rating": bell} if source == "ratings" else {"count": round(50 * bell)})
        given = (cx.Ratings if source == "ratings" else cx.Naming)(frame, cx.Circle(360))
        requested = upload(client, cx.to_csv(frame), kind=source, **ON_WHEEL)
    else:
        given = requested = (
            WHEEL if source == "typed" else [{"name": c["name"], "mean": c["mean"]} for c in WHEEL]
        )

    ours = cx.memory.fit(cx.Trials(wheel, cx.Circle(360)), given, bootstrap=10)
    dataset = upload(client, cx.to_csv(wheel), kind="reconstruction", **ON_WHEEL)
    theirs = run_job(client, kind="fit", dataset=dataset, categories={source: requested}, bootstrap=10)
    for name in ("fits", "subjects", "categories", "observed"):
        assert ours.model_dump(mode="json")[name] == theirs[name]
    assert len(ours.categories) == 3


def test_a_fit_prints_its_findings_and_gives_frames(line):
    result = cx.memory.fit(line, LINE)
    assert all(
        f"{each.question}: {each.answer}. {each.text[:120]}" in repr(result) for each in result.findings
    )
    assert len(repr(result).splitlines()) <= 5 and "BIC" not in repr(result)
    assert result.table()["model"].tolist() == ["null", "drift", "named", "smooth"]
    assert all(isinstance(table, pd.DataFrame) for table in result.tables().values())


def test_a_range_keeps_the_targets_at_its_ends_in_radians():
    target = np.radians(np.arange(0.0, 360, 10))
    trials = cx.Trials(pd.DataFrame({"target": target, "response": target + 0.1}), cx.Circle(2 * np.pi))
    for first in range(0, 30, 3):
        assert cx.memory.fit(trials, target_range=target[[first, first + 2]]).fits[0].trials == 3


@pytest.mark.parametrize("method", ["binomial", "range-matched"])
def test_choices_fit_as_in_the_service(client, run_job, method):
    groups = {name: name for name in ("english", "himba")}
    simulated = (cx.memory.simulate_2afc(preset=name, similarity_scale=12, simulation={}) for name in groups)
    frame = pd.concat([each.table("trials") for each in simulated], ignore_index=True)
    ours = cx.memory.fit_choices(cx.Choices(frame, cx.Line()), group_categories=groups, method=method)
    theirs = run_job(
        client,
        kind="fit-choices",
        dataset=upload(client, cx.to_csv(frame), kind="choices", space="line"),
        group_categories={name: {"preset": name} for name in groups},
        method=method,
    )
    assert ours.model_dump(mode="json")["fits"] == theirs["fits"]
    assert ours.fits[-1].model == "swapped"
    assert repr(ours).count("hue-bias (" if method == "binomial" else "is best by MSE") == 2


def test_the_model_takes_arrays_and_tuples(client):
    ours = cx.memory.reconstruct(categories=tuple(LINE), memory_sd=8, stimuli=np.arange(20, 80, 10))
    body = {"categories": LINE, "memory_sd": 8, "stimuli": list(range(20, 80, 10))}
    assert ours.table()["bias"].tolist() == client.post("/reconstruct", json=body).json()["bias"]
    pairs = cx.memory.simulate_2afc(preset="english", pairs=np.array([[0.2, 0.3], [0.5, 0.6]]))
    assert pairs.table()["distractor"].tolist() == [0.3, 0.6]
    assert max(len(repr(each)) for each in (ours, pairs, cx.memory.list_presets())) < 400


def test_the_paper_needs_no_home(source_data, line):
    assert "16 of 16 recomputed values agree" in repr(cibelli.study1())
    assert "19 of 19" in repr(cibelli.study1(cibelli.read_study1_trials(source_data)))
    assert "8 of 8" in repr(cibelli.study2()) and "3 of 3" in repr(cibelli.study3())
    with pytest.raises(InputError, match="not Study 1's"):
        cibelli.study1(line)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda trials: cx.memory.fit(trials.frame), "trials: this takes Trials"),
        (lambda trials: cx.memory.fit(trials, trials.frame), "categories: give Ratings, .* not DataFrame"),
        (lambda trials: cx.memory.fit(trials, "french"), "categories: preset: .*'himba'"),
        (lambda trials: cx.memory.fit(trials, "english"), "run from 10 to 86"),
        (lambda trials: cx.memory.fit(trials, []), "categories: typed: .* at least 1"),
        (lambda trials: cx.memory.fit(trials, [{"name": "a", "mean": 1, "sd": 0}]), r"\[0\].sd"),
        (
            lambda trials: cx.memory.fit(trials, cx.memory.Categories(LINE, terms=["green"])),
            "`terms` go with",
        ),
        (
            lambda trials: cx.memory.fit(trials, cx.Naming(pd.DataFrame({"chip": [1], "term": "a"}))),
            "WCS chips",
        ),
        (lambda trials: cx.memory.fit(trials, bootstrap=-1), "bootstrap"),
        (lambda trials: cx.memory.Categories(LINE, scale=0), "scale"),
        (lambda trials: cx.partitions.Variant(s_weight=-1), "s_weight"),
        (lambda trials: cx.Trials(trials.frame[:0], cx.Line()), "has no rows"),
        (lambda trials: trials[trials.frame["subject"] == 1], "keeps no row"),
        (lambda trials: cx.memory.fit_choices(trials, LINE), "choices: this takes Choices"),
    ],
)
def test_bad_input_is_refused_by_name(line, call, message):
    with pytest.raises(InputError, match=message):
        call(line)


def test_a_mask_from_a_shuffled_frame_selects_its_own_rows(wheel):
    shuffled = wheel.sample(frac=1, random_state=0)
    shuffled.loc[[3, 40], "response"] = np.nan
    trials = cx.Trials(shuffled, cx.Circle(360))
    for mask in (shuffled["subject"] < 2, wheel["subject"] < 2):
        chosen = trials[mask]
        assert set(chosen.frame["subject"]) == {"0", "1"} and len(chosen) == mask.sum() - 2
    in_order = cx.Trials(shuffled.query("subject < 2").reset_index(drop=True), cx.Circle(360))
    fits = [cx.memory.fit(each, WHEEL, bootstrap=0) for each in (chosen, in_order)]
    pd.testing.assert_frame_equal(*(fit.table("fits") for fit in fits))
    assert "Rows left out: 2 (" in fits[0].notes[0]


def test_a_mask_that_cannot_be_matched_to_the_rows_is_refused(wheel):
    stacked = pd.concat([wheel, wheel.assign(subject=9)])
    with pytest.raises(InputError, match="mask's index"):
        cx.Trials(stacked, cx.Circle(360))[stacked["subject"] == 9]


def test_flagged_trials_are_left_out_unless_the_column_is_ignored(wheel):
    flagged = wheel.assign(interrupted=wheel.index < 5, mistimed=(wheel.index > 859).astype(int))
    trials = cx.Trials(flagged, cx.Circle(360))
    assert list(trials.frame.index) == list(range(5, 860))
    assert len(cx.Trials(flagged, cx.Circle(360), ignore=["interrupted", "mistimed"])) == len(wheel)
