import csv
import io

import numpy as np
import pytest

import chromalex
from chromalex import Palette
from chromalex.color.chips import chips
from chromalex.naming.shipped import method_solutions
from chromalex.partitions import methods, optimize
from chromalex.partitions.objective import Objective
from chromalex.running import using
from chromalex.work import Work


@pytest.mark.parametrize("k", range(2, 21))
def test_the_default_search_reaches_the_best_known_w(k, reference):
    best_known = reference["best_known_w"]["on_renotation_chips"][str(k)]
    for seed in range(3):
        assert chromalex.run("optimize", k=k, seed=seed).w == pytest.approx(best_known, abs=0.0011)


@pytest.mark.parametrize("k", [3, 6, 11, 20])
def test_and_on_the_wcs_table(k, sourced_client, run_job, reference):
    result = run_job(sourced_client, kind="optimize", k=k, palette="wcs-table")
    assert result["w"] == pytest.approx(reference["best_known_w"]["on_wcs_table"][str(k)], abs=0.0011)


def test_a_result_describes_its_partition(client, run_job):
    result = run_job(client, kind="optimize", k=6, starts=methods.default_starts("search", 6))
    labels, lab = np.array(result["labels"]), chips().lab
    assert (result["w"], result["s"], result["d"]) == pytest.approx(Objective(lab).score(labels))
    for category in result["categories"]:
        members = lab[labels == category["label"]]
        chip = np.linalg.norm(lab - members.mean(axis=0), axis=1).argmin()
        assert category["centroid"] == pytest.approx(members.mean(axis=0))
        assert (category["size"], category["nearest_chip"], category["hex"]) == (
            len(members),
            chip + 1,
            chips().hex[chip],
        )
    trace = [(point["work"], point["w"]) for point in result["trace"]]
    assert trace == sorted(trace, key=lambda point: point[1]) == sorted(trace)
    assert trace[-1] == (result["provenance"]["request"]["starts"], result["w"])


def test_three_categories_have_a_rival_with_yellow_green_in_place_of_red():
    def middle_hue(partition):
        _, a, b = max((each.centroid for each in partition.categories), key=lambda lab: np.hypot(*lab[1:]))
        return np.degrees(np.arctan2(b, a))

    result = chromalex.run("optimize", k=3)
    assert 0 < middle_hue(result) < 60
    assert any(90 < middle_hue(rival) < 130 for rival in result.runners_up)
    assert all(rival.w < result.w and rival.moved >= 33 for rival in result.runners_up)


@pytest.mark.parametrize(
    ("method", "least"), [("rkk", 46_732.6), ("pso", 46_710), ("pam", 46_639.9), ("cec", 43_000)]
)
def test_each_method_at_six_categories(method, least):
    result = chromalex.run("optimize", k=6, method=method)
    assert least <= result.w == pytest.approx(Objective(chips().lab).score(np.array(result.labels)).w)


@pytest.mark.parametrize("method", ["search", "rkk", "pso", "pam", "cec"])
def test_nothing_in_a_result_or_on_the_way_to_it_beats_its_best(method):
    for seed in range(2 if method == "pso" else 12):
        rng, shown = np.random.default_rng(seed), []
        size = int(rng.integers(12, 60))
        lab = rng.uniform([20, -50, -50], [90, 50, 50], (size, 3))
        if seed % 4 == 0:  # a wheel, whose turns tie
            turns = np.arange(size) * 2 * np.pi / size
            lab = np.column_stack([np.full(size, 70), 38 * np.cos(turns), 38 * np.sin(turns)])
        palette = Palette(lab, weights=rng.uniform(0.1, 3, size) if seed % 2 else None)
        with using(Work(watched=True, on_progress=lambda _, live, shown=shown: shown.append(live["w"]))):
            found = optimize(
                palette, k=2 + seed % 5, method=method, seed=seed, starts=2 if method == "pso" else 24
            )
        rising = [point.w for point in found.trace]
        falling = [each.w for each in (found, *found.runners_up)]
        assert rising == sorted(rising) and shown == sorted(shown)
        assert falling == sorted(falling, reverse=True)
        assert rising[-1] == found.w == pytest.approx(shown[-1], rel=1e-6)
        assert (found.own_choice is not None) == (method in ("pam", "cec"))
        assert (found.own_choice or found).w <= found.w


def test_pams_own_choice_is_rs():
    found = optimize(k=6, method="pam")
    assert found.plot("map", own_choice=True).table()["w"][0] == found.own_choice.w
    assert found.own_choice.w == pytest.approx(46_639.9, abs=0.2)  # cluster::pam, from 2,500 starts
    assert (
        found.table()["own_choice"].tolist()
        == found.own_choice.labels
        == method_solutions()["pam", 6].tolist()
    )


@pytest.mark.parametrize("method", ["search", "rkk", "pso", "pam", "cec"])
@pytest.mark.parametrize(
    ("points", "k"), [([[50, 0, 0]], 1), ([[50, 0, 0]] * 3, 3), ([[0, 0, 0], [1000, -1000, 0]], 2)]
)
def test_degenerate_point_sets(method, points, k):
    result = chromalex.run("optimize", k=k, method=method, points=points, starts=2)
    assert len(result.labels) == len(result.points) == len(points)
    assert result.w == pytest.approx(Objective(np.array(points, float)).score(np.array(result.labels)).w)


