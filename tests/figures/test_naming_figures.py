import json

import numpy as np
import pytest

from chromalex.figures import chip_center
from tests.figures.drawn import SVG, dot_centers, parsed, texts


def test_each_chip_has_its_terms_color_at_its_place(client):
    language = client.get("/languages/wcs-31").json()
    spec = client.get("/languages/wcs-31", params={"format": "vega-lite"}).json()
    patches = [patch for patch in spec["datasets"]["panel0_rect"] if patch["fill"]]
    for index, label in enumerate(language["labels"]):
        x, y = chip_center(index)
        fills = [
            each["fill"] for each in patches if each["x"] < x < each["x2"] and each["y"] < y < each["y2"]
        ]
        assert fills == ["#ffffff" if label is None else language["colors"][label]]
    svg = parsed(client.get("/languages/wcs-31?format=svg"))
    assert "unnamed" in texts(svg)
    assert json.loads(svg.find(f"{SVG}metadata").text) == language["provenance"]


def test_the_curve_and_the_ranking_plot_their_numbers(client):
    rotations = client.get("/languages/wcs-16/rotations").json()
    heights = [y for _, y in dot_centers(parsed(client.get("/languages/wcs-16/rotations?format=svg")))[:-1]]
    w = np.array(rotations["w"])[np.argsort(rotations["shifts"])]
    assert np.corrcoef(heights, w)[0, 1] == pytest.approx(-1)

    rows = client.get("/languages/wcs-16/rank").json()["languages"]
    svg = parsed(client.get("/languages/wcs-16/rank?format=svg"))
    across = [x for x, _ in dot_centers(svg)]
    assert np.corrcoef(across, [row["z"] for row in rows])[0, 1] == pytest.approx(1)
    # The axis is drawn from the bottom up.
    named = [text.removeprefix("▸ ") for text in reversed(texts(svg)) if " · " in text]
    assert named == [f"{row['name']} · {row['rank']}" for row in rows]


def test_users_text_stays_text(client):
    terms = ["<script>x</script>", "зелёный\x01", "緑色", "ירוק", "datum.x'\"]"]
    rows = "".join(f"<b>&,F{17 + place},{term}\n" for place, term in enumerate(terms))
    file = {"file": ("a.csv", "language,chip,term\n" + rows)}
    request = {
        "language": client.post("/datasets", files=file, data={"kind": "naming"}).json()["languages"][0]
    }
    figures = {
        name: parsed(client.post(f"/assess?format=svg&figure={name}", json=request))
        for name in ("map", "rotations", "rank")
    }
    assert {term.replace("\x01", "\ufffd") for term in terms} <= set(texts(figures["map"]))
    assert figures["rotations"].find(f"{SVG}title").text == "Rotation curve of <b>&"
    assert "▸ <b>& · 1" in texts(figures["rank"])
    assert client.post("/assess?format=pdf", json=request).content.startswith(b"%PDF")
