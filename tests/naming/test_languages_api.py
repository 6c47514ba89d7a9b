import csv
import io

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from chromalex.color.chips import chips
from chromalex.naming.mapping import partition_id
from chromalex.partitions.objective import Objective

WORDS = ["синий", "écarlate", "NA"]


def get(client, path, **query):
    response = client.get(path, params=query)
    assert response.status_code == 200, response.text
    return response.json()


def rows_of(client, path, **query):
    content = client.get(path, params={"format": "csv", **query}).content
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def upload(client, chip_numbers=range(1, 331)):
    """Three simulated speakers who split the chips by lightness, each at a slightly different place."""
    lines = ["language,speaker,chip,term"] + [
        f"Тест,{speaker},{chip},{WORDS[np.digitize(chips().lab[chip - 1, 0] + 9 * speaker, [55, 85])]}"
        for speaker in range(3)
        for chip in chip_numbers
    ]
    files = {"file": ("naming.csv", "\n".join(lines).encode())}
    return client.post("/datasets", files=files, data={"kind": "naming"}).json()["languages"][0]


def test_the_gallery_works_offline_and_finds_words_without_accents(client):
    assert len(get(client, "/languages")["languages"]) == 112
    assert len(get(client, "/languages", terms=6)["languages"]) == 20
    assert [row["name"] for row in get(client, "/languages", search="BETE ivory")["languages"]] == ["Bété"]
    assert [row["id"] for row in rows_of(client, "/languages", search="голубой")] == ["marjieh-russian"]
    assert get(client, "/languages", search="no such thing")["languages"] == []


def test_a_language_offline(client):
    halbi = get(client, "/languages/wcs-44")
    assert halbi["labels"].count(halbi["terms"].index("NA")) == 99
    assert halbi["w"] == pytest.approx(halbi["s"] + halbi["d"])
    assert (halbi["country"], halbi["answers"]) == ("India", None)
    assert get(client, "/languages/wcs-31")["labels"].count(None) == 65
    assert "White" in get(client, "/languages/marjieh-english")["note"]


def test_refusals_name_their_cause(client):
    for path, status, words in [
        ("wcs-111", 404, "wcs-111"),
        ("optimum-21", 404, "optimum-20"),
        ("wcs-1?ties=random", 409, "'wcs'"),
        ("bk-6", 409, "'berlin-kay'"),
        ("optimum-6?min_chips=3", 422, "bare partition"),
        ("map-" + "_" * 330, 422, "no chip is named"),
        ("wcs-1/rotations?step=0", 422, "step"),
    ]:
        response = client.get(f"/languages/{path}")
        assert response.status_code == status
        assert words in response.json()["detail"]
    (problem,) = client.post("/compare", json={"a": "wcs-1", "b": "abcdef-1"}).json()["problems"]
    assert problem["field"] == "b" and "abcdef" not in problem["message"]


def test_answers_add_agreement_extents_foci_and_speakers(sourced_client, reference):
    buglere = get(sourced_client, "/languages/wcs-16", palette="wcs-table")
    answers = buglere["answers"]
    assert buglere["w"] == pytest.approx(reference["wcs"]["w_on_wcs_table"]["16"], abs=0.001)
    shares = np.zeros(330)
    for extent in answers["extents"]:
        shares[np.array(extent["chips"]) - 1] += extent["proportions"]
    assert shares == pytest.approx(np.ones(330))
    assert {category["focus_basis"] for category in buglere["categories"]} == {"picked"}
    foci = {chips().munsell[category["focus_chip"] - 1] for category in buglere["categories"]}
    assert {"N 9.5/", "N 1.5/", "2.5R 4/14"} < foci  # white, black and red
    alone = get(sourced_client, "/languages/wcs-16", speaker=answers["speakers"][2])
    assert alone["labels"] != buglere["labels"]
    assert alone["answers"]["mean_agreement"] == 1


def test_keeping_chosen_terms_gives_their_chips_to_the_next(sourced_client):
    basic = ["Green", "Blue", "Purple", "Pink", "Brown", "Orange", "Yellow", "Red", "Gray", "Black"]
    assert sorted(get(sourced_client, "/languages/marjieh-english", keep=basic)["terms"]) == sorted(basic)
    refused = sourced_client.get("/languages/marjieh-english", params={"keep": "White"})
    assert refused.json()["detail"].startswith("keep: 'White'")


