import json
from xml.etree import ElementTree

import numpy as np
import pytest

SVG = "{http://www.w3.org/2000/svg}"


def drawn(client, path, **query):
    answer = client.get(path, params={"format": "svg", **query})
    assert answer.headers["content-type"].startswith("image/svg+xml"), answer.text
    return ElementTree.fromstring(answer.content)


def texts(svg):
    return [text.text for text in svg.iter(f"{SVG}text")]


def test_each_chip_has_its_terms_color_at_its_place(client):
    language, chips = client.get("/languages/wcs-31").json(), client.get("/chips").json()["chips"]
    svg = drawn(client, "/languages/wcs-31")
    cells = [rect for rect in svg.iter(f"{SVG}rect") if rect.get("width") == rect.get("height") == "17"]
    cells.sort(key=lambda rect: (float(rect.get("y")), float(rect.get("x"))))
    chips.sort(key=lambda chip: (chip["row"], chip["column"]))
    labels = [language["labels"][chip["number"] - 1] for chip in chips]
    colors = ["#fff" if label is None else language["colors"][label] for label in labels]
    assert [rect.get("fill") for rect in cells] == colors
    assert "unnamed" in texts(svg)
    assert json.loads(svg.find(f"{SVG}metadata").text) == language["provenance"]


def test_the_curve_and_the_ranking_plot_their_numbers(client):
    rotations = client.get("/languages/wcs-16/rotations").json()
    dots = list(drawn(client, "/languages/wcs-16/rotations").iter(f"{SVG}circle"))[:-1]
    w = np.array(rotations["w"])[np.argsort(rotations["shifts"])]
    assert np.corrcoef([float(dot.get("cy")) for dot in dots], w)[0, 1] == pytest.approx(-1)

    rows, svg = (
        client.get("/languages/wcs-16/rank").json()["languages"],
        drawn(client, "/languages/wcs-16/rank"),
    )
    across = [float(dot.get("cx")) for dot in svg.iter(f"{SVG}circle")]
    assert np.corrcoef(across, [row["z"] for row in rows])[0, 1] == pytest.approx(1)
    assert texts(svg)[-len(rows) :] == [f"{row['name']} · {row['rank']}" for row in rows]


def test_users_text_stays_text(client):
    rows = "language,chip,term\n<b>&,F17,<script>x</script>\n<b>&,F18,зелёный\x01\n"
    upload = client.post("/datasets", files={"file": ("a.csv", rows)}, data={"kind": "naming"}).json()
    request = {"language": upload["languages"][0]}
    figures = {
        name: ElementTree.fromstring(client.post(f"/assess?format=svg&figure={name}", json=request).content)
        for name in ("map", "rotations", "rank")
    }
    assert {"<script>x</script>", "зелёный\ufffd"} <= set(texts(figures["map"]))
    assert figures["rotations"].find(f"{SVG}title").text == "Rotation curve of <b>&"
    assert "<b>& · 1" in texts(figures["rank"])


def test_the_same_data_have_the_same_hash_whatever_their_id(client):
    example = client.get("/examples/naming").content

    def hashes():
        upload = client.post("/datasets", files={"file": ("a.csv", example)}, data={"kind": "naming"}).json()
        (language,) = upload["languages"]
        answers = [
            client.post("/assess", json={"language": language, "against": language}),
            client.post("/efficiency/system", json={"language": language}),
            client.get("/languages/wcs-1/nearest", params={"among": "upload"}),
        ]
        client.delete(f"/datasets/{upload['id']}")
        return [answer.json()["provenance"]["data_sha256"] for answer in answers]

    assert hashes() == hashes()
