import json

import numpy as np
import pytest

import chromalex as cx
from chromalex.errors import InputError
from chromalex.figures import chip_center
from chromalex.partitions.figures.live import ProofProgress, SearchProgress
from chromalex.sweeps.figures.resemblance import SweepProgress

POINTS = np.random.default_rng(0).uniform([20, -50, -50], [90, 50, 50], (12, 3)).tolist()


def datasets(record, name=None, **options):
    return json.loads(record.plot(name, **options).to_json())["datasets"]


def chip_fills(patches):
    return [
        each["fill"]
        for x, y in map(chip_center, range(330))
        for each in patches
        if each["fill"] and each["x"] < x < each["x2"] and each["y"] < y < each["y2"]
    ]


def category_fills(partition):
    return [partition.categories[label].hex for label in partition.labels]


def test_the_maps_of_a_search_show_the_partitions_that_it_found():
    result = cx.run("optimize", k=4)
    assert result.figures() == ["map", "runners-up", "convergence"]
    together = datasets(result, "runners-up")
    for rank, partition in enumerate([result, *result.runners_up]):
        assert chip_fills(datasets(result, rank=rank)["panel0_rect"]) == category_fills(partition)
        assert chip_fills(together[f"panel{rank}_rect"]) == category_fills(partition)
    with pytest.raises(InputError, match=r"^rank:"):
        result.plot(rank=len(result.runners_up) + 1)


def test_a_running_search_is_drawn_as_a_finished_one_is():
    result = cx.run("optimize", k=5, method="rkk", starts=50)
    colors = [category.hex for category in result.categories]
    progress = SearchProgress(method="rkk", labels=result.labels, colors=colors, trace=result.trace)
    for name in ("map", "convergence"):
        assert datasets(progress, name) == datasets(result, name)
    assert result.plot("convergence", optimum=45678.912345).file_stem.endswith("-optimum-45679")
    (curve,) = datasets(result, "convergence")["panel0_line"]
    assert list(zip(curve["x"], curve["y"], strict=True)) == [(step.work, step.w) for step in result.trace]


def test_other_colors_are_drawn_in_cielab_and_their_bounds_close():
    result = cx.run("certify", k=3, points=POINTS)
    shapes = [row for name, rows in datasets(result).items() if name.endswith("_point") for row in rows]
    assert {row["fill"] for row in shapes if row["fill"]} == set(category_fills(result))
    bounds = datasets(result, "bounds")
    assert {curve["name"]: curve["y"][-1] for curve in bounds["panel0_line"]} == {
        "Best partition": result.w,
        "Upper bound": result.upper_bound,
    }
    assert bounds == datasets(ProofProgress(trace=result.trace))


def test_the_stored_optima_are_drawn_for_each_k():
    result = cx.run("optima")
    assert chip_fills(datasets(result, "map", k=5)["panel0_rect"]) == category_fills(result.optima[3])
    picked = {dot["pick"]: dot["y"] for dot in datasets(result, "growth")["panel0_point"]}
    assert picked == {optimum.k: optimum.w for optimum in result.optima}
    with pytest.raises(InputError, match="2 to 20"):
        result.plot("map", k=21)


def test_the_chips_have_their_own_colors_and_the_clipped_ones_are_marked():
    result = cx.run("chips")
    drawn = datasets(result, gamut=True)
    assert chip_fills(drawn["panel0_rect"]) == [chip.hex for chip in result.chips]
    assert [(dot["x"], dot["y"]) for dot in drawn["panel0_point"]] == [
        chip_center(chip.number - 1) for chip in result.chips if not chip.in_gamut
    ]


def test_a_sweeps_figures_follow_the_measure_and_the_axes():
    result = cx.run("sweep", k=[3, 4], s_weight=[1, 4])
    means = result.table("comparisons").groupby(["s_weight", "k"])["vi"].mean()
    for rows, columns, grid in (("s_weight", "k", means.unstack()), ("k", "s_weight", means.unstack().T)):
        numbers = datasets(result, measure="vi", rows=rows, columns=columns)["panel0_text"]
        assert {(each["y"], each["x"]): each["text"] for each in numbers} == {
            place: f"{value:.3f}" for place, value in np.ndenumerate(grid)
        }
    closest = result.table("comparisons").groupby("s_weight")["vi"].mean().idxmin()
    cell = next(cell for cell in result.cells if cell.s_weight == closest)
    fills = chip_fills(datasets(result, "best-maps", measure="vi")["panel0_rect"])
    assert fills == [cell.colors[label] for label in cell.labels]
    with pytest.raises(InputError, match=r"^rows: use one of s_weight, language"):
        result.plot(rows="k", columns="k")


def test_a_running_sweep_leaves_out_the_cells_with_no_language():
    dots = datasets(SweepProgress(k=[2, 3, 3], ari=[None, 0.25, 0.5]))["panel0_point"]
    assert [(dot["x"], dot["y"]) for dot in dots] == [(1, 0.25), (1, 0.5)]
