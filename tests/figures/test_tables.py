"""A figure's table is what the figure shows, whatever its options."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import chromalex
from chromalex import cli
from chromalex import figures as f
from chromalex.figures.records import table_of

ROTATIONS = "/languages/wcs-16/rotations"


def test_every_interface_gives_the_rotated_map(client, tmp_path):
    result, options = chromalex.run("rotations", id="wcs-16"), {"shift": 3}
    figure = result.plot("rotated-map", **options)
    still, turned = (
        each.table().query("column > 0").pivot(index="row", columns="column", values="term").to_numpy()
        for each in (result.plot("rotated-map"), figure)
    )
    assert (np.roll(still, 3, axis=1) == turned).all() and (still != turned).any()

    figure.save(tmp_path / "map.csv")
    query = {"format": "csv", "figure": "rotated-map", "options": json.dumps(options)}
    sent = {"kind": "rotations", "result": client.get(ROTATIONS).json(), "name": "rotated-map"}
    posted = client.post("/figures/export", json=sent | {"options": options, "format": "csv"})
    command = ["run", "-", "--figure", "rotated-map", "--options", json.dumps(options)]
    printed = CliRunner().invoke(cli.app, command, input='{"kind": "rotations", "id": "wcs-16"}')
    assert client.get(ROTATIONS, params=query).content == (tmp_path / "map.csv").read_bytes()
    assert posted.content == printed.stdout_bytes == (tmp_path / "map.csv").read_bytes()
    assert "rotated-map-of-buglere-shift-3.csv" in posted.headers["content-disposition"]
    assert client.get(ROTATIONS, params=query | {"table": "rotations"}).status_code == 422


def test_a_runner_up_has_its_own_labels():
    result = chromalex.run("optimize", k=4)
    table = result.plot("map", rank=1).table()
    assert table["label"].tolist() == result.runners_up[0].labels != result.labels
    assert set(table["w"]) == {result.runners_up[0].w}


def test_swapped_categories_export_as_swapped():
    result = chromalex.run("cibelli-2")
    for swapped in (False, True):
        models = result.plot("accuracy", swapped=swapped).table().dropna(subset="categories_of")
        own = models["panel"].str.split().str[0] == models["categories_of"]
        assert set(own) == {not swapped}


def test_compared_maps_have_words():
    result = chromalex.run("compare", a="wcs-16", b="wcs-36")
    table = result.plot().table()
    first = table[table["language"] == result.a.name]
    assert (
        set(first["term"]) == {word.split("/")[0].strip() for word in result.a.words} != set(result.a.terms)
    )
    assert first["chip"][first["differs"]].tolist() == sorted(result.differing)


def test_hues_are_named_and_users_text_is_inert():
    categories = [{"name": "=1+1", "mean": "10GY", "sd": 0.2}, {"name": "blue", "mean": "10B", "sd": 0.2}]
    result = chromalex.run("reconstruct", preset="english", categories=categories)
    table = pd.read_csv(io.BytesIO(result.plot("bias").to_bytes("csv")))
    assert table["bias"][table["series"] == "Bias"].tolist() == pytest.approx(
        result.bias, rel=1e-12, abs=1e-15
    )
    assert table["munsell_hue"][table["series"].str.startswith("Prototype")].tolist() == ["10GY", "10B"]
    assert b",'=1+1," in result.plot("categories").to_bytes("csv")


def test_a_line_its_points_and_its_band_are_one_series_without_what_is_not_drawn():
    x, y = [1, 2, 3, 9], [0.1, None, 0.3, 0.4]
    marks = f.rule_y(0), f.band(x, 0, 1, name="fit"), f.line(x, y, label="fit"), f.dots(x, y)
    table = table_of(f.plot(marks, x=f.Axis("Delay (s)", (0, 4)), y="Bias (ΔE)").records())
    assert list(table) == [
        "series",
        "mark",
        "delay_s",
        "bias_delta_e",
        "bias_delta_e_low",
        "bias_delta_e_high",
    ]
    assert table.to_numpy().tolist() == [["fit", "point", 1, 0.1, 0, 1], ["fit", "point", 3, 0.3, 0, 1]]
