import csv
import io
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chromalex
from chromalex.digest import data_sha256
from chromalex.io.cells import undefused
from chromalex.io.observations import Points
from chromalex.io.settings import ImportSettings


def command(*arguments, stdin=b""):
    return subprocess.run([sys.executable, "-m", "chromalex", *arguments], input=stdin, capture_output=True)


def test_http_the_command_line_and_python_give_one_result(client, run_job, tmp_path):
    request = {"kind": "optimize", "k": 5, "seed": 2}
    (tmp_path / "request.json").write_text(json.dumps(request), encoding="utf-16")  # as PowerShell writes it
    printed = json.loads(command("run", str(tmp_path / "request.json")).stdout)
    assert printed == run_job(client, **request) == chromalex.run(**request).model_dump(mode="json")
    assert (
        command("run", "-", "--csv", stdin=b'{"kind": "chips"}').stdout
        == client.get("/chips?format=csv").content
    )


@pytest.mark.parametrize(
    ("stdin", "cause"), [(b"{", "not valid JSON"), (b"[]", "JSON object"), (b'{"kind": "optimize"}', "k: ")]
)
def test_the_command_line_explains_bad_requests(stdin, cause):
    finished = command("run", "-", stdin=stdin)
    assert (finished.returncode, finished.stdout) == (1, b"")
    assert finished.stderr.decode().startswith("Error: ")
    assert cause in finished.stderr.decode()


def test_the_command_line_leaves_all_that_it_stored_in_one_file(tmp_path, monkeypatch):
    monkeypatch.setenv("CHROMALEX_HOME", str(tmp_path / "home"))
    (tmp_path / "naming.csv").write_text("chip,term\n1,a\n2,b\n")
    assert command("data", "import", str(tmp_path / "naming.csv")).returncode == 0
    assert [path.name for path in (tmp_path / "home").glob("chromalex.db*")] == ["chromalex.db"]


def test_python_takes_arrays_and_uploads(tmp_path):
    points = np.random.default_rng(0).uniform(20, 60, (30, 3))
    np.savetxt(tmp_path / "points.csv", points, delimiter=",", header="L,a,b", comments="")
    dataset = chromalex.add_dataset(tmp_path / "points.csv", kind="points")
    uploaded, given = (
        chromalex.run("optimize", k=3, dataset=dataset.id),
        chromalex.run("optimize", k=np.int64(3), points=points),
    )
    assert (uploaded.labels, uploaded.provenance.data_sha256) == (given.labels, given.provenance.data_sha256)
    assert dataset.id in [each.id for each in chromalex.list_datasets().datasets]
    chromalex.delete_dataset(dataset.id)
    with pytest.raises(chromalex.ChromalexError, match=dataset.id):
        chromalex.run("optimize", k=3, dataset=dataset.id)


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("CHROMALEX_WORKERS", "many")
    with pytest.raises(chromalex.ChromalexError, match="CHROMALEX_WORKERS"):
        chromalex.run("chips")


@given(
    st.text(min_size=1)
    | st.sampled_from(["=1+1", " @x", "-a", "+b", "\t=c", "\n=1+1", "\u00a0=d", "＝e", "синий"]),
    st.floats(allow_nan=False),
)
def test_csv_keeps_numbers_exact_and_text_inert(text, number):
    content = chromalex.to_csv([{"name": text, "number": number}]).decode("utf-8-sig")
    _, (cell, written) = csv.reader(io.StringIO(content, newline=""))
    assert float(written) == number
    # Each stretch that a spreadsheet could take for a cell gains at most a leading apostrophe.
    for part, own in zip(*(re.split("([;\t\r\n])", each) for each in (cell, text)), strict=True):
        assert part in (own, "'" + own)
    assert not cell.startswith(("\t", "\r")) and not cell.lstrip().startswith(tuple("=+-@＝"))


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("a;=1+1", "a;'=1+1"),
        ("=a; -1+b;;@c", "'=a;' -1+b;;'@c"),
        ('a;"=1"', 'a;\'"=1"'),
        ("a;'=1", "a;''=1"),
        ("a\r\n=1\t+b", "a\r\n'=1\t'+b"),
        ("10;-20; -0.5", "10;-20; -0.5"),
        ("red; 'blue'", "red; 'blue'"),
    ],
)
def test_csv_is_inert_where_a_spreadsheet_splits_on_semicolons(text, written):
    content = chromalex.to_csv([{"name": text}]).decode()
    assert list(csv.reader(io.StringIO(content, newline="")))[1] == [written]
    assert undefused(written) == text


def test_the_data_hash_sees_every_difference():
    data = [
        np.zeros(4),
        np.zeros((2, 2)),
        np.zeros(4, int),
        Points(np.zeros(4)),
        Points(np.ones(4)),
        ["ab"],
        ["a", "b"],
        None,
        {"a": 1},
    ]
    assert len({data_sha256(each) for each in data}) == len(data)
    assert data_sha256(Points(np.ones(4))) == data_sha256(data[4])


def test_an_unknown_path_suggests_known_ones(client):
    response = client.get("/studies/cibelli")
    assert (response.status_code, "/api/v1/studies/cibelli-1" in response.json()["detail"]) == (404, True)


def test_a_single_value_stands_for_a_list_of_one(client):
    request = {"preset": "english", "memory_sd": 0.1}
    one, listed = (client.post("/reconstruct", json=request | {"stimuli": each}) for each in ("5G", ["5G"]))
    assert one.status_code == 200 and one.json() == listed.json()
    assert chromalex.run("reconstruct", **request, stimuli="5G").model_dump(mode="json") == listed.json()

    filters = [{"column": "block", "values": 2}]
    settings = ImportSettings(kind="reconstruction", ignore="note", filters=filters, columns={"target": "a"})
    assert (settings.ignore, settings.filters[0].values, settings.columns) == (["note"], [2], {"target": "a"})
    assert filters == [{"column": "block", "values": 2}]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"stimuli": {"a": 1}}, "stimuli: Input should be a"),
        ({"stimuli": "5G", "sd": 1}, "sd: Not"),
    ],
)
def test_a_single_value_hides_no_other_mistake(client, fields, cause):
    refusal = client.post("/reconstruct", json={"preset": "english", "memory_sd": 0.1} | fields)
    assert refusal.json()["detail"].startswith(cause)
