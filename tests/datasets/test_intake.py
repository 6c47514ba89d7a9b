"""Public files among uploads, files named in requests, and the commands that manage datasets."""

import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest
from typer.testing import CliRunner

import chromalex as cx
from chromalex import cli
from chromalex.cli import data
from chromalex.errors import InputError
from chromalex.io.catalogue import SOURCES
from chromalex.io.files import read_paths, unpack
from chromalex.io.uploads import UploadSettings, plan
from chromalex.service import request_files, workbench
from chromalex.service.registry import ANALYSES
from chromalex.service.store.sources import Sources
from tests.datasets.test_api import added, upload
from tests.datasets.test_identity import SPANISH, TRIALS
from tests.mirror import local_mirror


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CHROMALEX_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def paths_of(source_data, source):
    return [next(source_data.rglob(file.name)) for file in SOURCES[source].files]


def files_of(source_data, *sources):
    """Under other names, and in the other order."""
    paths = [path for source in sources for path in paths_of(source_data, source)]
    return [(f"download {place}", path.read_bytes()) for place, path in enumerate(paths)][::-1]


@pytest.mark.parametrize("source", SOURCES)
def test_every_source_is_recognized(source_data, source):
    readings = plan(read_paths(paths_of(source_data, source)), UploadSettings())
    assert {each.source for each in readings} == {source}


def test_the_wcs_zip_is_the_public_source_and_no_uploads(client, source_data):
    info = upload(client, *files_of(source_data, "wcs"), kind="naming").json()
    assert (info["id"], info["languages"]) == ("wcs", [f"wcs-{number}" for number in range(1, 111)])
    assert added(client) == ["wcs"] and not client.services.library.uploaded_languages()
    assert client.services.library.survey("wcs")["wcs-16"].name == info["language_names"][15] == "Buglere"


def test_the_unzipped_wcs_is_the_public_source_and_is_not_copied_unasked(source_data, tmp_path):
    files = unpack(*read_paths(paths_of(source_data, "wcs")))
    (reading,) = plan(files, UploadSettings())
    assert reading.dataset_id == "wcs" and set(unpack(*reading.files)) < set(files)
    for file in files:
        (tmp_path / file.name).write_bytes(file.content)
    sources = Sources(tmp_path / "home")
    assert sources.add(tmp_path) == ["wcs"] and sources.files("wcs") == reading.files
    with pytest.raises(InputError, match="World Color Survey's own answers, unzipped"):
        plan([file for file in files if file.name == "term.txt"], UploadSettings())


def test_several_sources_are_dropped_together(client, source_data):
    files = files_of(source_data, "marjieh", "berlin-kay", "cibelli", "wcs-table")
    refused = upload(client, *files, SPANISH).json()["detail"]
    assert refused.startswith("file: es.csv is not one of the published files") and not added(client)
    for _ in range(2):
        assert upload(client, *files, ("README.txt", b"Cite us.")).status_code == 201
    assert added(client) == ["wcs-table", "berlin-kay", "marjieh", "cibelli"]
    stored = {each["id"]: each for each in client.get("/datasets").json()["datasets"]}
    assert len(stored) == 5 and not client.services.library.uploaded_languages()
    assert stored["marjieh"]["languages"] == ["marjieh-english", "marjieh-russian"]
    assert stored["berlin-kay"]["language_names"][0] == "Arabic"
    library = client.services.library
    trials = library.datasets.content("cibelli-reconstruction")
    assert trials.response.tolist() == library.study1().reconstructions.response.tolist()


def test_a_recipes_files_give_the_sources_own_datasets(client, source_data):
    files = files_of(source_data, "gibson")
    info = upload(client, *files).json()
    assert (info["id"], info["rows"], added(client)) == ("gibson-naming", 8648, ["gibson"])
    assert "gibson-prior" in info["notices"][-1]
    client.patch("/datasets/gibson-prior", json={"name": "Mine"})
    again = client.post("/sources/gibson/datasets").json()["datasets"]
    assert [(each["already_stored"], each["name"]) for each in again] == [
        (True, info["name"]),
        (True, "Mine"),
    ]
    assert client.post("/datasets/gibson-prior/readings", json={}).json()["id"] == "gibson-prior"
    background = {"columns": {"code": "grid_location", "probability": "background"}}
    assert client.post("/datasets/gibson-prior/readings", json=background).json()["name"] == "Mine (2)"


def test_part_of_a_source_is_kept_toward_it(client, source_data):
    foci, words, terms = files_of(source_data, "berlin-kay")
    refused = upload(client, ("BK-dict.txt", words[1]), foci).json()["detail"]
    assert "“Basic Color Terms” also needs BK-term.txt" in refused
    # With settings of the user's own, the dataset is the user's own.
    own = upload(client, terms, filters=[{"column": "column 1", "values": [6]}]).json()
    assert list(client.services.library.uploaded_languages()) == own["languages"] == [f"{own['id']}-1"]
    assert added(client) == ["berlin-kay"]


