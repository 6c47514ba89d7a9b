"""What the tests and the docstrings' examples share."""

import os
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from chromalex.startup import prepare_process

prepare_process()

from tests.servers import empty_mirror  # noqa: E402 (it loads numpy)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail any test that would be skipped.")
    parser.addoption("--slow", action="store_true", help="Also run the tests that are marked slow.")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[each for each in items if each.get_closest_marker("slow")])
        items[:] = [each for each in items if not each.get_closest_marker("slow")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped under --no-skips: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _never_the_users_home(tmp_path_factory):
    home = str(tmp_path_factory.mktemp("home"))
    with mock.patch.dict(os.environ, CHROMALEX_HOME=home, CHROMALEX_SOURCE_MIRROR=empty_mirror()):
        yield
