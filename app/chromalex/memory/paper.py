"""The data and printed results of Cibelli, Xu, Austerweil, Griffiths and Regier (2016), PLoS ONE 11(7)."""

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
from chromalex.memory.geometry import LINE
from chromalex.memory.presets import PRESETS, HuePairs, hue_pairs
from chromalex.memory.statistics import levels, summarize, sums

CONDITIONS = ("simultaneous", "delayed")
TERMS = ("green", "blue")
# Of the 19 hues that were reconstructed, the 15 that the paper analyzes: 5GY to 10B.
FOCUSED = slice(0, 15)

# Printed values are text, because their digits say how closely a recomputed value has to agree.
TABLE_1_LL = {"simultaneous": ("2530", "2290", "2510", "2590"), "delayed": ("1860", "1650", "1900", "1980")}
TABLE_1_MSE = {
    "simultaneous": ("0.00011", "0.00057", "0.00015", "0.00008"),
    "delayed": ("0.00099", "0.00160", "0.00061", "0.00042"),
}
ANOVA_F = {"condition": "61.61", "hue": "4.565", "interaction": "3.763"}
# By comparison, then by the printed row (whose data) and column (whose model).
TABLE_2 = {
    "berinmo": {
        ("berinmo", "berinmo"): "0.0017",
        ("berinmo", "english"): "0.0080",
        ("english", "berinmo"): "0.0019",
        ("english", "english"): "0.0006",
    },
    "himba": {
        ("himba", "himba"): "0.0022",
        ("himba", "english"): "0.0039",
        ("english", "himba"): "0.0029",
        ("english", "english"): "0.0008",
    },
}
FIGURE_9_MSE = {"english": "0.00002", "berinmo": "0.00055", "himba": "0.00087"}

# Study 2's accuracies, by comparison and speakers: across and within green-blue, then across and within the
# other language's boundary. Roberson et al. (2000), Table 11, out of 16; Roberson et al. (2005), Table 6.
STUDY_2_OBSERVED = {
    ("berinmo", "berinmo"): np.array([9.5, 8.88, 12.63, 10.25]) / 16,
    ("berinmo", "english"): np.array([13.38, 11.38, 11.5, 12.63]) / 16,
    ("himba", "himba"): np.array([0.59, 0.61, 0.81, 0.65]),
    ("himba", "english"): np.array([0.74, 0.63, 0.73, 0.7]),
}
STUDY_2_SE = {
    ("berinmo", "berinmo"): np.array([0.38, 0.52, 0.26, 0.73]) / 16,
    ("berinmo", "english"): np.array([0.71, 0.42, 0.42, 0.53]) / 16,
}

_TABLE_5_ENGLISH = hue_pairs("5B-2.5B 5B-10BG 5BG-2.5BG 5BG-10G 7.5BG-5BG 2.5B-7.5BG 10BG-7.5BG 10BG-5BG")
# Two pairs that the released code has in place of the printed ones.
_RELEASED_PAIRS = {
    ("english", ("5BG", "2.5BG")): ("5BG", "2.5B"),
    ("berinmo", ("10Y", "5GY")): ("5GY", "10GY"),
}


def stimulus_pairs(study: int, language: str, released: bool) -> HuePairs:
    """The four pairs within a category, then the four across, at a language's boundary (Tables 5 and 6)."""
    pairs = _TABLE_5_ENGLISH if (study, language) == (2, "english") else PRESETS[language].pairs
    return tuple(_RELEASED_PAIRS.get((language, pair), pair) for pair in pairs) if released else pairs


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
    ratings, trials = data.ratings, data.reconstructions
    position, rater = np.unique(ratings.stimulus), levels(ratings.subject)[1]
    curves = {}
    for term in TERMS:
        rated = ratings.term == term
        curves[term] = rating_curve(rater[rated], ratings.stimulus[rated], ratings.rating[rated])
    conditions = {}
    for condition in CONDITIONS:
        chosen = trials.condition == condition
        targets, cell = np.unique(trials.target[chosen], return_inverse=True)
        error, once = (trials.response - trials.target)[chosen], np.ones(len(cell))
        means = summarize(cell, error, once, levels(trials.subject[chosen])[1], LINE)
        conditions[condition] = BiasSummary(
            index=np.abs(targets[:, None] - position).argmin(axis=1),
            n=means.n,
            bias=means.mean,
            sd=summarize(cell, error, once, None, LINE).se * np.sqrt(means.n),
            se=means.se,
            at_floor=sums(cell, np.isclose(trials.response[chosen], trials.response.min())),
        )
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
