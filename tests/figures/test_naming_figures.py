import json

import numpy as np
import pytest

from chromalex import naming
from chromalex.errors import InputError
from chromalex.figures import Ramp, chip_center
from chromalex.papers.jraissati_douven import study
from tests.figures.drawn import SVG, dot_centers, parsed, texts


def chip_fills(datasets, panel=0):
    """The color of the one patch that covers each chip."""
    patches = [patch for patch in datasets[f"panel{panel}_rect"] if patch["fill"]]
    for x, y in map(chip_center, range(330)):
        (fill,) = (
            each["fill"] for each in patches if each["x"] < x < each["x2"] and each["y"] < y < each["y2"]
        )
        yield fill


def places(rows):
    return [(row["x"], row["y"]) for row in rows]


def test_each_chip_has_its_terms_color_at_its_place(client):
    language = client.get("/languages/wcs-31").json()
    spec = client.get("/languages/wcs-31", params={"format": "vega-lite"}).json()
    colors = ["#ffffff" if label is None else language["colors"][label] for label in language["labels"]]
    assert list(chip_fills(spec["datasets"])) == colors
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


def test_agreement_and_extents_shade_each_chip_by_its_share(sourced_client):
    def drawn(name):
        query = {"format": "vega-lite", "figure": name}
        return sourced_client.get("/languages/wcs-16", params=query).json()["datasets"]

    answers, ramp = sourced_client.get("/languages/wcs-16").json()["answers"], Ramp(0, 1)
    assert list(chip_fills(drawn("agreement"))) == [ramp(share) for share in answers["agreement"]]
    extent, extents = answers["extents"][2], drawn("extents")
    shares = dict(zip(extent["chips"], extent["proportions"], strict=True))
    assert list(chip_fills(extents, 2)) == [ramp(shares.get(chip, 0)) for chip in range(1, 331)]
    foci = [chip_center(chip - 1) for chip in extent["focus_chips"]]
    np.testing.assert_allclose(places(extents["panel2_point"]), foci)


def test_a_comparison_dots_the_chips_that_differ_and_gives_each_side_its_legend():
    result = naming.compare(naming.load_language("Buglere"), naming.load_language("Kriol"))
    datasets = result.plot().to_dict()["datasets"]
    differing = [chip_center(chip - 1) for chip in result.differing]
    assert places(datasets["panel0_point"]) == places(datasets["panel1_point"]) == differing
    heights = {row["text"]: row["y"] for row in datasets["guides_text"]}
    (second,) = (y for text, y in heights.items() if text.startswith("Kriol"))
    assert heights["moloin"] < second < heights[result.b.words[0].split("/")[0].strip()]


def test_the_histograms_have_the_random_clusterings_and_the_language():
    result = naming.baseline(naming.load_language("Buglere"), samples=100)
    for name, measures in {"baseline": [result.w], "indices": result.indices}.items():
        datasets = result.plot(name).to_dict()["datasets"]
        for panel, measure in enumerate(measures):
            assert [bar["y2"] for bar in datasets[f"panel{panel}_rect"]] == measure.counts
            assert measure.value in [rule["x"] for rule in datasets[f"panel{panel}_rule"]]


def test_the_frontier_places_and_labels_what_was_scored():
    result = naming.efficiency(optima=True)
    datasets = result.plot(whole=True, language="optimum-6").to_dict()["datasets"]
    assert datasets["panel0_line"][0]["y"] == [point.accuracy for point in result.frontier]
    points = {row["pick"]: (row["x"], row["y"]) for row in datasets["panel0_point"]}
    for each in result.languages:
        assert points[each.id] == pytest.approx((each.complexity, each.accuracy))
    assert datasets["panel0_text"][0]["text"] == "Optimum for k = 6"
    assert "panel0_point" not in result.plot(optima=False).to_dict()["datasets"]
    with pytest.raises(InputError, match="Klingon"):
        result.plot(language="Klingon")


def test_the_paper_has_its_ten_figures_with_each_peak_marked():
    result = study()
    assert sorted(result.figures()) == sorted(f"figure{number}" for number in range(1, 11))
    datasets = result.plot("figure8").to_dict()["datasets"]
    for panel, curve in enumerate(result.figure8):
        assert datasets[f"panel{panel}_point"][0]["y"] == pytest.approx(max(curve.w))
    lines = {line["name"]: line["y"] for line in result.plot().to_dict()["datasets"]["panel0_line"]}
    assert lines["VI"] == [row.vi for row in result.figure10]
