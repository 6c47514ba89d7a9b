import io
import time

import numpy as np
import pytest

import chromalex
from chromalex import checker
from chromalex.color.chips import chips
from chromalex.partitions.objective import Objective
from tests.proofs.instances import every_w, wheel
from tests.servers import finished_job


def checked(client, job):
    download = client.get(f"/jobs/{job['id']}/files/certificate.npz")
    return checker.check(checker.read(io.BytesIO(download.content)))


def test_a_poor_start_is_replaced_by_the_proved_optimum(client):
    instance = wheel(7, 23, 4)
    job = finished_job(client, kind="certify", k=4, points=instance.objective.points.tolist(), start=[9] * 8)
    result = job["result"]
    assert (result["proved"], result["improved"], result["stopped_by"]) == (True, True, "proof")
    assert result["w"] == pytest.approx(every_w(instance).max())
    assert instance.objective.score(np.array(result["labels"])).w == pytest.approx(result["w"])
    assert result["trace"][-1] == {key: result[key] for key in ("steps", "w", "upper_bound")}
    verdict = checked(client, job)
    assert (verdict.proved, verdict.upper_bound, verdict.on_chips) == (True, result["upper_bound"], False)
    assert client.get(f"/jobs/{job['id']}?format=csv").text.lstrip("\ufeff").startswith("k,w,upper_bound,gap")


def test_a_variant_of_w_on_a_quarter_of_the_chips(client, run_job):
    problem = {"k": 5, "points": chips().lab[::4].tolist(), "s_weight": 2, "similarity_scale": 0.0007}
    job = finished_job(client, kind="certify", color_space="oklab", **problem)
    assert job["result"]["w"] == pytest.approx(
        run_job(client, kind="optimize", color_space="oklab", **problem)["w"]
    )
    verdict = checked(client, job)
    assert (verdict.proved, verdict.s_weight, verdict.similarity_scale) == (True, 2, 0.0007)


def test_a_time_limit_leaves_a_valid_bound_on_the_chips(client, reference):
    job = finished_job(client, kind="certify", k=7, time_limit=0.001)
    result, best = job["result"], reference["best_known_w"]["on_renotation_chips"]["7"]
    assert (result["proved"], result["stopped_by"], result["improved"]) == (False, "time_limit", False)
    assert result["w"] == pytest.approx(best, abs=1e-3)
    assert best < result["upper_bound"] < best + 100
    verdict = checked(client, job)
    assert (verdict.proved, verdict.on_chips, verdict.upper_bound) == (False, True, result["upper_bound"])


def test_a_running_proof_shows_its_bounds_and_can_be_cancelled(client):
    path = f"/jobs/{client.post('/jobs', json={'kind': 'certify', 'k': 8}).json()['id']}"
    while not (live := client.get(path).json()["live"]):
        time.sleep(0.01)
    assert live["upper_bound"] > live["w"] == pytest.approx(48027.532, abs=1e-3)
    client.post(f"{path}/cancel")
    job = client.get(path).json()
    assert job["status"] == "cancelled"
    assert live["w"] < job["live"]["upper_bound"] <= live["upper_bound"]


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"k": 0}, "k"),
        ({"k": 331}, "k: 331 is more than the number of points"),
        ({"k": 2, "time_limit": 0}, "time_limit"),
        ({"k": 2, "palette": "munsell"}, "palette: a proof takes at most 512 points"),
        ({"k": 2, "points": [[0, 0, 0]] * 513}, "points: a proof takes at most 512 points"),
        ({"k": 2, "start": [0, 1]}, "start: give one label for each of the 330 points"),
        ({"k": 2, "start": [0, 1, 2] * 110}, "start: it has 3 categories"),
    ],
)
def test_bad_requests_are_refused_at_once(client, fields, complaint):
    response = client.post("/jobs", json={"kind": "certify", **fields})
    assert response.status_code == 422
    assert response.json()["detail"].startswith(complaint)


def test_one_point_from_python(tmp_path):
    result = chromalex.run("certify", k=1, points=[[50, 0, 0]], files_to=tmp_path)
    assert (result.w, result.labels, result.proved) == (0, [0], True)
    assert checker.check(checker.read(tmp_path / "certificate.npz")).proved


def test_the_stored_optima(client, reference):
    optima = client.get("/optima").json()["optima"]
    assert [optimum["k"] for optimum in optima] == list(range(2, 21))
    for optimum in optima:
        best = reference["best_known_w"]["on_renotation_chips"][str(optimum["k"])]
        assert optimum["w"] == pytest.approx(best, abs=1e-3)
        assert optimum["w"] == pytest.approx(
            Objective(chips().lab).score(np.array(optimum["labels"])).w, abs=1e-8
        )
        assert len(optimum["categories"]) == optimum["k"]
        assert optimum["proved"] == (0 <= optimum["upper_bound"] - optimum["w"] <= 0.001)
    assert all(optimum["proved"] for optimum in optima)
    labels = client.get("/optima?format=csv&table=labels").text.splitlines()
    assert (len(labels), labels[0].split(",")[-1]) == (331, "k20")
