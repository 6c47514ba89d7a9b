import csv
import io
import json
import threading
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import chromalex as cx
from chromalex.color.chips import chips
from chromalex.errors import InputError
from chromalex.service.registry import ANALYSES
from chromalex.sweeps import cells
from chromalex.work import Work
from tests.servers import finished_job

SWEEP = ANALYSES["sweep"]
GRID = {"k": [3, 6], "s_weight": [1, 2], "color_space": ["cielab", "oklab"]}


def test_cells_are_optima_and_are_compared_with_languages_of_as_many_terms(client, run_job, reference):
    job = finished_job(client, kind="sweep", **GRID)
    result = job["result"]
    by_cell = {(cell["k"], cell["s_weight"], cell["color_space"]): cell for cell in result["cells"]}
    assert len(by_cell) == 8

    for k in GRID["k"]:
        best = reference["best_known_w"]["on_renotation_chips"][str(k)]
        assert by_cell[k, 1, "cielab"]["w"] == pytest.approx(best, abs=0.01)
        assert by_cell[k, 1, "cielab"]["comparisons"] == list(reference["wcs"]["modal_terms"].values()).count(
            k
        )
    variant = by_cell[6, 2, "oklab"]
    assert (
        variant["labels"] == run_job(client, kind="optimize", k=6, s_weight=2, color_space="oklab")["labels"]
    )

    rows = [row for row in result["comparisons"] if (row["s_weight"], row["color_space"]) == (2, "oklab")]
    own = [row for row in rows if row["k"] == 6]
    closest = max(own, key=lambda row: row["ari"])
    language = client.get(f"/languages/{closest['language']}").json()
    assert closest["ari"] == pytest.approx(adjusted_rand_score(variant["labels"], language["labels"]))
    assert variant["nearest"] == closest["language"]
    assert variant["vi"] == pytest.approx(np.mean([row["vi"] for row in own]))

    mean = pytest.approx(np.mean([row["ari"] for row in rows]))
    assert [axis["name"] for axis in result["axes"]] == ["k", "s_weight", "color_space", "language"]
    assert [each["ari"] for each in result["means"] if (each["row"], each["column"]) == (2, "oklab")] == [
        mean
    ]
    assert [
        each["ari"]
        for each in result["assumptions"]
        if (each["s_weight"], each["color_space"]) == (2, "oklab")
    ] == [mean]

    tidy = list(
        csv.DictReader(io.StringIO(client.get(f"/jobs/{job['id']}?format=csv").content.decode("utf-8-sig")))
    )
    assert len(tidy) == len(result["comparisons"])
    assert {"k", "s_weight", "similarity_scale", "color_space", "palette", "language", "ari"} <= set(tidy[0])


def test_a_thorough_cell_is_what_optimize_finds(client, run_job):
    (cell,) = run_job(client, kind="sweep", k=[11], similarity_scale=[0.004], thorough=True)["cells"]
    alone = run_job(client, kind="optimize", k=11, similarity_scale=0.004)
    assert all(cell[key] == alone[key] for key in ("w", "labels", "chains_agreeing"))


def test_finished_cells_survive_a_crash_and_are_not_run_again(client):
    request = SWEEP.request(k=[3, 4], s_weight=np.linspace(0.5, 2, 13).tolist())
    library = client.services.library

    def crash(progress, live):
        if progress > 0.5:
            raise SystemExit

    interrupted = Work(on_progress=crash)
    with pytest.raises(SystemExit):
        SWEEP.execute(request, library, interrupted)
    saved = json.loads(json.dumps(interrupted.checkpoints))
    with mock.patch.object(cells, "_optimize", wraps=cells._optimize) as search:
        resumed = SWEEP.execute(request, library, Work(checkpoints=saved))

    assert search.call_count == 26 - 15
    assert resumed == SWEEP.execute(request, library, Work())


def test_a_cancelled_sweep_keeps_its_cells_and_the_next_run_does_only_the_rest(client):
    release, solve = threading.Event(), cells._solve_chunk

    def pausing(chunk):
        if chunk.cells[0].s_weight > 1:
            release.wait(60)
        return solve(chunk)

    request = {"kind": "sweep", "k": [1, 2, 3, 4, 5], "s_weight": [1, 2]}
    with mock.patch.object(cells, "_solve_chunk", pausing):
        path = f"/jobs/{client.post('/jobs', json=request).json()['id']}"
        while not client.get(path, params={"wait": 0.05}).json()["live"]:
            pass
        cancelled = client.post(f"{path}/cancel").json()
        release.set()
    assert (cancelled["status"], cancelled["result"]) == ("cancelled", None)
    kept = cancelled["live"]["result"]
    assert (len(kept["cells"]), kept["assumptions"]) == (5, [])
    assert len(client.get(path, params={"format": "csv", "table": "cells"}).text.splitlines()) == 1 + 5

    with mock.patch.object(cells, "_solve_chunk", wraps=solve) as chunks:
        whole = finished_job(client, **request)["result"]
    assert [call.args[0].cells[0].s_weight for call in chunks.call_args_list] == [2]
    assert whole["cells"][:5] == kept["cells"] and len(whole["cells"]) == 10
    # Only the squares of the first weight were finished.
    finished = [
        mean
        for mean in whole["means"]
        if 1 in [mean[at] for at in ("row", "column") if mean[f"{at}_axis"] == "s_weight"]
    ]
    assert finished and kept["means"] == [pytest.approx(mean) for mean in finished]


