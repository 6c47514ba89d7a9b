"""On a real server: answers outlive `kill -9`, and a link gives nothing beyond its own experiment."""

import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.experiments.participant import SimulatedParticipant
from tests.servers import Server

PARTICIPANTS = 50
TRIALS = 20
PATIENCE_SECONDS = 120


def put_until_answered(client, path, deadline, answer=None):
    """As the page does. Returns the reply and the number of attempts that failed."""
    failures = 0
    while time.monotonic() < deadline:
        try:
            return client.put(path, json=answer).raise_for_status().json(), failures
        except httpx.TransportError:
            failures += 1
            time.sleep(0.5)
    raise TimeoutError(path)


def test_fifty_participants_lose_and_double_nothing_when_the_server_is_killed(tmp_path):
    deadline = time.monotonic() + PATIENCE_SECONDS
    acknowledged, halfway = {}, threading.Event()

    def take_part(participant):
        session, failures = put_until_answered(client, participant.path, deadline)
        for number, trial in enumerate(session["trials"]):
            answer = participant.answer(trial)
            receipt, failed = put_until_answered(
                client, f"{participant.path}/trials/{number}", deadline, answer
            )
            assert receipt["answered"] == number + 1
            failures += failed
            acknowledged[session["participant"], number] = answer["step"]
            if len(acknowledged) >= PARTICIPANTS * TRIALS // 2:
                halfway.set()
        return failures

    with Server(tmp_path) as server, ThreadPoolExecutor(PARTICIPANTS) as pool:
        experiment = server.client.post("/experiments", json={"preset": "demo", "repetitions": 2}).json()
        with httpx.Client(base_url=server.client.base_url, timeout=60, trust_env=False) as client:
            running = [
                pool.submit(take_part, SimulatedParticipant(experiment, n)) for n in range(PARTICIPANTS)
            ]
            assert halfway.wait(PATIENCE_SECONDS)
            server.kill()
            server.start()
            failures = [each.result() for each in running]
        stored = server.client.get(f"/experiments/{experiment['id']}/trials").json()["trials"]

    assert sum(map(bool, failures)) > PARTICIPANTS // 2, "the kill came too late to interrupt them"
    assert Counter(row["subject"] for row in stored) == dict.fromkeys(range(1, PARTICIPANTS + 1), TRIALS)
    assert {(row["subject"], row["trial"]): row["step"] for row in stored} == acknowledged


def test_a_link_needs_no_token_is_no_token_and_leaves_no_trace_of_who_came(tmp_path):
    with Server(tmp_path, token="the-researchers-own-token") as server:
        owner = {"Authorization": "Bearer the-researchers-own-token"}
        experiment = server.client.post("/experiments", json={"preset": "demo"}, headers=owner).json()
        link = experiment["link"]
        routes = server.client.get(f"{server.url}/openapi.json", headers=owner).json()["paths"]

        server.client.headers.update({"User-Agent": "a-recognizable-browser"})
        SimulatedParticipant(experiment, 0).take_part(server.client, 3)
        assert server.client.get(experiment["url"]).status_code == 200

        as_token = {"Authorization": f"Bearer {link}", "Cookie": f"chromalex_token={link}"}
        reached = {
            (method, route)
            for route, methods in routes.items()
            for method in methods
            for path in [re.sub(r"\{.*?\}", experiment["id"], route)]
            if server.client.request(method, server.url + path, headers=as_token).status_code != 401
        }
        assert {"/api/v1/jobs", "/api/v1/datasets", "/api/v1/experiments/{id}/trials"} <= routes.keys()
        assert {(method, route.removeprefix("/api/v1")) for method, route in reached} == {
            ("get", "/health"),
            ("get", "/participate/{link}"),
            ("get", "/participate/{link}/sessions/{key}"),
            ("put", "/participate/{link}/sessions/{key}"),
            ("put", "/participate/{link}/sessions/{key}/trials/{trial}"),
            ("get", "/participate/{link}/sessions/{key}/bias"),
        }
        assert server.client.get("/jobs", headers=owner).json()["jobs"] == []

    kept = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert link.encode() in kept
    for trace in ("127.0.0.1", "a-recognizable-browser"):
        assert trace.encode() not in kept
        assert trace not in server.log()
    assert link not in server.log()
