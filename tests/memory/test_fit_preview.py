"""A fit's preview says what the fit then does, and opens on settings that the fit would refuse."""

import numpy as np
import pytest

from tests.memory.simulated import csv_of, upload

TYPED = {"typed": [{"name": "low", "mean": 0.3, "sd": 0.2}, {"name": "high", "mean": 0.7, "sd": 0.2}]}


@pytest.fixture
def dataset(client):
    rng, number = np.random.default_rng(0), np.arange(120)
    target = rng.random(120)
    file = csv_of(
        condition=np.where(number % 2, "late", "early"),
        load=1 + number % 2,
        language=np.where(number < 60, "A", "B"),
        onset=1 + rng.random(120),
        target=target,
        response=target + rng.normal(0, 0.1, 120),
    )
    return upload(client, file, kind="reconstruction", space="line")


@pytest.fixture
def preview(client, dataset):
    def ask(**settings):
        answer = client.post("/fit-preview", json={"kind": "fit", "dataset": dataset} | settings)
        assert answer.status_code == 200, answer.text
        return answer.json()

    return ask


def fitted(found):
    return [each["name"] for each in found["models"] if each["fitted"]]


def test_the_defaults_follow_the_models_and_the_categories(preview):
    switches = ("lapse", "swaps", "censoring", "category_weight", "likelihood")
    assert fitted(plain := preview()) == ["null", "drift", "smooth"]
    assert [plain[name] for name in switches] == [True, None, True, None, None]
    assert fitted(paper := preview(categories=TYPED, likelihood="paper")) == ["null", "paper"]
    assert [paper[name] for name in switches] == [False, None, False, False, "paper"]
    assert preview(categories=TYPED, models=["named", "paper"])["category_weight"] == "some"
    assert preview(method="bayes")["joint"] == ["Null"]


def test_the_design_is_the_fits_own(preview):
    vary = {"memory_sd": "C(load) + log(onset)"}
    found = preview(method="ml", vary=vary)
    assert (found["factors"], found["predictors"], found["levels"]) == (["load"], ["onset"], ["1", "2"])
    assert found["columns"] == {"memory_sd": ["load", "onset"]}
    assert preview(vary=vary)["factors"] == ["condition"]
    assert preview(factors=[])["levels"] is None


def test_unfinished_settings_are_previewed_but_not_fitted(client, dataset, preview):
    found = preview(conditions=[], group_categories={"A": TYPED, "B": {"typed": [{"name": ""}]}})
    assert (found["group"], found["groups"], list(found["placed"])) == ("language", ["A", "B"], ["A"])
    assert [each["mean"] for each in found["placed"]["A"]["categories"]] == [0.3, 0.7]
    for field in ("conditions", "models", "order"):
        refusal = client.post("/jobs", json={"kind": "fit", "dataset": dataset, field: []})
        assert [each["field"] for each in refusal.json()["problems"]] == [field]


def test_a_refusal_of_one_groups_categories_names_the_field_and_the_group(client, dataset):
    own = {"A": TYPED, "B": {"typed": [TYPED["typed"][0]] * 2}}
    refusal = client.post("/jobs", json={"kind": "fit", "dataset": dataset, "group_categories": own})
    (problem,) = refusal.json()["problems"]
    assert problem["field"] == "group_categories"
    assert problem["message"].startswith("For “B”: Two categories are called 'low'.")
