"""Bundles of requests and jobs, and what of the home goes into them."""

import json
import re

import pytest
from typer.testing import CliRunner

import chromalex as cx
from chromalex.cli import app
from chromalex.errors import ConflictError
from chromalex.io.catalogue import SOURCES
from chromalex.memory.choice_models import CHOICE_MODELS
from chromalex.memory.models import MODELS
from chromalex.service.bundles.methods import WRITERS
from chromalex.service.bundles.methods.references import REFERENCES, in_text
from chromalex.service.examples import EXAMPLES, example_file
from chromalex.service.registry import ANALYSES
from tests.bundles.cases import POINTS, edited, example, members_of, stored
from tests.conftest import in_process_client
from tests.experiments.participant import SimulatedParticipant
from tests.servers import finished_job
from tests.stored.test_stored import restore

SEARCH = {"kind": "optimize", "k": 2, "starts": 4, "points": POINTS}


def bundle_of(client, path, **query):
    return client.get(path, params={"format": "bundle", **query}).raise_for_status().content


def repeated(client, content):
    job = client.post("/bundles/repeat", files={"file": ("sent.zip", content)}).raise_for_status().json()
    job = client.get(f"/jobs/{job['id']}", params={"wait": 200}).json()
    assert job["status"] == "succeeded", job["error"]
    return job


def test_every_kind_has_methods_and_every_credit_a_reference():
    assert WRITERS.keys() == ANALYSES.keys()
    credits = [each.citation for each in (*MODELS.values(), *CHOICE_MODELS.values())]
    credits += [source.credit for source in SOURCES.values()]
    cited = {
        each for credit in credits if re.search(r"\d{4}", credit) for each in in_text(credit).split("; ")
    }
    assert cited <= REFERENCES.keys()


def test_a_job_repeats_beside_other_data_and_leaves_them_alone(home):
    language = stored("naming-screen", 3).languages[0]
    with in_process_client(home("first")) as client:
        job = finished_job(client, kind="resample", language=language, samples=20, ties="alphabetical")
        content = bundle_of(client, f"/jobs/{job['id']}")
        original = client.get(f"/datasets/{language[:-2]}/files/0").content
    members = members_of(content)
    assert original in members.values() and json.loads(members["result.json"]) == job["result"]
    assert {"tables/intervals.csv", "README.txt"} < members.keys()
    assert b"20 bootstrap samples of the speakers" in members["methods.txt"]
    assert b"first term by alphabet" in members["methods.txt"]
    assert {"chromalex", "python", "numpy", "jax"} < json.loads(members["chromalex-bundle.json"])[
        "versions"
    ].keys()

    with in_process_client(home("second")) as client:
        other = client.services.library.datasets
        from_file = example_file("naming-grid")
        before = other.add([from_file], EXAMPLES["naming-grid"].import_settings(), language[:-2])
        again = repeated(client, content)
        assert (
            again["result"]["agrees"] and again["result"]["result"]["intervals"] == job["result"]["intervals"]
        )
        assert other.page().total == 1 and other.original(before.id).content == from_file.content
        assert client.get(f"/jobs/{again['id']}/claim").json()["result"] == job["result"]
        assert client.get(f"/jobs/{again['id']}", params={"format": "bundle"}).status_code == 409


def test_of_all_the_uploads_only_those_that_counted_are_bundled(home, tmp_path):
    stored("naming-grid")
    cx.add_dataset(example("naming-screen", 9), kind="naming", name="Unpublished")
    for kind, fields in ("efficiency", {}), ("nearest", {"id": "wcs-16", "among": ["upload"], "limit": 1}):
        home("first")
        bundle = cx.save_bundle(cx.run(kind, **fields), tmp_path / "result.zip")
        assert [entry.name for entry in bundle.manifest.imports] == ["Simulated naming-grid"]
        assert not any(
            b"Unpublished" in each for each in members_of((tmp_path / "result.zip").read_bytes()).values()
        )
        home("second")
        assert bundle.repeat().agrees


def test_an_optimal_system_is_bundled_with_its_prior_named(home, tmp_path):
    bundle = cx.save_bundle(cx.run("optimal-system", language="optimum-3"), tmp_path / "result.zip")
    assert "prior of 95 World" in bundle.methods and bundle.repeat().agrees
    few = cx.naming.optimal_system(prior="uniform", colors=[1, 90, 200], beta=2)
    assert "The prior was uniform." in cx.save_bundle(few, tmp_path / "result.zip").methods


