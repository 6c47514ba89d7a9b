"""Categories belong to a stimulus space, and a fit refuses those of another."""

import math

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.color.munsell import format_hue
from chromalex.color.spaces import Projection
from chromalex.errors import InputError
from chromalex.memory.category_sources import Categories, place_categories
from chromalex.memory.stimuli import HueRange
from tests.experiments.participant import SimulatedParticipant
from tests.memory.simulated import LINE, WHEEL, csv_of, upload

HUES, DEGREES, RADIANS = cx.Spectrum(6, 8), cx.Circle(360), cx.Circle(math.tau)
GREEN_TO_BLUE, VIOLETS = np.arange(40, 66, 2.5), np.arange(75, 91, 2.5)
UNIT, TURN = np.linspace(0, 1, 21), np.radians(np.arange(0, 360, 10))
STUDY_1 = HueRange(start="5Y", end="10P")
ON_UNIT = [{"name": "green", "mean": 0.3, "sd": 0.14}, {"name": "blue", "mean": 0.64, "sd": 0.15}]
AS_HUES = [{"name": "green", "mean": "5G"}, {"name": "blue", "mean": "5B"}]
IN_RADIANS = [each | {key: math.radians(each[key]) for key in ("mean", "sd")} for each in WHEEL]


def place(source, space, stimuli, spectrum=None):
    axis, found = place_categories({"categories": source}, space, stimuli, spectrum)
    return axis, found["categories"]


def answers(stimuli, space, kind=cx.Ratings):
    """Two terms, a quarter of the way in from each end."""
    along = np.linspace(0, 1, len(stimuli))
    written = [format_hue(hue) for hue in stimuli] if space.kind == "munsell" else stimuli
    frame = pd.concat(
        pd.DataFrame({"stimulus": written, "term": term, "rating": np.exp(-(((along - at) / 0.2) ** 2))})
        for term, at in (("first", 0.25), ("second", 0.75))
    )
    if kind is cx.Naming:
        frame["count"] = np.ceil(20 * frame.pop("rating"))
    return kind(frame, space)


@pytest.mark.parametrize(
    ("source", "space", "stimuli", "says"),
    [
        (ON_UNIT, HUES, GREEN_TO_BLUE, "these positions .* `spectrum` .* 10GY to 5B at 6/8"),
        ([each | {"sd": 0.1} for each in AS_HUES], HUES, GREEN_TO_BLUE, "these SDs"),
        (Categories(AS_HUES, boundaries=[0.5]), HUES, GREEN_TO_BLUE, "these positions"),
        (Categories(LINE, spectrum=STUDY_1), HUES, GREEN_TO_BLUE, "in spectrum lengths"),
        (ON_UNIT, HUES, np.arange(5, 101, 5.0), "almost none .* Munsell hue steps"),
        (Categories(ON_UNIT, spectrum="circle"), cx.Line(), UNIT, "is for Munsell hues"),
        ("english", HUES, VIOLETS, "english run from 5Y to 10B, and the trials from 5PB to 10P"),
        ("study1-english", HUES, np.arange(5, 101, 5.0), "not near any"),
        ("english", cx.Spectrum(8, 4), GREEN_TO_BLUE, "5/8, and the trials are at 8/4"),
        ("english", cx.Line(), UNIT + 0.4, "not near any"),
        ("english", Projection(), UNIT, "projected"),
        (answers(UNIT, cx.Line()), Projection(), np.array([0, 0.312, 0.77, 1]), "projected"),
        (answers(GREEN_TO_BLUE, HUES), Projection(), UNIT, "Munsell hues, but"),
        (answers(GREEN_TO_BLUE, HUES), HUES, VIOLETS, "10GY to 5B, and the trials from 5PB to 10P"),
        (answers(GREEN_TO_BLUE, cx.Spectrum(3, 6)), HUES, GREEN_TO_BLUE, "other names"),
        (answers(UNIT, cx.Line()), cx.Line(), 100 * UNIT, "not near any"),
        (answers(100 * UNIT, cx.Line(), cx.Naming), cx.Line(), UNIT, "same units"),
        (answers(np.arange(0, 180, 5), DEGREES, cx.Naming), DEGREES, TURN, "0 to 175, and the trials"),
        (WHEEL, RADIANS, TURN, "two turns .* radians"),
        ([{"name": "a", "mean": 1, "sd": 22}], RADIANS, TURN, "far wider .* radians"),
        (IN_RADIANS, DEGREES, TURN, "almost none .* degrees"),
        (ON_UNIT, cx.Line(), 100 * UNIT, "almost none"),
        (LINE, cx.Line(), UNIT, "far wider"),
        (ON_UNIT, cx.Line(), 400 + 300 * UNIT, "nowhere near"),
    ],
)
def test_a_mismatch_is_refused(source, space, stimuli, says):
    with pytest.raises(InputError, match=says):
        place(source, space, stimuli)


