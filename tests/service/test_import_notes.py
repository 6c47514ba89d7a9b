"""An import's notes are on every result computed from it, and on no other."""

import pytest

from chromalex.color.chips import CHIP_COUNT
from tests.servers import finished_job

TRIALS = "who,target,response\n" + "".join(f"{n % 3},{n * 9},{(n * 9 + n % 7) % 360}\n" for n in range(40))
NAMING = "chip,term\n" + "".join(f"{n + 1},{('blue', 'Blue', 'red')[n % 3]}\n" for n in range(CHIP_COUNT))


def upload(client, content, **settings):
    return client.post("/datasets", files={"file": ("pilot.csv", content)}, data=settings).json()


def test_a_fit_starts_its_notes_with_them(client, run_job):
    dataset = upload(client, TRIALS, kind="reconstruction", period=360)
    (note,) = dataset["report"]["notes"]
    result = run_job(client, kind="fit", dataset=dataset["id"])
    assert result["provenance"]["import_notes"] == [result["notes"][0]] == [f"Import of “pilot”: {note}"]


@pytest.mark.parametrize("path", ["", "/rotations", "/baseline", "/rank", "/nearest"])
def test_a_languages_analyses_have_them(client, path):
    (language,) = upload(client, NAMING, kind="naming")["languages"]
    for _ in range(2):  # the second time from the cache
        (note,) = client.get(f"/languages/{language}{path}").json()["provenance"]["import_notes"]
        assert "'blue' and 'Blue'" in note
    assert client.get(f"/languages/wcs-16{path}").json()["provenance"]["import_notes"] == []


def test_comparisons_jobs_and_figures_have_them(client):
    (language,) = upload(client, NAMING, kind="naming")["languages"]
    results = [
        client.post("/compare", json={"a": "wcs-16", "b": language}).json(),
        client.post("/predict", json={"language": language}).json(),
        client.post("/efficiency", json={}).json(),
        finished_job(client, kind="sweep", k=[3], languages=[language])["result"],
    ]
    assert [len(result["provenance"]["import_notes"]) for result in results] == [1] * 4
    assert "look alike" in client.get(f"/languages/{language}", params={"format": "svg"}).text


def test_efficiency_scores_every_upload(client):
    rows = (
        f"L{language},{chip + 1},t{(chip + language) % 4}\n" for language in range(130) for chip in range(330)
    )
    languages = upload(client, "language,chip,term\n" + "".join(rows), kind="naming")["languages"]
    assert [row["id"] for row in client.post("/efficiency", json={}).json()["languages"]] == languages
