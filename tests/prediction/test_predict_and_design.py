import csv
import io

import numpy as np
import pytest

from chromalex.color.chips import chips
from tests.memory.simulated import csv_of, upload
from tests.servers import finished_job

BLUES = {"a": "marjieh-russian", "b": "marjieh-english"}


def test_a_one_chip_category_pulls_by_the_share_of_eq_10(client):
    result = client.post("/predict", json={"labels": [0] + [None] * 329, "memory_sd": 10}).json()
    shift = [[chip[axis] for axis in ("lightness", "a", "b")] for chip in result["chips"]]
    np.testing.assert_allclose(shift, 100 / (100 + 25) * (chips().lab[0] - chips().lab), atol=1e-9)
    assert result["categories"][0]["sd"] == [5, 5, 5]
    assert sum(chip["hue"] is None for chip in result["chips"]) == 10


@pytest.mark.parametrize("language", ["wcs-31", "optimum-7", "marjieh-russian"])
def test_bias_grows_with_uncertainty(client, language):
    results = [
        client.post("/predict", json={"language": language, "memory_sd": sd}).json() for sd in (0.1, 8, 16)
    ]
    certain, middling, uncertain = (result["mean_bias"] for result in results)
    assert certain < 0.01 < middling < uncertain


def test_proportions_are_used_once_they_are_at_hand(client, sourced_client):
    offline = client.post("/predict", json={"language": "wcs-16"}).json()
    assert (offline["language"]["fitted_to"], offline["language"]["missing_source"]) == ("mode-map", "wcs")
    sourced = sourced_client.post("/predict", json={"language": "wcs-16"}).json()
    assert (sourced["language"]["fitted_to"], sourced["language"]["missing_source"]) == ("proportions", None)
    assert sourced["chips"] != offline["chips"]
    assert (
        sourced_client.post("/predict", json={"language": "wcs-16", "basis": "mode-map"}).json()["chips"]
        == offline["chips"]
    )


def test_the_check_is_weak_and_a_straight_line_does_better(sourced_client):
    check = sourced_client.get("/prediction-check").json()
    assert (check["hues"][0]["hue"], check["hues"][-1]["hue"]) == ("5GY", "10B")
    assert check["correlation"] == pytest.approx(0.3, abs=0.05)
    assert check["baseline_correlation"] == pytest.approx(0.86, abs=0.005)
    ends = [check["by_uncertainty"][end]["correlation"] for end in (0, -1)]
    assert ends == pytest.approx([-0.2, 0.5], abs=0.05)


def test_pairs_are_matched_in_gamut_and_among_the_hues_asked_for(client):
    request = BLUES | {"srgb_only": True, "hues": ["5RP", "5YR"], "pairs": 10, "match_within": 0.5}
    result = client.post("/design", json=request).json()
    for_a, for_b = result["pairs"][::2], result["pairs"][1::2]
    assert len(for_a) == len(for_b) == 5
    gaps = [
        min(one["p_a"] - other["p_a"], other["p_b"] - one["p_b"])
        for one, other in zip(for_a, for_b, strict=True)
    ]
    assert gaps == sorted(gaps, reverse=True) and gaps[-1] > 0
    assert all(abs(one["delta_e"] - other["delta_e"]) <= 0.5 for one, other in zip(for_a, for_b, strict=True))
    for pair in result["pairs"]:
        members = [pair[name]["chip"] - 1 for name in ("first", "second")]
        assert pair["delta_e"] == pytest.approx(np.linalg.norm(np.subtract(*chips().lab[members])))
        assert 10 <= pair["delta_e"] <= 20
        assert chips().in_gamut[members].all()
        assert set(chips().column[members]) <= {38, 39, 40, 1, 2, 3, 4, 5, 6}

    exported = list(
        csv.DictReader(
            io.StringIO(client.post("/design?format=csv", json=request).content.decode("utf-8-sig"))
        )
    )
    assert [row["first"] for row in exported] == [pair["first"]["munsell"] for pair in result["pairs"]]