def test_k_is_a_cap():
    result = chromalex.run("optimize", k=330, starts=400)
    assert 20 < result.categories_used == len(set(result.labels)) < 45
    assert chromalex.run("optimize", k=330).w == pytest.approx(chromalex.run("optimize", k=45, seed=1).w)


def test_the_search_persists_while_its_chains_disagree():
    rugged = {"k": 6, "similarity_scale": 0.01}
    brief, persistent = (
        chromalex.run("optimize", **rugged, persist=False),
        chromalex.run("optimize", **rugged),
    )
    assert brief.chains_agreeing < 3 <= chromalex.run("optimize", k=6).chains_agreeing
    assert persistent.trace[-1].work > brief.trace[-1].work
    assert persistent.w > brief.w
    assert chromalex.run(**persistent.provenance.request) == persistent


@pytest.mark.parametrize(
    "start", [{"pso_start": "medoids"}, {"start_centers": [[90, 0, 0], [20, 0, 0], [50, 50, 40]]}]
)
def test_pso_starts(start):
    result = chromalex.run("optimize", k=3, method="pso", starts=1, **start)
    assert result.w > 39_300
    assert chromalex.run(**result.provenance.request) == result


def test_variants_change_the_objective():
    standard = chromalex.run("optimize", k=4)
    for variant in ({"s_weight": 3}, {"similarity_scale": 0.0003}, {"color_space": "oklab"}):
        assert chromalex.run("optimize", k=4, **variant).labels != standard.labels
    weighted = chromalex.run("optimize", k=4, s_weight=3)
    assert weighted.w == pytest.approx(3 * weighted.s + weighted.d)


def test_the_result_does_not_depend_on_the_workers(monkeypatch):
    monkeypatch.setitem(methods._STARTS_PER_STRETCH, "search", 40)  # several rounds
    results = []
    for workers in ("1", "5"):
        monkeypatch.setenv("CHROMALEX_WORKERS", workers)
        results.append(chromalex.run("optimize", k=17, seed=3, starts=500))
    assert results[0] == results[1]


def test_a_time_limit_is_reported():
    result = chromalex.run("optimize", k=5, method="pso", starts=100_000, time_limit=0.01)
    assert (result.stopped_by, result.categories_used) == ("time_limit", 5)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"k": 0}, "k: "),
        ({"k": 331}, "k: 331 is more than the number of points, 330"),
        ({"k": 2, "points": [[1, 2, 3]]}, "k: 2 is more"),
        ({"k": 1, "points": [[1, 2]]}, "points[0]: "),
        ({"k": 1, "points": [[1, 2, 3]], "palette": "munsell"}, "only one of"),
        ({"k": 1, "points": [[-50, 900, 900]], "color_space": "cam16ucs"}, "not defined for point 1"),
        ({"k": 2, "method": "pso", "start_centers": [[1, 2, 3]]}, "start_centers: give 2"),
        ({"k": 2, "pso_start": "medoids"}, "method: "),
        ({"k": 2, "method": "pso", "points": [[1, 2, 3]] * 3001}, "at most 3,000 points"),
        ({"k": 2, "points": [[1, 2, 3]] * 100_001}, "at most 100,000"),
        ({"k": 2, "method": "pam", "points": [[1, 2, 3]] * 20_001}, "at most 20,000 points"),
        ({"k": 500, "points": [[1, 2, 3]] * 25_000}, "k: on 25,000 points it can be at most 400"),
        ({"k": 2, "weights": [1, 2]}, "weights: give a number for each of the 330"),
        ({"k": 2, "weights": [1] + [0] * 329}, "with a weight above 0, 1"),
        ({"k": 2, "weights": [1e200] * 330}, "weights: the largest is 1e+200"),
        ({"k": 2, "weights": [2] * 330, "kind": "certify"}, "a proof takes no weights"),
        ({"k": 2, "white": "D65"}, "white: it is for points"),
        ({"k": 51, "method": "pam"}, "k: this method takes at most 50"),
        ({"k": 2, "sed": 1}, "sed: Not a known field"),
    ],
)
def test_bad_requests_are_refused_at_once(client, fields, cause):
    response = client.post("/jobs", json={"kind": "optimize", **fields})
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert client.get("/jobs").json()["jobs"] == []


def test_chips_as_json_and_csv(client):
    listed = client.get("/chips").json()["chips"]
    assert [chip["number"] for chip in listed] == list(range(1, 331))
    assert (listed[140]["row"], listed[140]["column"], listed[140]["munsell"]) == ("A", 0, "N 9.5/")
    rows = list(csv.DictReader(io.StringIO(client.get("/chips?format=csv").text)))
    assert [[float(row[axis]) for axis in "Lab"] for row in rows] == [chip["lab"] for chip in listed]
