"""Makes a naming block's answers ready for a fit: its typing errors, its main terms, and its wheel."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from chromalex.arrays import Floats
from chromalex.color.colorimetry import colour_science
from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.experiments.naming_colors import color_at
from chromalex.experiments.settings import DEGREES, ExperimentDesign
from chromalex.experiments.stimuli import ExperimentStimuli
from chromalex.experiments.wheels import LabWheel
from chromalex.io.settings import Merge
from chromalex.io.spellings import spelling_key
from chromalex.memory.stimuli import MOST_CATEGORIES

# A slip is at least so long, is so many times rarer than its term, and is among so many commonest terms'.
_SHORTEST_SLIP, _RARER, _COMMON_TERMS = 3, 4, 60
_SHORTEST_TERM = 4
_MERGED: tuple[Merge, ...] = ("case", "spaces")
# In ΔE. A slip's term was also given to a color that is this near to the slip's.
_SAME_REGION = 15
_LEAST_SHARE_OF_SPEAKERS = 0.2
# In CIE94, which discounts chroma much as names do.
_REACH, _AS_NEAR = 15, 2
_MOST_UNCOVERED = 0.1
# The degrees of the CIELAB wheel to which naming of other colors is carried.
HUES = np.arange(0, DEGREES, 5)


def answers_of(trials: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """Gives the trials that have a `term`, without the punctuation around it, and each one's `speaker`."""
    rows = [{**trial, "term": term} for trial in trials if (term := bare(trial["term"]))]
    return pd.DataFrame(rows).rename(columns={"subject": "speaker"})


def bare(term: str) -> str:
    """Gives a term without the punctuation around it."""
    return term.strip("".join({each for each in term if unicodedata.category(each)[0] in "PZC"}))


def spelling_settings(named: pd.DataFrame, picks: pd.DataFrame, design: ExperimentDesign) -> dict[str, Any]:
    """Gives the settings of an import that make one term of each word's spellings.

    Terms that were chosen from a list have no slips, however alike they are.
    """
    # A best example's term is spelled by the researcher, and says nothing of how its speaker spells.
    answers = pd.concat([named, picks.assign(speaker="")], ignore_index=True)
    return {"merge": list(_MERGED), "spellings": typing_errors(answers) if design.naming == "typed" else {}}


def typing_errors(answers: pd.DataFrame) -> dict[str, str]:
    """Finds the `term`s, given by a `speaker` to colors `L`, `a`, `b`, that spell a commoner one.

    Both were given to the same colors. They differ in accents alone, or else by one keystroke, and then the
    spelling is either much rarer (a slip) or mostly from people who never write the other (a habit).

    >>> terms = ["green"] * 4 + ["Grene", "greed"]
    >>> typing_errors(pd.DataFrame({"speaker": 1, "term": terms, "L": 70, "a": [-30] * 5 + [30], "b": 20}))
    {'Grene': 'green'}
    """
    spelled = {term: spelling_key(term, _MERGED) for term in answers["term"].unique()}
    keys = answers["term"].map(spelled)
    counts, rows = Counter(keys), answers.groupby(keys).indices
    lab, terms = answers[list("Lab")].to_numpy(float), answers["term"].to_numpy()
    speakers, _ = pd.factorize(answers["speaker"])
    ranked = [key for key, _ in counts.most_common()]
    plain = {key: spelling_key(key, ["accents"]) for key in ranked}

    @cache
    def colors(key: str) -> Floats:
        return np.unique(lab[rows[key]], axis=0)

    def same_region(own: str, key: str) -> bool:
        apart = np.linalg.norm(colors(own)[:, None] - colors(key), axis=2)
        return bool(np.median(apart.min(axis=1)) <= _SAME_REGION)

    def misspells(own: str, key: str) -> bool:
        if len(own) < _SHORTEST_SLIP or len(key) < _SHORTEST_TERM or not _one_keystroke(own, key):
            return False
        # One ideograph or syllable makes another word: kimidori (yellow-green) is not midori (green).
        if any(unicodedata.east_asian_width(each) == "W" for each in own):
            return False
        is_rare = counts[key] >= _RARER * counts[own]
        return is_rare or bool(np.isin(speakers[rows[own]], speakers[rows[key]]).mean() < 0.5)

    meant: dict[str, str] = {}
    for rank, own in enumerate(ranked):
        commoner = ranked[: min(rank, _COMMON_TERMS)]
        alike = [key for key in commoner if plain[key] == plain[own]] or [
            key for key in commoner if misspells(own, key)
        ]
        if len(found := {meant.get(key, key) for key in alike if same_region(own, key)}) == 1:
            meant[own] = found.pop()
    usual = {key: Counter(terms[rows[key]]).most_common(1)[0][0] for key in set(meant.values())}
    return {terms[rows[own][0]]: usual[key] for own, key in meant.items()}