def test_accuracy_on_a_hue_line_is_the_2016_models(client):
    length = 131.09601217256267  # of the line of Studies 2 and 3, in ΔE
    request = {"a": "english", "b": "berinmo", "memory_sd": 0.11 * length, "similarity_scale": length}
    pairs = client.post("/design", json=request).json()["pairs"]
    hues = [[pair[name]["munsell"].split()[0] for name in ("first", "second")] for pair in pairs]
    for preset, column in (("english", "p_a"), ("berinmo", "p_b")):
        model = client.post(
            "/simulate-2afc", json={"preset": preset, "memory_sd": 0.11, "pairs": hues}
        ).json()
        assert [pair[column] for pair in pairs] == pytest.approx([pair["p_mean"] for pair in model["pairs"]])
        own = [pair["by_target"][pair["first"]["munsell"]][column == "p_b"] for pair in pairs]
        assert own == pytest.approx([pair["p_correct"] for pair in model["pairs"]])


def test_with_a_certain_memory_the_effect_is_too_small_to_detect(sourced_client):
    curve = {
        point["memory_sd"]: point["subjects_needed"]
        for point in sourced_client.post("/design", json=BLUES).json()["by_uncertainty"]
    }
    assert curve[16] < 50
    assert curve[1] is None or curve[1] > 10_000


def test_two_samples_of_one_language_are_not_predicted_to_differ(client):
    rng, lab = np.random.default_rng(0), chips().lab
    likeness = np.exp(-((lab[:, None] - lab[::37]) ** 2).sum(axis=2) / 1500)
    chip, term = np.indices(likeness.shape).reshape(2, -1)

    def language(shares):
        counts = rng.multinomial(8, shares / shares.sum(axis=1, keepdims=True)).ravel()
        file = csv_of(chip=chip + 1, term=np.array(list("abcdefghi"))[term], count=counts)
        return client.get(f"/datasets/{upload(client, file, kind='naming')}").json()["languages"][0]

    one, same, other = language(likeness), language(likeness), language(likeness[::-1])
    assert client.post("/design", json={"a": one, "b": same}).json()["replicated"] < 0.4
    assert client.post("/design", json={"a": one, "b": other}).json()["replicated"] > 0.8


def assert_pairs_but_no_sample_size(client, request, reason, source=None):
    design = client.post("/design", json=request).raise_for_status().json()
    withheld = ("effect", "effect_size", "subjects_needed", "subjects_if_half", "replicated")
    assert ({design[name] for name in withheld}, design["by_uncertainty"]) == ({None}, [])
    assert reason in design["no_sample_size"] and design["pairs"]
    assert not design["no_sample_size"].startswith(("a:", "b:", "a, b:", "basis:"))
    if source:
        refusal = client.post("/jobs", json={"kind": "power", **request})
        assert (refusal.status_code, refusal.json()["source"]) == (409, source)
    else:
        power = finished_job(client, kind="power", **request)["result"]
        assert (power["no_sample_size"], power["cells"]) == (design["no_sample_size"], [])
        assert {(need["subjects"], need["expected_subjects"]) for need in power["needed"]} == {(None, None)}


def test_a_fresh_install_names_the_source_that_a_sample_size_needs(client):
    assert_pairs_but_no_sample_size(client, BLUES, "add 'marjieh'", "marjieh")
    assert_pairs_but_no_sample_size(client, BLUES | {"a": "wcs-16"}, "add 'wcs' and 'marjieh'", "wcs")
    # No download would help here, so none is asked for.
    assert_pairs_but_no_sample_size(client, BLUES | {"b": "optimum-6"}, "Optimum for k = 6 is only a map")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"basis": "mode-map"}, "Mode maps"),
        ({"a": "optimum-6"}, "Optimum for k = 6 is only a map"),
        ({"b": "bk-5"}, "is only a map"),
        ({"a": "english", "b": "berinmo"}, "hue-line preset"),
    ],
)
def test_with_every_source_a_bare_side_still_gives_no_sample_size(sourced_client, fields, reason):
    assert_pairs_but_no_sample_size(sourced_client, BLUES | fields, reason)