def test_a_request_names_files_in_place_of_ids(home, tmp_path, monkeypatch):
    (tmp_path / "es.csv").write_bytes(SPANISH[1])
    two = pd.DataFrame({"language": [*"aaabbb"], "code": [1, 2, 3] * 2, "term": [*"xxyxyy"]})
    (tmp_path / "codes.csv").write_text("code,chip\n1,F29\n2,F17\n3,G1\n", encoding="utf-8")
    coded = {"file": two, "lookup": "codes.csv"}
    request = {"kind": "compare", "a": {"file": "es.csv"}, "b": {"id": coded | {"language": "b"}}}
    result = workbench.run_request(request, folder=tmp_path)
    other, spanish = cx.list_datasets().datasets
    assert result.provenance.request["a"] == spanish.languages[0]
    assert result.provenance.request["b"]["id"] == other.languages[1]
    assert cx.run(**result.provenance.request) == result

    monkeypatch.chdir(tmp_path)
    assert cx.run(**request) == result and cx.list_datasets().total == 2
    scored = cx.run("efficiency", languages=[coded, {"file": "es.csv"}], prior="uniform")
    assert scored.provenance.request["languages"] == [*other.languages, *spanish.languages]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"dataset": {"file": "absent.csv"}}, "^dataset: .*absent.csv: No such file"),
        ({"dataset": {"file": 5}}, "^dataset: file: "),
        ({"dataset": {"file": "a.csv", "perod": 360}}, "^dataset: perod: Not a known field"),
        ({"dataset": {"file": "a.csv", "kind": "choices"}}, "^dataset: this field takes reconstruction"),
        ({"dataset": {"file": "a.csv", "period": 360}, "modles": []}, "^modles: Not a known field"),
        (
            {"dataset": "x", "group_categories": {"file": {"ratings": {"file": "a.csv"}}}},
            "^group_categories.file.r",
        ),
    ],
)
def test_a_mistake_in_such_a_request_is_named_and_stores_nothing(home, tmp_path, fields, cause):
    (tmp_path / "a.csv").write_bytes(TRIALS[1])
    with pytest.raises(InputError, match=cause):
        workbench.run_request({"kind": "fit", **fields}, folder=tmp_path)
    assert cx.list_datasets().total == 0


def test_paths_start_at_the_request_files_folder(home, tmp_path):
    (tmp_path / "es.csv").write_bytes(SPANISH[1])
    request = {"kind": "language", "id": {"file": "es.csv"}}
    (tmp_path / "request.json").write_text(json.dumps(request), encoding="utf-8")
    printed = CliRunner().invoke(cli.app, ["run", str(tmp_path / "request.json")], catch_exceptions=False)
    assert json.loads(printed.stdout)["name"] == "es"


def test_every_field_named_dataset_says_its_kind():
    taking = {each.kind for each in ANALYSES.values() if "dataset" in each.request.model_fields}
    assert taking == request_files.DATASETS.keys()


def test_no_server_reads_a_path(client, home, tmp_path):
    (tmp_path / "es.csv").write_bytes(SPANISH[1])
    named = {"file": str(tmp_path / "es.csv")}
    for path, body in (("/jobs", {"kind": "optimize", "k": 2}), ("/assess", {})):
        refused = client.post(path, json=body | {"language": named})
        assert refused.json()["detail"].startswith("language: A server reads no file by its path")
    stored = upload(client, SPANISH).json()["id"]
    assert client.post(f"/datasets/{stored}/readings", json={"lookup": named["file"]}).status_code == 422
    with pytest.raises(InputError, match="may not name a file"):
        workbench.run_request({"kind": "assess", "language": named})


def command(*arguments):
    return CliRunner().invoke(data.app, list(map(str, arguments)), catch_exceptions=False)


def test_the_commands_import_rename_and_read_again(home, tmp_path):
    (tmp_path / "a.csv").write_bytes(TRIALS[1])
    first, second = (command("import", tmp_path / "a.csv", "--settings", '{"period": 360}') for _ in range(2))
    assert first.stdout == second.stdout and "stored already" in second.stderr
    own = json.loads(first.stdout)["id"]
    command("rename", own, "Pilot")
    again = json.loads(command("reread", own, "--settings", '{"period": 720}').stdout)
    assert (again["name"], again["period"]) == ("Pilot (2)", 720)
    assert cx.reread_dataset(own, space=cx.Line(), name="Flat").space == "line"
    assert [line.split("\t")[3] for line in command("stored").stdout.splitlines()] == [
        "Flat",
        "Pilot (2)",
        "Pilot",
    ]


def test_every_address_is_checked_and_nothing_is_kept(home, tmp_path, source_data, monkeypatch):
    served = tmp_path / "served"
    served.mkdir()
    (path,) = paths_of(source_data, "cibelli")
    shutil.copy(path, served)
    (served / "changed").write_bytes(path.read_bytes()[:-1] + b"!")
    with local_mirror(served) as url:
        monkeypatch.setenv("CHROMALEX_SOURCE_MIRROR", url)
        assert command("check", "cibelli").exit_code == 0
        everything = command("check")
        files = sum(len(source.files) for source in SOURCES.values())
        assert everything.exit_code == 1 and f"1 of {files} addresses" in everything.stdout

        # As for publishers, where a good address must not hide a bad one.
        urls = tuple(f"{url}/{name}" for name in (path.name, "changed", "gone"))
        local = replace(SOURCES["cibelli"], files=(replace(SOURCES["cibelli"].files[0], urls=urls),))
        monkeypatch.setitem(SOURCES, "local", local)
        monkeypatch.delenv("CHROMALEX_SOURCE_MIRROR")
        checked = command("check", "local")
    good, changed, gone, _ = checked.stdout.splitlines()
    assert checked.exit_code == 1 and good.startswith("ok") and gone.endswith("status 404")
    assert changed.startswith("FAILED") and "a different file, of 22,639 bytes with SHA-256" in changed
    assert not home.exists()
