import csv
import io
import json
import time

import pytest

from chromalex.service.store.database import Database
from chromalex.service.store.jobs import MAX_ATTEMPTS, JobStore, Label
from tests.conftest import in_process_client
from tests.servers import finished_job

ENDLESS = {"kind": "optimize", "k": 3, "method": "pso", "starts": 100_000}


def submit(client, **request):
    return client.post("/jobs", json=request).json()["id"]


def until_running(client, job_id):
    for _ in range(2000):
        job = client.get(f"/jobs/{job_id}").json()
        if job["live"]:
            return job
        time.sleep(0.05)
    raise AssertionError(job)


def test_a_job_carries_its_request_and_provenance(client):
    accepted = client.post("/jobs", json={"kind": "optimize", "k": 3})
    assert (accepted.status_code, accepted.json()["status"]) == (202, "queued")
    job = client.get(accepted.headers["location"].removeprefix("/api/v1"), params={"wait": 100}).json()
    assert (job["status"], job["progress"], job["attempts"]) == ("succeeded", 1, 1)
    provenance = job["result"]["provenance"]
    assert provenance["request"] == job["request"]
    assert (provenance["seed"], provenance["request"]["method"]) == (0, "search")
    again = finished_job(client, **provenance["request"])["result"]
    elsewhere = finished_job(client, kind="optimize", k=1, points=[[1, 2, 3]])["result"]
    assert again == job["result"]
    assert elsewhere["provenance"]["data_sha256"] != provenance["data_sha256"]


def test_pages_hold_every_job_once_while_more_arrive(client):
    ids = [submit(client, kind="optimize", k=1, starts=1) for _ in range(7)]
    seen, cursor = [], {}
    while cursor.get("before", 0) is not None:
        page = client.get("/jobs", params={"limit": 3, **cursor}).json()
        seen += [job["id"] for job in page["jobs"]]
        cursor = {"before": page["next"]}
        submit(client, kind="optimize", k=1, starts=1)
    assert seen == ids[::-1]
    assert client.get("/jobs", params={"kind": "certify"}).json() == {"jobs": [], "next": None}
    assert len(list(csv.DictReader(io.StringIO(client.get("/jobs?format=csv").text)))) == 10


def test_events_end_with_the_result(client):
    job_id = submit(client, kind="optimize", k=4, method="pso")
    lines = client.get(f"/jobs/{job_id}/events").text.splitlines()
    events = [json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: ")]
    assert [event["progress"] for event in events] == sorted(event["progress"] for event in events)
    assert any(event["live"] and len(event["live"]["labels"]) == 330 for event in events)
    assert events[-1] == client.get(f"/jobs/{job_id}").json()
    assert events[-1]["status"] == "succeeded"


def test_a_long_job_does_not_hold_up_a_short_one_and_can_be_cancelled(client):
    job_id = submit(client, **ENDLESS)
    until_running(client, job_id)
    assert client.get(f"/jobs/{job_id}?wait=0.05").json()["status"] == "running"
    assert client.get(f"/jobs/{job_id}?format=csv").status_code == 409
    done = finished_job(client, kind="optimize", k=2)
    cancelled = client.post(f"/jobs/{job_id}/cancel").json()
    assert (cancelled["status"], len(cancelled["live"]["labels"])) == ("cancelled", 330)
    assert client.post(f"/jobs/{done['id']}/cancel").json()["status"] == "succeeded"


def test_deleting_a_running_job_stops_it(client):
    job_id = submit(client, **ENDLESS)
    until_running(client, job_id)
    running = client.services.runner.running[job_id]
    assert client.delete(f"/jobs/{job_id}").status_code == 204
    assert running.cancelled.is_set()
    for call, path in [
        ("GET", ""),
        ("GET", "/events"),
        ("GET", "/files/a"),
        ("POST", "/cancel"),
        ("DELETE", ""),
    ]:
        response = client.request(call, f"/jobs/{job_id}{path}")
        assert (response.status_code, job_id in response.json()["detail"]) == (404, True)


def test_tables(client):
    job = finished_job(client, kind="optimize", k=3)
    rows = list(csv.DictReader(io.StringIO(client.get(f"/jobs/{job['id']}?format=csv").text)))
    assert [int(row["label"]) for row in rows] == job["result"]["labels"]
    assert "trace" in client.get(f"/jobs/{job['id']}?format=csv&table=nope").json()["detail"]


def test_a_full_queue_refuses(tmp_path):
    with in_process_client(tmp_path, max_queued_jobs=2) as client:
        statuses = [client.post("/jobs", json=ENDLESS) for _ in range(8)]
        assert statuses[-1].status_code == 429
        assert "queue is full" in statuses[-1].json()["detail"]


def test_a_job_that_keeps_being_interrupted_fails_in_the_end(tmp_path):
    store = JobStore(Database(tmp_path))
    job_id = store.add("optimize", {"k": 2}, Label("Partition", "", {}), 10)["id"]
    for _ in range(20):
        store.claim()
        store.requeue(blameless=True)
    for attempt in range(MAX_ATTEMPTS):
        assert store.claim().id == job_id
        store.checkpoints(job_id)[str(attempt)] = [attempt]
        store.requeue()
    assert store.checkpoints(job_id) == {str(attempt): [attempt] for attempt in range(MAX_ATTEMPTS)}
    assert store.claim() is None
    assert (store.get(job_id)["status"], "interrupted" in store.get(job_id)["error"]) == ("failed", True)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"k": 3}', "kind: Field required"),
        ('{"kind": "nope"}', "'optimize'"),
        ('{"kind": "optimize", "k": 3, "s_weight": NaN}', "s_weight: Input should be a finite number"),
        ('{"kind": "optimize", "k": 3, "\\ud800": 1}', ""),
        ('{"kind": "optimize", "k": ', "Not valid JSON"),
        ("[" * 100_000, "body"),
    ],
    ids=range(6),
)
def test_malformed_bodies(client, body, cause):
    response = client.post("/jobs", content=body, headers={"content-type": "application/json"})
    assert 400 <= response.status_code < 500
    assert cause in response.json()["detail"]