def test_a_job_is_bundled_with_the_home_as_it_was(home, source_data, tmp_path):
    kept = stored("naming-grid")
    with in_process_client(home("first")) as client:
        job = finished_job(client, kind="frontier", colors=list(range(1, 30)), steps=20, betas=[])["id"]
    stored("naming-counts")
    cx.add_source(source_data / "marjieh2024")
    cx.rename_dataset(kept.id, "Renamed")
    bundle = cx.save_bundle(job, tmp_path / "result.zip")
    assert [entry.id for entry in bundle.manifest.imports] == [kept.id] and not bundle.manifest.sources
    assert bundle.repeat().agrees

    cx.delete_dataset(kept.id)
    with pytest.raises(ConflictError, match="has been deleted"):
        cx.save_bundle(job, tmp_path / "result.zip")


def test_a_studys_bundles_hold_no_link_key_or_recruitment_id(client):
    pairs = [["5BG 5/4", "5B 6/4"], ["5B 4/4", "5PB 5/4"], ["5G 5/4", "5BG 6/4"]]
    design = {"preset": "choice", "pairs": pairs, "texts": {"consent": "Write to the lab at room 12."}}
    recruitment = {"platform": "prolific", "completion_url": "https://example.org/done?cc=C0DE42"}
    study = client.post(
        "/studies", json={"design": design, "groups": [{"group": "a", "recruitment": recruitment}]}
    )
    assert study.is_success, study.text
    (group,) = study.json()["groups"]
    private = [group["link"], "room 12", "C0DE42"]
    for seed in range(2):
        participant, outside_id = SimulatedParticipant(group, seed), f"5f{seed}e" * 6
        client.put(participant.path, json={"outside_id": outside_id}).raise_for_status()
        participant.take_part(client)
        private += [participant.key, outside_id]
    path = f"/experiments/{group['id']}"
    private += [each["started_at"] for each in client.get(f"{path}/results").json()["participants"]]
    # These colors are projected on a line, which only this home's experiments can tell.
    choices = client.post(f"{path}/datasets", json={}).raise_for_status().json()["datasets"]["choices"]
    typed = [{"name": "green", "mean": 0.2, "sd": 0.2}, {"name": "blue", "mean": 0.8, "sd": 0.2}]
    fit = finished_job(
        client, kind="fit-choices", dataset=choices, method="range-matched", categories={"typed": typed}
    )

    contents = [
        bundle_of(client, f"{path}/results", finished_only=True),
        bundle_of(client, f"/jobs/{fit['id']}"),
    ]
    everything = "".join(each.decode() for content in contents for each in members_of(content).values())
    assert not [text for text in private if text in everything]
    assert "who did not finish were left out" in everything and '"projected": true' in everything

    jobs = [repeated(client, content) for content in contents]
    assert [(job["result"]["agrees"], job["result"]["differences"]) for job in jobs] == [(True, [])] * 2
    client.delete(path).raise_for_status()
    assert client.get("/jobs").json()["jobs"] == []


def test_the_jobs_of_the_first_release_are_bundled_as_they_were_stored(home):
    (folder := home("old")).mkdir()
    jobs = [then for path, then in restore("0003", folder).items() if path.startswith("/jobs")]
    with in_process_client(folder) as client:
        for job in jobs:
            members = members_of(content := bundle_of(client, f"/jobs/{job['id']}"))
            assert json.loads(members["result.json"]) == job["result"]
            assert b"An earlier Chromalex" in members["methods.txt"]
            if job["kind"] == "resample":
                assert repeated(client, content)["result"]["agrees"]


def test_the_command_line_names_the_numbers_that_differ(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, ["run", *map(str, arguments)], catch_exceptions=False)

    request, path = tmp_path / "request.json", tmp_path / "result.zip"
    request.write_text(json.dumps(SEARCH), encoding="utf-8")
    w = json.loads(run(request, "--bundle", path).stdout)["w"]
    same = run(path)
    assert same.exit_code == 0 and "numbers are identical" in same.stdout
    assert run(path, "--table", "trace").stdout.startswith("work,w")

    content = path.read_bytes()
    versions = json.loads(members_of(content)["chromalex-bundle.json"])["versions"] | {"numpy": "1.0\x1b[2J"}
    changes = {
        "result.json": {"w": w * 1.001, "stopped_by": "time_limit"},
        "chromalex-bundle.json": {"versions": versions},
    }
    path.write_bytes(edited(content, changes))
    differing = run(path)
    assert differing.exit_code == 3 and "\x1b" not in differing.stdout
    for said in (f"w: {w * 1.001} in the bundle, {w} here", "numpy: 1.0", "A time limit stopped"):
        assert said in differing.stdout

    path.write_bytes(edited(content, {"result.json": {"w": w * 1.001}}))
    assert [run(path, "--tolerance", each).exit_code for each in (0.01, 0.0005)] == [0, 3]
    path.write_bytes(edited(content, {"tables/trace.csv": b"work,w\r\n1,99\r\n"}))
    assert (forged := run(path)).exit_code == 3 and "tables/trace.csv" in forged.stdout