def test_an_uploaded_palette_is_carried_over_to_the_chips(client, run_job):
    rows = "\n".join(",".join(map(str, lab)) for lab in chips().lab[::-1])
    upload = client.post(
        "/datasets", files={"file": ("p.csv", f"L,a,b\n{rows}")}, data={"kind": "points"}
    ).json()
    result = run_job(
        client, kind="sweep", k=[4], palette=["chips", upload["id"]], languages=["wcs-31"], match="all"
    )
    on_chips, reversed_chips = result["cells"]
    assert on_chips["labels"] == reversed_chips["labels"]
    assert [row["chips"] for row in result["comparisons"]] == [265, 265]
    named = cx.sweeps.SweepResult.model_validate(result)
    assert named.table("cells")["palette_name"].tolist() == ["WCS chips", upload["name"]]
    assert upload["id"] not in named.plot("heat-map").table().to_csv()


def test_a_cell_with_nothing_to_compare_has_no_means(client, run_job):
    lone_chip = "map-0" + "_" * 329
    result = run_job(client, kind="sweep", k=[1, 2], languages=[lone_chip])
    assert [(cell["ari"], cell["nearest"], cell["comparisons"]) for cell in result["cells"]] == [
        (None, None, 0)
    ] * 2


@pytest.mark.parametrize(
    ("fields", "status", "message"),
    [
        ({"k": []}, 422, "k:"),
        ({"k": [2]}, 422, "no language has that many terms"),
        (
            {"k": list(range(1, 51)), "s_weight": list(range(100)), "color_space": ["cielab", "oklab"]},
            422,
            "10,000 cells",
        ),
        ({"k": list(range(1, 51)), "s_weight": list(range(20)), "match": "all"}, 422, "112,000 comparisons"),
        ({"k": [5], "palette": ["crayons"]}, 404, "crayons"),
        ({"k": [5], "palette": ["wcs-table"]}, 409, "wcs-table"),
    ],
)
def test_bad_grids_are_refused_at_once(client, fields, status, message):
    answer = client.post("/jobs", json={"kind": "sweep", **fields})
    assert answer.status_code == status
    assert message in answer.json()["detail"]


def test_python_gives_the_services_numbers_and_prints_briefly(client, run_job):
    result = cx.sweeps.sweep(k=np.array([4, 3]), s_weight=(2, 1))
    served = run_job(client, kind="sweep", k=[4, 3], s_weight=[2, 1])
    assert result.model_dump(mode="json") | {"provenance": None} == served | {"provenance": None}
    assert [(mean.row, mean.column) for mean in result.means[:4]] == [(4, 2), (4, 1), (3, 2), (3, 1)]
    assert f"mean ARI of {result.assumptions[0].ari:.3f}" in repr(result) and len(repr(result)) < 400


def naming_of(terms):
    return cx.Naming(pd.DataFrame({"chip": range(1, 331), "term": [f"term {term}" for term in terms]}))


def test_frames_of_naming_and_of_colors_go_in_by_name():
    optimal, arbitrary = naming_of(cx.partitions.optimize(k=3).labels), naming_of(np.arange(330) % 3)
    palettes = {"all": cx.Palette.wcs(), "half": cx.Palette(cx.Palette.wcs().frame[::2])}
    result = cx.sweeps.sweep({"arbitrary": arbitrary, "optimal": optimal}, palettes, k=[3])
    assert result.table("cells")["nearest"].tolist() == ["optimal"] * 2
    assert result.table().set_index(["palette", "language"]).loc[("all", "optimal"), "ari"] == 1
    assert cx.sweeps.sweep(optimal, k=[3]).cells[0].ari == 1
    on_screen = cx.Naming(pd.DataFrame({"hex": ["#ff0000", "#00ff00", "#0000ff"], "term": list("rgb")}))
    assert (
        result.cells[0].nearest_on_chips and not cx.sweeps.sweep(on_screen, k=[3]).cells[0].nearest_on_chips
    )
    with pytest.raises(InputError, match="two different ones have the same name"):
        cx.sweeps.sweep([arbitrary, optimal], k=[3])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"languages": ["wcs-16"]}, "languages: give a Naming or a Language"),
        ({"languages": []}, "languages: give a Naming or a Language"),
        ({"palettes": "munsell"}, "palettes: give a Palette"),
        ({"palettes": {"gray": cx.Palette([[50, 0, 0]])}}, "gray has 1 points; this needs 3"),
    ],
)
def test_python_refuses_what_is_not_data(data, message):
    with pytest.raises(InputError, match=message):
        cx.sweeps.sweep(**data, k=[3])


def test_a_heat_map_prints_short_weights_and_tells_neighbors_apart():
    grid = {"s_weight": [0.1 + 0.2, 1 / 3], "similarity_scale": [1e-5, 1.00001e-5]}
    drawn = cx.run("sweep", k=[2], match="all", languages=["wcs-16"], **grid).plot("heat-map")
    assert {*drawn.table()["weight_of_s_against_d"]} == {"0.3", "0.3333"}
    assert {*drawn.table()["similarity_scale"]} == {"1e-05", "1.00001e-05"}
