"""`kill -9` in the middle of every kind of job, and of an upgrade."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from unittest import mock

import httpx
import psutil
import pytest

from chromalex.service.jobs.kinds import JOB_KINDS
from tests.conftest import in_process_client
from tests.servers import Server, finished_job
from tests.stored.test_stored import SCHEMAS, assert_still_there, restore

LANGUAGE, CHOICES, WHEEL = "simulated-naming-1", "simulated-choices", "simulated-wheel-naming"
FIT = {"dataset": "simulated-hue-trials", "categories": {"ratings": "simulated-hue-ratings"}}
SWEEP = {"k": [3, 4, 5, 6, 7, 8], "s_weight": [0.5, 0.7, 1, 1.5, 2], "languages": [LANGUAGE], "match": "all"}
# By kind, and after a comma what sets the case apart.
REQUESTS = {
    "optimize": {"k": 5},
    "optimize, swarm": {"k": 3, "method": "pso", "starts": 2},
    "certify": {"k": 3},
    "sweep": SWEEP,
    "fit": FIT,
    "fit, posterior": {"dataset": "simulated-wheel-trials", "method": "bayes", "models": ["null"]},
    "fit-choices": {"dataset": CHOICES, "categories": {"preset": "english"}},
    "fit-pairs": {"dataset": CHOICES, "languages": {"english": "english", "berinmo": "berinmo"}},
    "resample": {"language": LANGUAGE},
    "language-optimum": {"language": LANGUAGE},
    "frontier": {"steps": 40, "betas": [1.1]},
    "power": {"a": "english", "b": "berinmo", "subjects": [8, 16], "simulations": 500},
    "wheel-power": {
        **dict.fromkeys("ab", WHEEL),
        "subjects": [5],
        "simulations": 10,
        "design": {"delays_ms": [900], "repetitions": 1, "naming_count": 24},
    },
    "repeat": {"kind": "sweep", **SWEEP},
}


def test_every_kind_of_job_has_a_case():
    assert {case.partition(",")[0] for case in REQUESTS} == set(JOB_KINDS)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home, temporary = tmp_path_factory.mktemp("killed"), tmp_path_factory.mktemp("temporary")
    stored = restore(SCHEMAS[-1], home)
    with mock.patch.dict(os.environ, TMPDIR=str(temporary)):
        killable = Server(home, (sys.executable, str(Path(__file__).with_name("killable.py"))), workers=2)
    killable.stored, killable.temporary = stored, temporary
    with killable:
        yield killable


def submitter(client, case):
    """Gives a function that submits the case's job."""
    if case == "repeat":
        bundle = client.get(f"/jobs/{finished_job(client, **REQUESTS[case])['id']}?format=bundle")
        path, body = "/bundles/repeat", {"files": {"file": bundle.raise_for_status().content}}
    else:
        path, body = "/jobs", {"json": {"kind": case.partition(",")[0], **REQUESTS[case]}}
    return lambda client: client.post(path, **body)


def newest_job(client):
    path = f"/jobs/{client.get('/jobs?limit=1').json()['jobs'][0]['id']}"
    job = client.get(f"{path}?wait=100").json()
    assert job["status"] == "succeeded", job["error"]
    return job | {"files": {name: client.get(f"{path}/files/{name}").content for name in job["files"]}}


def assert_all_end(pids):
    deadline = time.monotonic() + 20
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            while psutil.Process(pid).status() != "zombie":
                assert time.monotonic() < deadline, psutil.Process(pid).cmdline()
                time.sleep(0.05)


def assert_whole(client, stored):
    for path, then in stored.items():
        then.pop("provenance", None)
        # A study's links name the host, which had no port.
        now = client.get(path, headers={"Host": "127.0.0.1"}).raise_for_status().json()
        assert_still_there(then, now, path)


@pytest.mark.slow
@pytest.mark.parametrize("case", REQUESTS)
def test_a_job_gives_the_same_result_when_its_server_or_a_worker_is_killed(case, server):
    steps, order = server.home / "steps", server.home / "order"
    submit = submitter(server.client, case)
    steps.write_text("")
    submit(server.client).raise_for_status()
    undisturbed, chunks = newest_job(server.client), steps.read_text().count("c")

    for victim in ("worker", "server"):
        steps.write_text("")
        order.write_text(f"{victim} {chunks // 2 + 1}")
        workers = [each.pid for each in server.workers()]
        with suppress(httpx.TransportError):  # a quick job can die before its submission is answered
            submit(server.client).raise_for_status()
        if victim == "server":
            server.process.wait(100)
            server.stop()
            assert_all_end(map(int, (server.home / "family").read_text().split()))
            server.start()
        job = newest_job(server.client)
        assert_all_end(workers)
        assert not order.exists() and job["id"] != undisturbed["id"]
        assert job["attempts"] == (2 if chunks or victim == "server" else 1)
        assert (job["result"], job["files"]) == (undisturbed["result"], undisturbed["files"])
        server.stored[f"/jobs/{job['id']}"] = {"result": job["result"]}

    assert_whole(server.client, server.stored)
    assert "Traceback" not in server.log(), server.log()
    assert not [*server.temporary.iterdir(), *server.home.glob("scratch/*")]


# Starts the service, and dies just before its statement of that number that changes the database.
DYING = """
import os, sys
from sqlalchemy import Engine, event
from unittest import mock
from chromalex.service.http import dependencies
from chromalex.service.settings import Settings

left = int(sys.argv[2])

@event.listens_for(Engine, "before_cursor_execute")
def count(_connection, _cursor, statement, *_):
    global left
    left -= not statement.lstrip().startswith(("SELECT", "PRAGMA", "BEGIN"))
    if not left:
        os._exit(9)

with mock.patch.object(dependencies, "open_workers") as workers:
    workers().count = 1
    with dependencies.open_services(Settings(home=sys.argv[1])):
        pass
"""


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_an_upgrade_that_dies_at_any_statement_loses_nothing(tmp_path):
    def titles_once_started(home):
        with in_process_client(home) as client:
            assert_whole(client, stored)
            titles = [job["title"] for job in client.get("/jobs").json()["jobs"]]
        with closing(sqlite3.connect(home / "chromalex.db")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return titles

    stored = restore(SCHEMAS[0], tmp_path)
    undisturbed = titles_once_started(tmp_path)
    for fatal in count(1):
        (home := tmp_path / str(fatal)).mkdir()
        restore(SCHEMAS[0], home)
        status = subprocess.call([sys.executable, "-c", DYING, home, str(fatal)])
        assert status in (0, 9) and titles_once_started(home) == undisturbed
        if not status:
            break
    assert fatal > len(undisturbed) > 0
