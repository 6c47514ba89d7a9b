"""Each analysis's figures are the same in Python, over HTTP, on the command line and for the dashboard."""

import json
import os
from unittest import mock

import pytest
from typer.testing import CliRunner

import chromalex
from chromalex import cli
from chromalex.service.registry import ANALYSES
from tests.conftest import in_process_client
from tests.experiments.participant import SimulatedParticipant
from tests.figures.drawn import assert_table_is_drawn, parsed, texts
from tests.servers import finished_job

LANGUAGE = "simulated-naming-1"
PAIRS = [["10G 6/6", "5BG 6/6", "across"], ["5B 6/6", "10B 6/6", "within"]]
ONE_LANGUAGE = {"id": LANGUAGE}
TWO_LANGUAGES = {"a": LANGUAGE, "b": LANGUAGE}
# Those that take no field are left out.
REQUESTS = {
    "reconstruct": {"preset": "english", "densities_at": [0.6]},
    "simulate-2afc": {"preset": "english"},
    "fit": {"dataset": "simulated-hue-trials", "categories": {"ratings": "simulated-hue-ratings"}},
    "fit-choices": {"dataset": "simulated-choices", "categories": {"preset": "english"}},
    "optimize": {"k": 4},
    "certify": {"k": 2, "points": [[10 * step, step**2, 0] for step in range(8)]},
    "sweep": {"k": [3, 4], "s_weight": [1, 2], "languages": ["wcs-36", "wcs-16"]},
    **dict.fromkeys(("language", "rotations", "baseline", "rank", "nearest"), ONE_LANGUAGE),
    **{kind: {"language": LANGUAGE} for kind in ("assess", "predict", "optimal-system")},
    **{kind: {"language": LANGUAGE, "samples": 100} for kind in ("resample", "language-optimum")},
    "compare": {"a": LANGUAGE, "b": "wcs-16"},
    "frontier": {"steps": 20, "betas": [1.1], "languages": [LANGUAGE]},
    "design": {"a": "marjieh-russian", "b": "marjieh-english"},
    "power": TWO_LANGUAGES | {"subjects": [8, 16], "simulations": 100},
    "fit-pairs": {"dataset": "simulated-choices", "languages": {"english": "english", "berinmo": "berinmo"}},
    "wheel-plan": TWO_LANGUAGES,
    "wheel-power": dict.fromkeys("ab", "simulated-wheel-naming")
    | {"design": {"delays_ms": [900], "repetitions": 1}, "subjects": [5], "simulations": 10},
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A client whose home Python and the command line share, and a request of every kind."""
    home = tmp_path_factory.mktemp("figures")
    with in_process_client(home) as client, mock.patch.dict(os.environ, CHROMALEX_HOME=str(home)):
        for example in client.get("/examples").json()["examples"]:
            client.post(f"/examples/{example['name']}").raise_for_status()
        design = {"repetitions": 1, "rating_repetitions": 1, "target_stride": 3, "pairs": PAIRS}
        first, second = (client.post("/experiments", json=design | {"group": name}).json() for name in "xy")
        for seed, experiment in enumerate((first, first, second, second)):
            SimulatedParticipant(experiment, seed).take_part(client)
        experiments = {
            "experiment-results": {"id": first["id"]},
            "interaction": {"id": first["id"], "other": second["id"]},
        }
        yield client, REQUESTS | experiments


def over_http(client, kind, fields):
    """A function from a query to the answer."""
    if (route := ANALYSES[kind].route) is None:
        job = finished_job(client, kind=kind, **fields)
        return lambda **query: client.get(f"/jobs/{job['id']}", params=query)
    method, path = route.split()
    if method == "POST":
        return lambda **query: client.post(path, json=fields, params=query)
    rest = {name: value for name, value in fields.items() if name != "id"}
    return lambda **query: client.get(path.format(**fields), params=rest | query)


# These two only list what other analyses take.
@pytest.mark.parametrize("kind", [kind for kind in ANALYSES if kind not in ("presets", "models")])
def test_every_figure_is_in_all_four_interfaces(served, kind):
    client, requests = served
    fields = requests.get(kind, {})
    result, ask = chromalex.run(kind, **fields), over_http(client, kind, fields)
    assert len(repr(result).splitlines()) <= 15
    sent = ask().json()
    batch = {"kind": kind, "result": sent if ANALYSES[kind].route else sent["result"]}
    drawn = client.post("/figures", json=batch | {"figures": [{"name": name} for name in result.figures()]})
    assert drawn.json()["names"] == result.figures() != []
    assert drawn.json()["titles"] == result.figure_titles() and all(result.figure_titles().values())

    def command(format, name):
        request = json.dumps({"kind": kind, **fields})
        return CliRunner().invoke(cli.app, ["run", "-", f"--{format}", name], input=request).stdout_bytes

    for name, for_dashboard in zip(result.figures(), drawn.json()["figures"], strict=True):
        figure = result.plot(name)
        assert for_dashboard["spec"] == figure.to_dict(), name
        svg = ask(format="svg", figure=name)
        assert svg.text == figure.svg(), name
        assert not {"nan", "NaN", "None", "undefined", "null"}.intersection(texts(parsed(svg))), name
        assert_table_is_drawn(figure)

    # The command line runs the analysis again for each figure, so the last stands for the rest.
    assert json.loads(command("vega-lite", name)) == figure.to_dict()
    assert ask(format="csv", figure=name).content == figure.to_bytes("csv")

    # These are made from the SVG, whichever figure it is.
    first = result.figures()[0]
    assert ask(format="png", options='{"width": 240}').content.startswith(b"\x89PNG")
    assert ask(format="pdf").content.startswith(b"%PDF") and command("pdf", first).startswith(b"%PDF")
