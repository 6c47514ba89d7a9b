import json
import struct

import pytest
from typer.testing import CliRunner

import chromalex
from chromalex import cli
from chromalex.errors import InputError
from tests.figures.drawn import parsed

ROTATIONS = "/languages/wcs-16/rotations"


def test_python_http_and_the_command_line_give_the_same_figure(client, tmp_path):
    options = {"shift": 3, "width": 480}
    chromalex.run("rotations", id="wcs-16").plot("rotated-map", **options).save(tmp_path / "map.svg")
    query = {"format": "svg", "figure": "rotated-map", "options": json.dumps(options)}
    sent = {"kind": "rotations", "result": client.get(ROTATIONS).json(), "name": "rotated-map"}
    command = ["run", "-", "--svg", "rotated-map", "--options", json.dumps(options)]
    printed = CliRunner().invoke(cli.app, command, input='{"kind": "rotations", "id": "wcs-16"}')
    answer = client.get(ROTATIONS, params=query)
    assert parsed(answer).get("width") == "480"
    assert answer.content == (tmp_path / "map.svg").read_bytes() == printed.stdout_bytes
    assert answer.content == client.post("/figures/export", json=sent | {"options": options}).content


def test_a_png_has_four_pixels_to_each_of_the_figures(client):
    assert struct.unpack(">2I", client.get(f"{ROTATIONS}?format=png").content[16:24]) == (2880, 920)


def test_one_wrong_figure_does_not_spoil_its_batch(client):
    result = client.get(ROTATIONS).json()
    figures = [{}, {"name": "pie"}, {"options": {"shift": "far"}}, {"name": "rotated-map"}]
    body = {"kind": "RotationsResult", "result": result | {"labels": []}, "figures": figures}
    good, *wrong = client.post("/figures", json=body).json()["figures"]
    assert "datasets" in good["spec"]
    assert [each["error"].partition(":")[0] for each in wrong] == ["figure", "shift", "result"]


@pytest.mark.parametrize("options", ["[1]", "{", '{"width": 5}', '{"colour": 1}'])
def test_wrong_options_are_refused(client, options):
    assert client.get(ROTATIONS, params={"format": "svg", "options": options}).status_code == 422


def test_an_unknown_file_ending_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.pdf"):
        chromalex.run("rotations", id="wcs-16").plot().save(tmp_path / "curve.gif")
