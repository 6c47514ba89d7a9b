"""The figures of predictions, designs, experiments and datasets hold their results' numbers."""

import io

import pandas as pd
import pytest

import chromalex as cx
from chromalex.color.chips import CHIP_COUNT
from chromalex.figures import chip_center
from chromalex.service.examples import EXAMPLES
from tests.experiments.participant import SimulatedParticipant
from tests.figures.drawn import assert_table_is_drawn, dot_centers, parsed, texts

PAIRS = [["10G 6/6", "5BG 6/6", "across"], ["5B 6/6", "10B 6/6", "within"]]


def rows(figure, layer):
    return figure.to_dict()["datasets"][f"panel0_{layer}"]


def circles_and_squares(figure):
    return [row for row in rows(figure, "point") if row.get("tip")]


def finished(client, seed=0, **design):
    experiment = client.post("/experiments", json=design).raise_for_status().json()
    person = SimulatedParticipant(experiment, seed)
    person.take_part(client)
    return experiment, person


def test_an_arrow_is_the_chips_shift_on_the_scale_of_its_key():
    result = cx.run("predict", language="wcs-16")
    spec, chip = result.plot(zoom=3).to_dict(), result.chips[-2]
    arrow, (x, y) = spec["datasets"]["panel0_rule"][-2], chip_center(CHIP_COUNT - 2)
    assert (arrow["x"], arrow["y"]) == (x, y)
    assert (arrow["x2"] - x, y - arrow["y2"]) == pytest.approx((0.3 * chip.hue, 0.3 * chip.lightness))
    (key,), (frame,) = spec["datasets"]["guides_rule"], spec["usermeta"]["panels"]
    assert key["x2"] - key["x"] == pytest.approx(3 * frame["width"] / frame["domain"][1], abs=0.02)


def test_a_rows_curves_are_its_chips_in_hue_order():
    result = cx.run("predict", language="optimum-6")
    chips = result.table().query("row == 'G' and column > 0").sort_values("column")
    for curve in rows(result.plot("row", row="G"), "line"):
        assert curve["y"] == chips[curve["name"].lower()].tolist()


def test_a_design_on_a_hue_line_has_its_accuracies_and_no_map():
    result = cx.experiments.design("english", "himba")
    assert result.figures() == ["accuracy"]
    ordered = result.table().sort_values("difference", ascending=False, kind="stable")
    assert [dot["x"] for dot in rows(result.plot(), "point")] == [*ordered["p_a"], *ordered["p_b"]]


def test_a_link_across_the_ends_of_the_hue_circle_leaves_by_the_edges():
    result = cx.run("design", a="wcs-16", b="wcs-20", pairs=2)
    chips = cx.run("predict", language="wcs-16").table().set_index(["row", "column"])["chip"]
    result.pairs[-1].first.chip, result.pairs[-1].second.chip = int(chips["E", 1]), int(chips["E", 40])
    assert [(half["x"], half["x2"]) for half in rows(result.plot(), "rule")[-2:]] == [(2, 1.5), (41, 41.5)]


def test_power_from_python_marks_what_was_wanted():
    naming = cx.Naming(pd.DataFrame(EXAMPLES["naming"].rows()))
    options = cx.experiments.StudyOptions(pairs=2, power=0.9, alpha=0.01)
    result = cx.experiments.power(naming, naming, options=options, subjects=[4, 8], simulations=100)
    assert [rule["y"] for rule in rows(result.plot(), "rule")] == [0.9, 0.01]
    curves = [curve for curve in rows(result.plot(), "line") if curve["name"].endswith("trials")]
    assert [share for curve in curves for share in curve["y"]] == result.table()["power"].tolist()
    stored = result.model_copy(update={"test": "difference"})
    assert ("too few" in result.svg(), "too few" in stored.svg()) == (False, True)


def test_two_groups_stand_side_by_side(client):
    made = [finished(client, seed, preset="choice", pairs=PAIRS)[0] for seed in range(2)]
    answers = [client.get(f"/experiments/{each['id']}/results").json() for each in made]
    first, second = map(cx.experiments.ExperimentResults.model_validate, answers)
    assert first.figures() == ["choices", "sets"]
    drawn = circles_and_squares(first.plot("sets", other=second, names=("x", "y")))
    assert [(dot["tip"][0], dot["y"]) for dot in drawn] == [
        (name, row.mean) for name, result in (("x", first), ("y", second)) for row in result.sets
    ]
    both = first.plot("sets", other=second, names=("x", "y"))
    assert both.table().query("mark == 'point'")["share_correct"].tolist() == [dot["y"] for dot in drawn]
    assert all(each["id"] in both.svg().partition("</metadata>")[0] for each in made)


def test_a_participant_gets_their_curve_in_the_experiments_words(client):
    own = {"bias_shown": "<b>色</b>", "bias_axis": "Смещение"}
    _, person = finished(client, preset="demo", repetitions=1, texts=own)
    svg = parsed(client.get(f"{person.path}/bias", params={"format": "svg", "width": 340}))
    assert svg.get("width") == "340" and set(own.values()) <= set(texts(svg))
    assert len(dot_centers(svg)) == len(client.get(f"{person.path}/bias").json()["bias"])
    assert client.get(f"{person.path}/bias", params={"format": "svg", "width": 5}).status_code == 422


@pytest.mark.parametrize(
    ("example", "data", "space"),
    [
        ("wheel-trials", cx.Trials, cx.Circle(360)),
        ("wheel-naming", cx.Naming, cx.Circle(360)),
        ("hue-ratings", cx.Ratings, cx.Spectrum(6, 8)),
        ("choices", cx.Choices, cx.Spectrum(5, 8)),
    ],
)
def test_data_plot_as_their_dataset_does(client, example, data, space):
    stored = client.post(f"/examples/{example}").json()
    served = client.get(f"/datasets/{stored['id']}", params={"format": "vega-lite"}).json()
    given = data(pd.read_csv(io.BytesIO(client.get(f"/examples/{example}").content)), space)
    if data is not cx.Trials:
        given.frame["error"] = 0  # a column of the user's own does not choose the figure
    assert given.plot().to_dict() == served
    assert_table_is_drawn(given.plot())
    drawn = [row for name, layer in served["datasets"].items() if name.endswith("_point") for row in layer]
    assert sum(bool(row.get("tip")) for row in drawn) == len(stored["sample"])
