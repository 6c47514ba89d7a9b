"""What each released version stored still opens, whole."""

import json
import lzma
import re
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from chromalex.assets import asset_path
from chromalex.service.store.database import metadata
from tests.conftest import in_process_client
from tests.experiments.participant import SimulatedParticipant
from tests.figures.drawn import parsed, texts
from tests.servers import finished_job

HERE = Path(__file__).parent
SCHEMAS = sorted(path.name.split(".")[0] for path in HERE.glob("*.db.xz"))


def restore(schema, home):
    """Put that version's database in `home`, and return what its API answered at each path."""
    (home / "chromalex.db").write_bytes(lzma.decompress((HERE / f"{schema}.db.xz").read_bytes()))
    return json.loads(lzma.decompress((HERE / f"{schema}.json.xz").read_bytes()))


def assert_still_there(then, now, where):
    """A later version may add fields, but not lose or change one."""
    if isinstance(then, dict):
        for name, value in then.items():
            assert name in now, where
            assert_still_there(value, now[name], f"{where}.{name}")
    elif isinstance(then, list):
        for index, pair in enumerate(zip(then, now, strict=True)):
            assert_still_there(*pair, f"{where}[{index}]")
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), where


# The jobs of 0005 differ from those of 0004 only in their labels.
@pytest.mark.parametrize(
    "schema", [pytest.param(each, marks=[pytest.mark.slow] * (each == "0005")) for each in SCHEMAS]
)
def test_everything_opens(schema, tmp_path, pytestconfig):
    # The newest was stored by running these very requests.
    run_again = SCHEMAS[:-1] if pytestconfig.getoption("--slow") else SCHEMAS[:1]
    answers = restore(schema, tmp_path)
    with in_process_client(tmp_path) as client:
        for path, then in answers.items():
            now = client.get(path).raise_for_status().json()
            then.pop("provenance", None)  # names the version that answered
            assert_still_there(then, now, path)
            if path.startswith("/datasets"):
                assert client.get(f"{path}/files/0").raise_for_status().content
            if path.startswith("/jobs"):
                assert not re.search("[0-9a-f]{12}|_|deleted", now["title"]), now["title"]
                assert client.get(f"{path}/overview").json()["headlines"], path
                assert client.get(path, params={"format": "csv"}).raise_for_status().content
                stored = {"kind": now["kind"], "result": now["result"], "figures": []}
                names = client.post("/figures", json=stored).raise_for_status().json()["names"]
                assert names, path
                for name in names:
                    assert texts(parsed(client.get(path, params={"format": "svg", "figure": name}))), name
                assert all(client.get(f"{path}/files/{name}").is_success for name in now["files"])
                if now["kind"] == "power" and schema == "0003":
                    # It was simulated from bare mode maps, which no longer give a sample size.
                    refusal = client.post("/jobs", json=now["request"])
                    assert (refusal.status_code, refusal.json()["source"]) == (409, "marjieh")
                elif schema in run_again:
                    again = finished_job(client, **now["request"])
                    assert again["status"] == "succeeded", again["error"]


def test_an_experiment_begun_before_there_were_studies_resumes_finishes_and_takes_a_group(tmp_path):
    answers = restore("0003", tmp_path)
    (session,) = (path for path in answers if "/sessions/" in path)
    (trials,) = (path for path in answers if path.endswith("/trials"))
    with in_process_client(tmp_path) as client:
        experiment = client.get(trials.removesuffix("/trials")).json()
        assert (experiment["places"]["finished"], experiment["outline"]["trials"]) == (1, 69)
        halfway = SimulatedParticipant(experiment, 2, key=session.rpartition("/")[2])
        assert_still_there(answers[session], halfway.take_part(client), session)
        assert client.get(f"{session}/completion").json() == {"url": None}
        rows, earlier = client.get(trials).json()["trials"], answers[trials]["trials"]
        assert_still_there(earlier, rows[: len(earlier)], trials)
        assert len(rows) == 2 * 69

        added = {"group": "Russian", "language": "ru"}
        first, second = client.post(f"/studies/{experiment['study_id']}/groups", json=added).json()["groups"]
        assert (first["places"]["finished"], second["outline"]["wheel"]) == (2, first["outline"]["wheel"])


def test_the_refused_power_request_runs_once_its_source_is_added(tmp_path, sourced_client, run_job):
    (job,) = (then for then in restore("0003", tmp_path).values() if then.get("kind") == "power")
    assert run_job(sourced_client, **job["request"])["test"] == "crossover"


def test_the_present_schema_is_among_them():
    assert SCHEMAS[-1] == max(
        path.name.split("_")[0] for path in asset_path("migrations", "versions").glob("*.py")
    )


def test_the_migrations_build_the_tables_that_the_code_declares(client):
    with client.services.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
