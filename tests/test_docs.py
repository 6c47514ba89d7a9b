"""The manual's examples run, its links lead somewhere, and it leaves nothing public out."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import chromalex
from chromalex.service.registry import ANALYSES
from chromalex.service.settings import Settings
from tests.servers import Server

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("manual"), workers=2) as running:
        yield running


@pytest.mark.parametrize(
    ("page", "language"),
    [
        pytest.param(page, language, id=f"{name(page)}-{language}")
        for page in PAGES
        for language in ("bash", "python")
        if blocks(page, language)
    ],
)
def test_examples_run(page, language, server, source_data, tmp_path):
    """A page's blocks in one language make one script, run in a folder that holds the public files."""
    for file in source_data.glob("*/*"):
        shutil.copyfile(file, tmp_path / file.name)
    script = "\n".join(blocks(page, language)).replace("http://127.0.0.1:8000", server.url)
    interpreter = ["bash", "-euo", "pipefail", "-c"] if language == "bash" else [sys.executable, "-c"]
    environment = os.environ | {
        "CHROMALEX_HOME": str(server.home),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    finished = subprocess.run(
        [*interpreter, script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stdout[-2000:] + finished.stderr[-2000:]
    # curl exits 0 on a refusal unless told otherwise, and a failed job is an answer like any other.
    assert not re.search(r'{"detail"|"status":"failed"', finished.stdout), finished.stdout[-2000:]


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
        ("docs/api.md", [f"`{kind}`" for kind in ANALYSES]),
        ("docs/api.md", [each for each in chromalex.__all__ if not each.startswith("_")]),
        ("data/README.md", [f"`{file.name}`" for file in (ROOT / "data").iterdir() if file.suffix != ".md"]),
        ("README.md", [f"({name(page)})" for page in PAGES[1:]]),
    ],
    ids=["settings", "analyses", "python", "tables", "pages"],
)
def test_nothing_is_left_out(page, names):
    text = (ROOT / page).read_text(encoding="utf-8")
    assert [each for each in names if each not in text] == []