def test_an_upload_needs_several_answers_for_a_chip(client):
    number, lightness = np.arange(1, 331), chips().lab[:, 0]

    def language(chip, threshold, **columns):
        file = csv_of(chip=chip, term=np.where(lightness[chip - 1] > threshold, "light", "dark"), **columns)
        return client.get(f"/datasets/{upload(client, file, kind='naming')}").json()["languages"][0]

    speaker = np.arange(4).repeat(330)
    full = language(np.tile(number, 4), 35 + 10 * speaker, speaker=speaker)
    assert client.post("/design", json={"a": full, "b": full}).json()["no_sample_size"] is None
    for bare in (
        language(number, 50),
        language(number, 50, count=20),
        language(number, 50, speaker=number % 5),
        language(np.tile(number, 4), 35 + 10 * speaker, speaker="only"),
    ):
        assert_pairs_but_no_sample_size(client, {"a": full, "b": bare}, "is only a map")
    assert_pairs_but_no_sample_size(
        client, {"a": full, "b": "wcs-16"}, "The single answers for Buglere", "wcs"
    )


def test_each_language_keeps_only_the_lead_that_holds_in_other_speakers(sourced_client):
    """On these pairs, half of wcs-31's speakers say nothing about the other half, while wcs-57's agree."""
    design = sourced_client.post("/design", json={"a": "wcs-31", "b": "wcs-57"}).json()
    assert design["effect"] > 0.05
    assert design["subjects_needed"] is None or design["subjects_needed"] > 500


def test_simulation_and_formula_agree(sourced_client, run_job):
    client, request = sourced_client, BLUES | {"memory_sd": 12}
    result = run_job(client, kind="power", **request, repetition_counts=[2])
    for cell in result["cells"]:
        assert cell["power"] == pytest.approx(cell["expected_power"], abs=0.045)
        assert cell["false_positive_rate"] < 0.05
    for need in result["needed"]:
        assert need["subjects"] == pytest.approx(need["expected_subjects"], rel=0.12)
    assert (
        result["needed"][1]["expected_subjects"]
        == client.post("/design", json=request).json()["subjects_needed"]
    )


@pytest.mark.parametrize("alpha", [0.05, 0.01])
def test_one_language_in_both_groups_is_rarely_significant_and_needs_no_size(sourced_client, run_job, alpha):
    request = {
        "a": "wcs-16",
        "b": "wcs-16",
        "alpha": alpha,
        "subjects": [10, 40, 1000],
        "repetition_counts": [],
    }
    result = run_job(sourced_client, kind="power", **request, simulations=20_000)
    assert all(max(cell["power"], cell["false_positive_rate"]) <= alpha for cell in result["cells"])
    assert (result["needed"][0]["subjects"], result["needed"][0]["expected_subjects"]) == (None, None)


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/predict", {}, 422, "language:"),
        ("/predict", {"labels": [None] * 330}, 422, "labels:"),
        ("/predict", {"language": "wcs-1", "memory_sd": 0}, 422, "memory_sd:"),
        ("/predict", {"labels": [0] * 330, "min_chips": 3}, 422, "bare partition"),
        ("/design", {"a": "wcs-1", "b": "klingon"}, 404, "b:"),
        ("/design", {"a": "wcs-1", "b": "english"}, 422, "marjieh-english"),
        ("/design", {"a": "study1-english", "b": "himba"}, 422, "different hue lines"),
        ("/design", BLUES | {"pairs": 5}, 422, "pairs:"),
        ("/design", BLUES | {"hues": ["5X", "5B"]}, 422, "hues:"),
        ("/design", BLUES | {"delta_e": 199}, 422, "Widen"),
    ],
)
def test_bad_requests_name_the_cause(client, path, body, status, message):
    answer = client.post(path, json=body)
    assert answer.status_code == status
    assert message in answer.json()["detail"]
