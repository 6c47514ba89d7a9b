import numpy as np
import pytest

from chromalex.papers.cibelli import published
from tests.memory.simulated import WHEEL, by_model, csv_of, upload

HUES = {"kind": "choices", "space": "munsell", "value": 5, "chroma": 8}


def test_native_categories_beat_swapped_ones(client, run_job):
    dataset = client.post("/examples/choices").json()["id"]
    own = {group: {"preset": group} for group in ("english", "berinmo")}
    result = run_job(
        client, kind="fit-choices", dataset=dataset, group_categories=own, models="paper", bootstrap=20
    )
    for verdict in result["verdicts"]:
        fits = by_model(result, group=verdict["group"])
        assert (verdict["best"]["bic"], verdict["best"]["cv_ll"]) == ("all", "all")
        assert fits["all"]["intervals"]["ll_gain"][0] > fits["swapped"]["intervals"]["ll_gain"][1]


def test_study_2_as_a_file_of_proportions_gives_its_range_matched_fit(client, reference, run_job):
    rows = [
        (f"{speakers} {comparison}", f"mean {mean}", *pair, accuracy[mean])
        for (comparison, speakers), accuracy in published.STUDY_2_OBSERVED.items()
        for first, boundary in ((0, "english"), (2, comparison))
        for at, hues in enumerate(published.stimulus_pairs(2, boundary, released=False))
        for mean in [first + (at < 4)]
        for pair in (hues, hues[::-1])
    ]
    columns = dict(
        zip(("group", "condition", "target", "distractor", "correct"), zip(*rows, strict=True), strict=True)
    )
    dataset = upload(client, csv_of(**columns), **HUES)
    own = {group: {"preset": group.split()[0]} for group in columns["group"]}
    result = run_job(client, kind="fit-choices", dataset=dataset, group_categories=own, means_by="condition")
    fits, known = (
        [fit for fit in result["fits"] if fit["model"] == "all"],
        reference["study2"]["as_stated"]["native"],
    )
    assert result["method"] == "range-matched"
    assert [fit["mse"] for fit in fits] == pytest.approx(known["mse"], abs=6e-6)
    assert {fit["memory_sd"] for fit in fits} == {known["memory_sd"]}
    assert {point["se"] for point in result["observed"]} == {None}

    refused = client.post(
        "/jobs",
        json={"kind": "fit-choices", "dataset": dataset, "group_categories": own, "method": "binomial"},
    )
    assert (refused.status_code, "trials" in refused.json()["detail"]) == (422, True)


def test_counts_fit_as_their_trials_do_across_the_wrap_point(client, run_job):
    target = np.arange(0, 360, 20).repeat(2)
    distractor, right = (
        (target + np.tile([15, -15], 18)) % 360,
        np.random.default_rng(0).binomial(10, 0.8, 36),
    )
    circle = {"kind": "choices", "space": "circle", "period": 360}
    counts = csv_of(target=target, distractor=distractor, correct=right / 10, trials=10)
    answers = (np.arange(10) < right[:, None]).ravel().astype(int)
    trials = csv_of(target=target.repeat(10), distractor=distractor.repeat(10), correct=answers)
    first, second = (
        run_job(
            client,
            kind="fit-choices",
            dataset=upload(client, file, **circle),
            categories={"typed": WHEEL},
            models=["paper", "named", "smooth"],
        )
        for file in (counts, trials)
    )
    assert [fit["ll"] for fit in first["fits"]] == pytest.approx([fit["ll"] for fit in second["fits"]])
    # Every pair is 15° apart, so the null model has the one accuracy of them all.
    odds = right.sum() / (360 - right.sum())
    assert by_model(first)["null"]["similarity_scale"] == pytest.approx(np.log(odds) / 15, rel=1e-4)


@pytest.mark.parametrize("correct", [0, 1])
@pytest.mark.parametrize("method", ["binomial", "range-matched"])
def test_answers_that_are_all_alike_end_on_a_bound(client, run_job, correct, method):
    file = csv_of(subject=[1, 1, 2], target=[1, 2, 3], distractor=[2, 4, 3], correct=correct)
    dataset, typed = upload(client, file, kind="choices", space="line"), [{"name": "a", "mean": 2, "sd": 1}]
    result = run_job(
        client,
        kind="fit-choices",
        dataset=dataset,
        categories={"typed": typed},
        method=method,
        models="paper",
        bootstrap=5,
    )
    assert by_model(result)["all"]["on_bound"]


def test_winawers_file_can_be_fitted(sourced_client, run_job):
    (dataset,) = sourced_client.post("/sources/winawer/datasets").json()["datasets"]
    blues = {"prototypes": [{"name": "light", "mean": 1}, {"name": "dark", "mean": 20}], "boundaries": [8.5]}
    result = run_job(
        sourced_client, kind="fit-choices", dataset=dataset["id"], categories=blues, by_subject=False
    )
    assert sum(verdict["trials"] for verdict in result["verdicts"]) == dataset["rows"]
    assert all(fit["converged"] for fit in result["fits"])
