"""The manual's examples run, its links lead somewhere, and it leaves nothing public out."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import chromalex
from chromalex.io.settings import ImportSettings
from chromalex.service.registry import ANALYSES
from chromalex.service.settings import Settings
from scripts.build_reference import PAGE, reference
from tests.mirror import local_mirror
from tests.servers import Server

ROOT = Path(__file__).parents[1]
PAGES = [
    *(ROOT / each for each in ("README.md", "CHANGELOG.md", "data/README.md")),
    *sorted((ROOT / "docs").rglob("*.md")),
]
INTERPRETERS = {"bash": ["bash", "-euo", "pipefail"], "python": [sys.executable], "r": ["Rscript"]}


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def quotations(page):
    quoted = re.findall(r"(?:^> .*\n)+", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [" ".join(line[2:] for line in each.splitlines()) for each in quoted]


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("manual"), workers=2) as running:
        yield running


@pytest.mark.parametrize(
    ("page", "language"),
    [
        pytest.param(
            page,
            language,
            id=f"{name(page)}-{language}",
            marks=[pytest.mark.slow]
            * (page.parent.name == "methods" or (page.parent.name, language) == ("tutorials", "bash")),
        )
        for page in PAGES
        for language in INTERPRETERS
        if blocks(page, language)
    ],
)
def test_examples_run(page, language, server, source_data, tmp_path):
    """A page's blocks in one language make one script, run in a folder that holds the public files.

    Whatever the page sets off as a quotation must be in what its Python prints.
    """
    interpreter = INTERPRETERS[language]
    if not shutil.which(interpreter[0]) or (language == "bash" and os.name == "nt"):
        pytest.skip(f"needs {language}")
    for file in source_data.glob("*/*"):
        shutil.copyfile(file, tmp_path / file.name)
    script = "\n".join(blocks(page, language)).replace("http://127.0.0.1:8000", server.url)
    (tmp_path / "example").write_text(script, encoding="utf-8")
    environment = os.environ | {
        "CHROMALEX_HOME": str(server.home),
        "PYTHONIOENCODING": "utf-8",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    with local_mirror(tmp_path) as mirror:
        environment["CHROMALEX_SOURCE_MIRROR"] = mirror
        finished = subprocess.run(
            [*interpreter, "example"], cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
        )
    assert finished.returncode == 0, finished.stdout[-2000:] + finished.stderr[-2000:]
    # curl exits 0 on a refusal unless told otherwise, and a failed job is an answer like any other.
    assert not re.search(r'{"detail"|"status":"failed"', finished.stdout), finished.stdout[-2000:]
    if language == "python":
        assert [each for each in quotations(page) if each not in finished.stdout] == [], finished.stdout


def test_the_readme_quotes_a_finding_that_its_example_checks():
    (finding,) = quotations(PAGES[0])
    assert "95% interval" in finding and blocks(PAGES[0], "python")


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("docs/deployment.md", [f"`CHROMALEX_{setting.upper()}`" for setting in Settings.model_fields]),
        ("docs/reference.md", [f"`{setting}" for setting in ImportSettings.model_fields]),
        ("docs/api.md", [f"`{kind}`" for kind in ANALYSES]),
        ("docs/python.md", [each for each in chromalex.__all__ if not each.startswith("_")]),
        ("data/README.md", [f"`{file.name}`" for file in (ROOT / "data").iterdir() if file.suffix != ".md"]),
        ("README.md", [f"({name(page)})" for page in PAGES[1:]]),
    ],
    ids=["settings", "imports", "analyses", "python", "tables", "pages"],
)
def test_nothing_is_left_out(page, names):
    text = (ROOT / page).read_text(encoding="utf-8")
    assert [each for each in names if each not in text] == []


def test_the_reference_is_that_of_the_docstrings():
    assert PAGE.read_text(encoding="utf-8") == reference(), "Run python -m scripts.build_reference"


def test_the_notebook_runs_with_no_home_and_shows_figures_and_tables(tmp_path, monkeypatch):
    monkeypatch.setenv("CHROMALEX_HOME", str(tmp_path / "home"))
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", 4)
    NotebookClient(notebook, timeout=200, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        output["data"] for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output
    ]
    pages = [each["text/html"] for each in shown if "<svg" in each.get("text/html", "")]
    assert len(pages) == 4 and all("<table" in page for page in pages)
    assert max(len(each["text/plain"]) for each in shown) < 1500
    assert {path.name for path in tmp_path.iterdir()} == {"map.pdf", "fits.csv"}


def test_the_example_analysis_needs_one_file_and_one_line(tmp_path, monkeypatch):
    """They are added to a copy of the source, just as the page says."""
    page = ROOT / "docs" / "architecture.md"
    (file,), (line,) = blocks(page, "python"), blocks(page, "text")
    package = shutil.copytree(ROOT / "app", tmp_path / "app") / "chromalex"
    for assets in ("data", "frontend", "migrations"):
        shutil.copytree(ROOT / assets, tmp_path / assets)
    (package / "memory" / "errors.py").write_text(file, encoding="utf-8")
    with (package / "service" / "kinds" / "memory.py").open("a", encoding="utf-8") as kinds:
        kinds.write(f"from chromalex.memory.errors import errors\nANALYSES += ({line})\n")
    monkeypatch.setenv("PYTHONPATH", str(package.parent))

    with Server(tmp_path / "home") as server:
        trials = "subject,target,response\na,10,13\na,350,1\nb,90,88\n"
        upload = {"files": {"file": ("a.csv", trials)}, "data": {"kind": "reconstruction", "period": 360}}
        request = {"dataset": server.client.post("/datasets", **upload).json()["id"]}
        assert server.client.post("/errors?format=csv", json=request).text.split() == [
            "subject,error",
            "a,7.0",
            "b,2.0",
        ]
        assert "Absolute error" in server.client.post("/errors?format=svg", json=request).text
        assert "quantile" in server.client.post("/errors", json=request | {"quantile": 2}).json()["detail"]
