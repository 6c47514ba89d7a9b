"""Prediction, design and power from data frames, with no home."""

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.color.chips import chips
from chromalex.errors import InputError
from chromalex.experiments.crossover import simulate_rejections
from chromalex.naming.mapping import MapSettings
from chromalex.stopping import AbandonedError, Order, give_order, run_as
from tests.memory.simulated import upload


def counts(first_prototype):
    """Twenty answers for each chip, in a language of nine terms."""
    lab = chips().lab
    likeness = np.exp(-((lab[:, None] - lab[first_prototype::37]) ** 2).sum(axis=2) / 1500)
    count = np.random.default_rng(0).multinomial(20, likeness / likeness.sum(axis=1, keepdims=True))
    chip, term = np.nonzero(count)
    return pd.DataFrame(
        {"chip": chip + 1, "term": np.take(list("abcdefghi"), term), "count": count[chip, term]}
    )


FRAMES = {"a": counts(0), "b": counts(20)}


@pytest.fixture(scope="module")
def namings():
    return {name: cx.Naming(frame) for name, frame in FRAMES.items()}


@pytest.fixture
def ids(client):
    datasets = {
        name: upload(client, frame.to_csv(index=False), kind="naming") for name, frame in FRAMES.items()
    }
    return {name: client.get(f"/datasets/{each}").json()["languages"][0] for name, each in datasets.items()}


def assert_same(result, answer, *names):
    assert result.model_dump(mode="json", include=set(names)) == {name: answer[name] for name in names}
    assert len(repr(result)) < 600 and not result.table().empty


def test_predict_gives_the_services_numbers(client, ids, namings):
    answer = client.post("/predict", json={"language": ids["a"], "memory_sd": 9, "min_agreement": 0.5}).json()
    result = cx.experiments.predict(namings["a"], memory_sd=9, mode_map=MapSettings(min_agreement=0.5))
    assert_same(result, answer, "chips", "categories", "mean_bias")
    assert None in result.labels


def test_design_gives_the_services_numbers(client, ids, namings):
    answer = client.post("/design", json=ids | {"pairs": 6, "hues": ["5R", "5B"]}).json()
    result = cx.experiments.design(**namings, options=cx.experiments.StudyOptions(pairs=6, hues=("5R", "5B")))
    assert_same(result, answer, "pairs", "by_uncertainty", "subjects_needed")
    assert f"needs {answer['subjects_needed']} subjects" in repr(result)


def test_power_gives_the_services_numbers(client, ids, namings, run_job):
    answer = run_job(client, kind="power", **ids, subjects=[4, 30], repetition_counts=[2], simulations=600)
    result = cx.experiments.power(
        **namings, subjects=np.array([4, 30]), repetition_counts=(2,), simulations=600
    )
    assert_same(result, answer, "cells", "needed")


def test_presets_are_taken_by_name(client):
    answer = client.post("/design", json={"a": "english", "b": "himba"}).json()
    assert_same(cx.experiments.design("english", "himba"), answer, "pairs", "no_sample_size")


def test_bad_input_is_refused_by_its_cause(namings):
    with pytest.raises(InputError, match="language: this takes Naming or Language, and was given DataFrame"):
        cx.experiments.predict(FRAMES["a"])
    with pytest.raises(InputError, match=r"b: 'wcs-16' is not a preset.*himba"):
        cx.experiments.design("english", "wcs-16")
    with pytest.raises(InputError, match="two presets or two languages"):
        cx.experiments.design("english", namings["b"])
    with pytest.raises(InputError, match="simulations:"):
        cx.experiments.power(**namings, simulations=1)


def test_a_simulation_stops_at_the_next_group_size():
    class Abandoning:
        draws = 0

        def multinomial(self, *arguments):
            self.draws += 1
            give_order("simulation", Order.ABANDON)
            return np.random.default_rng(0).multinomial(*arguments)

    points, rng = np.full(5, 0.2), Abandoning()
    with pytest.raises(AbandonedError):
        run_as(
            "simulation",
            lambda sizes: simulate_rejections(points, points, sizes, 0.05, 9, rng),
            np.arange(2, 9),
        )
    assert rng.draws == 1