def test_buglere_peaks_one_column_off(client):
    rotations = get(client, "/languages/wcs-16/rotations")
    assert (len(rotations["w"]), rotations["best_shift"], int(np.argmax(rotations["w"]))) == (40, 1, 1)
    assert rotations["w"][0] == pytest.approx(get(client, "/languages/wcs-16")["w"])
    assert rotations["w"][5] == pytest.approx(
        Objective(chips().lab).score(np.array(rotations["labels"][5])).w
    )
    assert get(client, "/languages/wcs-16/rotations", step=2)["w"] == pytest.approx(rotations["w"][::2])


def test_the_optimum_is_all_the_way_and_a_language_part_of_it(client):
    best = get(client, "/languages/optimum-6/baseline")
    assert (best["share"], best["w"]["better"]) == (pytest.approx(1), 0)
    assert [row["better"] for row in best["indices"]] == [0] * 6
    buglere = get(client, "/languages/wcs-16/baseline")
    w = buglere["w"]
    assert buglere["share"] == pytest.approx(
        (w["value"] - w["random_mean"]) / (best["w"]["value"] - w["random_mean"])
    )
    assert sum(w["counts"]) == w["better"] + w["worse"] == 1000


@pytest.mark.parametrize(("language", "fields"), [("wcs-31", {}), ("wcs-16", {"similarity_scale": 0.002})])
def test_a_stored_optimum_is_not_used_for_other_chips_or_another_w(client, run_job, language, fields):
    assert get(client, f"/languages/{language}/baseline", **fields)["share"] is None
    found = run_job(client, kind="language-optimum", language=language, **fields)
    assert found["optimum_w"] > found["w"]["value"]
    assert found["against"]["chips"] == found["language"]["chips"]


def test_ranks_are_among_equals_on_shared_chips(client):
    six = get(client, "/languages/wcs-16/rank")
    assert six["of"] == 20
    assert [row["w"] for row in six["languages"]] == sorted(
        (row["w"] for row in six["languages"]), reverse=True
    )
    assert {row["shared_chips"] for row in get(client, "/languages/wcs-31/rank")["languages"]} == {265}
    (cree,) = (row for row in get(client, "/languages/wcs-1/rank")["languages"] if row["id"] == "wcs-31")
    assert cree["z"] == pytest.approx(get(client, "/languages/wcs-31/baseline")["z"], abs=0.15)
    assert get(client, "/languages/wcs-17/rank")["of"] == 1


def test_nearest_and_compare_agree(client):
    first, second = get(client, "/languages/wcs-16/nearest", limit=2)["languages"]
    own = get(client, "/languages/wcs-16")["labels"]
    assert first["ari"] == pytest.approx(adjusted_rand_score(own, first["labels"]))
    assert first["ari"] >= second["ari"]
    compared = client.post("/compare", json={"a": own, "b": first["id"]}).json()
    assert (compared["sj"], compared["vi"]) == (first["sj"], pytest.approx(first["vi"]))


def test_a_refused_map_is_blamed_on_the_setting_or_the_side(client):
    language = upload(client)
    (own,) = client.get(f"/languages/{language}", params={"min_chips": 331}).json()["problems"]
    (side,) = client.post("/compare", json={"a": "wcs-1", "b": {"id": language, "min_chips": 331}}).json()[
        "problems"
    ]
    assert (own["field"], side["path"]) == ("min_chips", "b.min_chips")
    assert own["message"] == side["reason"] == "These settings leave Тест with no named chip. Relax them."


def test_a_neighbor_says_whether_it_follows_the_same_rules(client):
    path = f"/languages/{upload(client)}/nearest"
    assert get(client, path)["languages"][0]["same_rules"]
    assert not get(client, path, min_chips=2)["languages"][0]["same_rules"]  # the WCS's answers are not here


def test_compare_spells_out_its_terms_and_tells_its_sides_apart(client):
    own = get(client, "/languages/wcs-16")
    request = {"a": "wcs-16", "b": {"name": "Buglere", "labels": own["labels"]}}

    def rows(table):
        answer = client.post("/compare", json=request, params={"format": "csv", "table": table})
        return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))

    assert own["words"] != own["terms"]
    assert {row["a"]: row["word_a"] for row in rows("matches")} == dict(
        zip(own["terms"], own["words"], strict=True)
    )
    assert [row["word_a"] for row in rows("chips")] == [own["words"][label] for label in own["labels"]]
    assert [(row["name_a"], row["name_b"]) for row in rows("indices")] == [
        ("Buglere (first)", "Buglere (second)")
    ]


