"""The data of Study 1 of Cibelli, Xu, Austerweil, Griffiths and Regier (2016), summarized by hue."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.assets import asset_path
from chromalex.color.spectrum import STUDY_1, build_spectrum
from chromalex.io.observations import Study1Data
from chromalex.memory.category_fits import RatingCurve, rating_curve
from chromalex.memory.data import Ratings, Trials

CONDITIONS = ("simultaneous", "delayed")
TERMS = ("green", "blue")
# Of the 19 hues that were reconstructed, the 15 that the paper analyzes: 5GY to 10B.
FOCUSED = slice(0, 15)


@dataclass(frozen=True)
class BiasSummary:
    """One condition, by hue. `sd` is between trials and `se` between subjects."""

    index: Ints  # into the 27 hues
    n: Floats
    bias: Floats
    sd: Floats
    se: Floats
    at_floor: Floats  # responses equal to the lowest that anyone gave


@dataclass(frozen=True)
class Study1Summary:
    hues: list[str]
    position: Floats
    ratings: dict[str, RatingCurve]
    conditions: dict[str, BiasSummary]


def summarize_study1(data: Study1Data) -> Study1Summary:
    """Reduces Study 1's responses and ratings to the means and SDs that its tables need."""
    ratings, trials = Ratings.of(data.ratings).frame, Trials.of(data.reconstructions).frame
    position, conditions = np.unique(ratings["stimulus"]), {}
    curves = {term: rating_curve(ratings[ratings["term"] == term]) for term in TERMS}
    trials["error"] = trials["response"] - trials["target"]  # the frame's own are rounded
    trials["at_floor"] = np.isclose(trials["response"], trials["response"].min())
    for condition in CONDITIONS:
        rows = trials[trials["condition"] == condition]
        by_hue, by_subject = rows.groupby("target"), rows.groupby(["target", "subject"])["error"].mean()
        n, bias, sd = by_hue["error"].agg(["size", "mean", "std"]).to_numpy(float).T
        index = np.abs(np.unique(rows["target"])[:, None] - position).argmin(axis=1)
        se, at_floor = by_subject.groupby("target").sem(), by_hue["at_floor"].sum()
        conditions[condition] = BiasSummary(index, n, bias, sd, se.to_numpy(), at_floor.to_numpy(float))
    return Study1Summary(build_spectrum(*STUDY_1).names, position, curves, conditions)


@cache
def study1_summary() -> Study1Summary:
    """The shipped `summarize_study1` of the authors' data."""
    stored = json.loads(asset_path("data", "cibelli_study1.json").read_text(encoding="utf-8"))
    return Study1Summary(
        hues=stored["hues"],
        position=np.array(stored["position"]),
        ratings={term: RatingCurve(**_arrays(fields)) for term, fields in stored["ratings"].items()},
        conditions={name: BiasSummary(**_arrays(fields)) for name, fields in stored["conditions"].items()},
    )


def _arrays(fields: dict[str, list[float]]) -> dict[str, Any]:
    return {name: np.array(values) for name, values in fields.items()}
