import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from fastapi.testclient import TestClient

from chromalex.service.http.app import create_app
from chromalex.service.http.dependencies import open_services
from chromalex.service.settings import Settings
from chromalex.service.store.sources import Sources
from tests.servers import finished_job


@pytest.fixture(scope="session")
def source_data():
    """The folder of public files, which the project does not hold."""
    folder = os.environ.get("CHROMALEX_TEST_DATA")
    if not folder:
        pytest.skip("needs the public data files: set CHROMALEX_TEST_DATA")
    if not Path(folder).is_dir():
        pytest.fail(f"CHROMALEX_TEST_DATA is not a folder: {folder}")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def reference():
    """Published values, and values computed independently of this code."""
    return json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))


@contextmanager
def in_process_client(home, **overrides):
    """Rooted at /api/v1. Chunks run on threads, which start at once; tests/servers.py has real workers."""
    with ThreadPoolExecutor(2) as executor:
        workers = SimpleNamespace(executor=executor, count=2, close=lambda: None)
        with (
            mock.patch("chromalex.service.http.dependencies.open_workers", return_value=workers),
            open_services(Settings(home=home, **overrides)) as services,
            TestClient(create_app(services), base_url="http://127.0.0.1/api/v1") as client,
        ):
            client.services = services
            yield client


@pytest.fixture
def client(tmp_path):
    with in_process_client(tmp_path / "home") as client:
        yield client


@pytest.fixture(scope="session")
def sourced_client(source_data, tmp_path_factory):
    """With every public source added. Shared by the whole run, so remove nothing from it."""
    home = tmp_path_factory.mktemp("sourced")
    Sources(home).add(source_data)
    with in_process_client(home) as client:
        yield client


@pytest.fixture(scope="session")
def run_job():
    """`run_job(client, kind=..., ...)` gives the result of a job that must succeed."""

    def run(client, **request):
        job = finished_job(client, **request)
        assert job["status"] == "succeeded", job["error"]
        return job["result"]

    return run