def test_compare_lists_the_categories_that_have_no_partner(client):
    split, whole = [0] * 20 + [1] * 10 + [2] * 300, [0] * 30 + [1] * 300
    for side, other in ("ab", "ba"):
        (left,) = client.post("/compare", json={side: split, other: whole}).json()["unpaired"]
        sizes = {f"size_{side}": 10, f"size_{other}": 30}
        assert left == {"side": side, side: "1", other: "0", "shared_chips": 10, **sizes}


def test_compare_marks_only_real_differences(client):
    a = get(client, "/languages/wcs-16")["labels"]
    b = [100 - label for label in a]
    b[9], b[10] = 100 - (a[9] + 1) % 6, None
    result = client.post("/compare", json={"a": a, "b": b}).json()
    assert (result["differing"], result["shared_chips"], result["sj"]) == ([10], 329, 2)
    for wrong in (a[:-1], [None] * 330, [0] + [None] * 329):
        assert client.post("/compare", json={"a": a, "b": wrong}).status_code == 422


@pytest.mark.parametrize("labels", [[0] * 330, list(range(330)), [3] + [None] * 329, [0, 1] + [None] * 328])
def test_degenerate_partitions_are_assessed(client, labels):
    result = client.post("/assess", json={"labels": labels, "samples": 20}).json()
    assert result["language"]["k"] == len(set(labels) - {None})
    assert result["rank"]["rank"] == 1


def test_any_partition_has_an_id(client):
    cree = get(client, "/languages/wcs-31")
    labels = np.array([-1 if label is None else label for label in cree["labels"]])
    assert get(client, f"/languages/{partition_id(labels)}")["labels"] == cree["labels"]


def test_a_partial_upload_is_a_language_like_any_other(client):
    language = upload(client, range(1, 331, 3))
    assert get(client, "/languages", source="upload")["languages"][0]["name"] == "Тест"
    assert {row["term"] for row in rows_of(client, f"/languages/{language}")} == {*WORDS, ""}
    result = client.post("/assess", json={"language": language, "ties": "alphabetical"}).json()
    assert {row["shared_chips"] for row in result["rank"]["languages"]} == {110}
    assert (result["rank"]["of"], result["rank"]["same_rules"]) == (5, False)
    assert result["baseline"]["shared_chips"] == 110


def test_resampling_speakers_gives_the_exact_bootstrap_chances(client, run_job):
    language = upload(client)
    result = run_job(client, kind="resample", language=language, samples=600, step=10)
    agreement = np.array(get(client, f"/languages/{language}")["answers"]["agreement"])
    stability = np.array(result["stability"])
    assert (stability[agreement == 1] == 1).all()
    # A term that two of three speakers gave keeps a chip if at least two of three draws are theirs.
    assert stability[agreement < 1] == pytest.approx(20 / 27, abs=0.06)
    w = result["intervals"][0]
    assert w["low"] <= w["estimate"] <= w["high"] > w["low"]
    assert result["unit"] == "speakers"


def test_resampling_without_speakers(sourced_client, run_job):
    result = run_job(sourced_client, kind="resample", language="marjieh-russian", samples=20, step=20)
    assert result["unit"] == "answers"
    assert 0.5 < np.mean(result["stability"]) < 1
    refused = sourced_client.post("/jobs", json={"kind": "resample", "language": "bk-6"})
    assert "only one speaker" in refused.json()["detail"]


def test_a_fragment_is_judged_on_its_own_chips(client):
    inside = (chips().column >= 13) & (chips().column <= 32)
    cut = np.where(inside, get(client, "/languages/wcs-3")["labels"], None).tolist()
    rank = client.post("/assess", json={"labels": cut}).json()["rank"]
    maps = {row["id"]: np.array(row["labels"]) for row in get(client, "/languages")["languages"]}
    peers = {id for id, labels in maps.items() if len(set(labels[inside]) - {None}) == rank["k"]}
    assert {row["id"] for row in rank["languages"] if not row["subject"]} == {
        id for id in peers if "wcs" in id
    }

    one_term = client.post("/assess", json={"labels": np.where(inside, 0, None).tolist()}).json()
    assert (one_term["rotations"]["better"], one_term["rotations"]["best_shift"]) == (None, None)