@pytest.mark.parametrize(
    ("source", "space", "stimuli"),
    [
        (AS_HUES, HUES, GREEN_TO_BLUE),
        ("himba", cx.Line(), UNIT),
        (ON_UNIT, Projection(), UNIT),
        (answers(UNIT, cx.Line()), Projection(), UNIT),
        (answers(UNIT[::4], cx.Line()), cx.Line(), UNIT),
        (answers(np.arange(-60, 61, 10), DEGREES), DEGREES, np.radians([310, 350, 0, 40])),
        ([{"name": "narrow", "mean": 100, "sd": 3}], DEGREES, TURN),
        (Categories(ON_UNIT, spectrum=STUDY_1), HUES, np.array([52.5, 53])),
    ],
)
def test_categories_of_the_trials_own_space_pass_without_a_note(source, space, stimuli):
    assert place(source, space, stimuli)[1].notes == []


def test_a_near_miss_is_noted():
    _, found = place(answers(GREEN_TO_BLUE, cx.Spectrum(5, 8)), HUES, np.append(GREEN_TO_BLUE, 72.5))
    assert ["extended" in found.notes[0], "matched by hue" in found.notes[1]] == [True, True]


@pytest.mark.parametrize("rated", [np.arange(25, 91, 2.5), np.arange(5, 101, 5.0)])
def test_fitted_categories_can_be_typed_in_again_with_their_spectrum(rated):
    axis, fitted = place(answers(rated, HUES), HUES, GREEN_TO_BLUE)
    typed = [each.model_dump(exclude={"hex"}) for each in fitted.view(axis)]
    spectrum = HueRange.of(axis.spectrum) if axis.spectrum else "circle"
    same_axis, again = place(Categories(typed, spectrum=spectrum), HUES, GREEN_TO_BLUE)
    assert same_axis.view((0, 1)) == axis.view((0, 1))
    assert again.categories.goodness(UNIT) == pytest.approx(fitted.categories.goodness(UNIT))


def test_one_spectrum_serves_the_whole_fit():
    assert place(ON_UNIT, HUES, GREEN_TO_BLUE, STUDY_1)[1].categories.mean.tolist() == [0.3, 0.64]
    groups = {"a": "english", "b": Categories(ON_UNIT, spectrum=STUDY_1)}
    with pytest.raises(InputError, match=r"b: .*5Y to 10P at 6/8.*5Y to 10B at 5/8"):
        place_categories(groups, HUES, GREEN_TO_BLUE, None)


def test_a_projection_is_known_even_when_it_is_uploaded_again(client):
    pairs = [["5P 4/8", "5P 5/8"], ["2.5P 6/8", "5P 7/6"]]
    experiment = client.post("/experiments", json={"preset": "choice", "pairs": pairs}).json()
    SimulatedParticipant(experiment, 0).take_part(client)
    made = client.post(f"/experiments/{experiment['id']}/datasets").json()["datasets"]["choices"]
    rows = pd.DataFrame(client.get(f"/datasets/{made}").json()["sample"])
    again, other = (
        upload(client, csv_of(target=t, distractor=d, correct=rows["correct"]), kind="choices", space="line")
        for t, d in (rows[["target", "distractor"]].to_numpy().T * scale for scale in (1, 0.9))
    )

    def submit(dataset, **source):
        return client.post("/jobs", json={"kind": "fit-choices", "dataset": dataset, "categories": source})

    for dataset in (made, again):
        refusal = submit(dataset, preset="english")
        assert (refusal.status_code, "projected" in refusal.json()["detail"]) == (422, True)
    assert submit(made, typed=ON_UNIT).is_success
    assert submit(other, preset="english").is_success