def _one_keystroke(first: str, second: str) -> bool:
    """Says whether one letter was added, dropped or changed, or two neighbors were exchanged."""
    if abs(len(first) - len(second)) > 1:
        return False
    same = next((at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), None)
    if same is None:
        return first != second
    a, b = first[same:], second[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a == b[1::-1] + b[2:]


def main_terms(answers: pd.DataFrame) -> list[str]:
    """Lists the terms that a fifth of the speakers use, and that are the commonest of those for some color.

    `answers` has the `count` of each `speaker`'s `term` for each `stimulus`. Among few speakers, one person's
    own word would otherwise be a category wherever it ties.
    """
    speakers = answers["speaker"].nunique()
    least = max(_LEAST_SHARE_OF_SPEAKERS * speakers, min(speakers - 1, 2))
    users = answers.groupby("term", observed=True)["speaker"].transform("nunique")
    counts = answers[users >= least].pivot_table("count", "stimulus", "term", "sum", 0, observed=True)
    commonest = counts.eq(counts.max(axis=1), axis=0).sum().sort_values(ascending=False, kind="stable")
    return [str(term) for term in commonest[commonest > 0].index[:MOST_CATEGORIES]]


def on_wheel(answers: pd.DataFrame, design: ExperimentDesign, stimuli: ExperimentStimuli) -> pd.DataFrame:
    """Gives each `speaker`'s `term` for each `stimulus` of the wheel, from naming of that or other colors."""
    if design.names_wheel:
        return answers[["speaker", "target", "term"]].set_axis(["speaker", "stimulus", "term"], axis=1)
    wheel, named = stimuli.wheel, answers.drop_duplicates("stimulus")
    steps = HUES.tolist() if isinstance(wheel, LabWheel) else map(wheel.step_of, range(design.hue_count))
    whites, hues = zip(*(color_at(wheel, step) for step in steps), strict=True)
    near = nearest_named(Palette([hue.lab for hue in hues], white=whites[0]), Palette(named))
    shown = {
        "stimulus": [hues[at].label for at in near["hue"]],
        "named": named["stimulus"].array[near["color"]],
    }
    both = pd.DataFrame(shown).merge(answers.rename(columns={"stimulus": "named"}), on="named")
    return both[["speaker", "stimulus", "term"]]


def nearest_named(wheel: Palette, named: Palette) -> pd.DataFrame:
    """Pairs each `hue` of a wheel with the named `color` or colors that stand for it, both as places.

    Naming of other colors is refused unless it comes near nearly all of the wheel.
    """
    hues, colors = wheel.lab, named.under(wheel.white).lab
    apart = colour_science().delta_E(hues[:, None], colors, method="CIE 1994")
    chromas = [np.hypot(each[:, 1], each[:, 2]) for each in (hues, colors)]
    apart[chromas[1] < chromas[0][:, None] / 2] = np.inf  # a gray is near every hue, and names none
    nearest = apart.min(axis=1, keepdims=True)
    if (uncovered := np.mean(nearest > _REACH)) > _MOST_UNCOVERED:
        raise InputError(
            f"{uncovered:.0%} of the wheel's hues have no named color within {_REACH} ΔE (CIE94), so the "
            "naming does not say what they are called."
        )
    hue, color = np.nonzero(apart <= np.minimum(nearest + _AS_NEAR, _REACH))
    return pd.DataFrame({"hue": hue, "color": color})
