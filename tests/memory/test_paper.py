from dataclasses import asdict

import numpy as np
import pytest
from scipy.stats import ttest_rel

from chromalex.io.public import read_study1
from chromalex.memory import paper
from chromalex.memory.magnitude_tests import paired_t_tests, repeated_measures_anova
from chromalex.memory.presets import PRESETS
from tests.memory.simulated import by_model, csv_of, upload

MODELS = {"null": "null", "green": "only green", "blue": "only blue", "two": "all"}


def assert_table_1(result, expected, **where):
    for condition in paper.CONDITIONS:
        fits = by_model(result, condition=condition, **where)
        for name, model in MODELS.items():
            known = expected[condition][name]
            assert fits[model]["ll"] == pytest.approx(known["ll"], abs=0.006)
            assert fits[model]["mse"] == pytest.approx(known["mse"], abs=6e-8)
            assert fits[model]["memory_sd"] == pytest.approx(known["memory_sd"], abs=1e-6)


def test_study_1_offline(client, reference):
    study = client.get("/studies/cibelli-1").json()
    assert_table_1(study, reference["study1"])
    preset = PRESETS["study1-english"]
    for category, mean, sd in zip(study["categories"], preset.prototypes, preset.sd, strict=True):
        known = reference["study1"][category["name"]]
        assert (category["mean"], category["sd"]) == pytest.approx((known["mean"], known["sd"]), abs=1e-6)
        assert (category["mean"], category["sd"]) == pytest.approx((mean, sd), abs=1e-6)
    assert by_model(study, condition="delayed")["all"]["memory_sd"] == pytest.approx(
        preset.memory_sd, abs=1e-3
    )
    assert [row["agrees"] for row in study["rows"] if row["printed"]] == [True] * 16 + [None] * 3
    assert study["missing_source"] == "cibelli"
    assert all("chromalex data fetch" in row["note"] for row in study["rows"] if row["computed"] is None)


def test_study_1_with_the_responses(sourced_client, reference):
    study = sourced_client.get("/studies/cibelli-1").json()
    assert [row["agrees"] for row in study["rows"] if row["printed"]] == [True] * 19
    assert {each["effect"]: each["f"] for each in study["anova"]} == pytest.approx(
        reference["study1"]["anova_f"] | {"signed interaction": 10.7872}, abs=1e-4
    )
    hues = paper.study1_summary().hues[4:19]
    starred = [hue for hue, test in zip(hues, study["t_tests"], strict=True) if test["significant"]]
    assert starred == reference["study1"]["paired_t_bonferroni_15"]
    mixture = [fit["ll"] for fit in study["fits"] if fit["likelihood"] == "mixture"]
    assert mixture == pytest.approx([2545.73, 1917.84], abs=0.006)


def test_the_shipped_summary_is_that_of_the_source(source_data):
    fresh, shipped = asdict(paper.summarize_study1(read_study1(source_data))), asdict(paper.study1_summary())
    for part in ("ratings", "conditions"):
        for name, fields in fresh[part].items():
            for field, values in fields.items():
                assert shipped[part][name][field] == pytest.approx(values, abs=1e-9)


def test_study_1_uploaded_as_a_users_files_gives_table_1(client, source_data, reference, run_job):
    data = read_study1(source_data)
    trials, ratings = (
        {k: v for k, v in vars(each).items() if k != "space"} for each in (data.reconstructions, data.ratings)
    )
    result = run_job(
        client,
        kind="fit",
        dataset=upload(client, csv_of(**trials), kind="reconstruction", space="line"),
        categories={"ratings": upload(client, csv_of(**ratings), kind="ratings", space="line")},
        spectrum={"start": "5Y", "end": "10P"},
        target_range=["5GY", "10B"],
        likelihood="paper",
    )
    assert_table_1(result, reference["study1"])
    assert result["anova"][0]["f"] == pytest.approx(reference["study1"]["anova_f"]["condition"], abs=1e-4)
    assert any("61 of 100" in note for note in result["notes"])
    unclipped = run_job(client, **result["provenance"]["request"] | {"target_range": ["7.5GY", "10B"]})
    assert [verdict["best"]["bic"] for verdict in unclipped["verdicts"]] == ["all", "all"]


def test_studies_2_and_3(client, reference):
    second, third = (client.get(f"/studies/cibelli-{number}").json() for number in (2, 3))
    assert [row["agrees"] for row in second["rows"] + third["rows"] if row["printed"]] == [True] * 11
    for procedure, digits in (("released", 6e-8), ("as stated", 6e-6)):
        key = procedure.replace(" ", "_")
        fits = [fit for fit in second["fits"] if fit["procedure"] == procedure]
        for name, four in (("native", fits[:4]), ("swapped", fits[4:])):
            known = reference["study2"][key][name]
            assert [fit["mse"] for fit in four] == pytest.approx(known["mse"], abs=digits)
            assert {fit["memory_sd"] for fit in four} == {known["memory_sd"]}
            assert {fit["model"] == fit["speakers"] for fit in four} == {name == "native"}
        mse = [fit["mse"] for fit in third["fits"] if fit["procedure"] == procedure]
        assert mse == pytest.approx(reference["study3"][f"{key}_mse"], abs=digits)
    assert PRESETS["himba"].memory_sd == reference["study2"]["as_stated"]["native"]["memory_sd"]
    (baseline,) = (fit for fit in second["fits"] if fit["speakers"] == "himba" and not fit["model"])
    assert baseline["mse"] == pytest.approx(0.00027, abs=5e-6)


def test_the_tests_agree_with_statsmodels_and_scipy():
    import pandas as pd
    from statsmodels.stats.anova import AnovaRM

    values = np.random.default_rng(0).normal(size=(7, 3, 4))
    frame = pd.DataFrame(
        dict(zip("sch", np.indices(values.shape).reshape(3, -1), strict=True), y=values.ravel())
    )
    theirs = AnovaRM(frame, "y", "s", within=["c", "h"]).fit().anova_table
    ours = [[each.f, each.df, each.df_error, each.p] for each in repeated_measures_anova(values).values()]
    assert ours == pytest.approx(theirs.to_numpy())
    assert paired_t_tests(values[:, 0], values[:, 1]).p.to_numpy() == pytest.approx(
        ttest_rel(values[:, 0], values[:, 1]).pvalue
    )
