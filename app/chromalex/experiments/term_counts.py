"""Counts how often each term was paired with each color, in naming and as a best example."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from chromalex.errors import InputError
from chromalex.experiments.naming_block import bare, spelling_settings
from chromalex.experiments.naming_colors import NamingColor, build_naming_colors
from chromalex.experiments.settings import ExperimentDesign
from chromalex.experiments.wheels import build_wheel
from chromalex.io.spellings import spelling_key
from chromalex.schema import Record


class TermCount(Record):
    term: str
    """In lower case, with its spellings merged as in the datasets."""
    color: str | int
    """For a best example on the wheel, the nearest of the colors that were named."""
    hex: str
    position: float | None
    """On the wheel, if that was named."""
    trials: int
    share: float
    """Of the color's names, or of the term's best examples."""


def term_counts(
    trials: pd.DataFrame, colors: Sequence[NamingColor] | None, design: ExperimentDesign
) -> tuple[list[TermCount], list[TermCount]]:
    """Counts the names and the best examples. Rows without a `term` have it as their `condition`."""
    wheel = build_wheel(design)
    if colors is None and design.naming_palette == "dataset":
        known = _recorded_colors(trials)
    else:
        if colors is None:
            colors = naming.colors if (naming := build_naming_colors(design, wheel, None)) else []
        known = {
            index: (
                color.label,
                color.hex,
                None if color.step is None else wheel.positions[color.step],
                color.lab,
            )
            for index, color in enumerate(colors)
        }
    if not trials["stimulus"].isin(known).all():
        raise InputError(
            "design: it does not name these trials' colors. Give the one that they were run with."
        )
    trials = _with_merged_terms(trials, {stimulus: color[3] for stimulus, color in known.items()}, design)

    def count(task: str, within: str) -> list[TermCount]:
        counts = trials[trials["task"] == task].groupby(["term", "stimulus"])["trials"].sum()
        shares = counts / counts.groupby(level=within).transform("sum")
        return [
            TermCount(
                term=term,
                **dict(zip(("color", "hex", "position"), known[int(stimulus)][:3], strict=True)),
                trials=number,
                share=share,
            )
            for (term, stimulus), number, share in zip(counts.index, counts, shares, strict=True)
        ]

    return count("naming", "stimulus"), count("focus", "term")


def _with_merged_terms(trials: pd.DataFrame, labs: dict[int, Any], design: ExperimentDesign) -> pd.DataFrame:
    written = trials["term" if "term" in trials else "condition"].astype(str)
    trials = trials.assign(term=written.map(bare)).reset_index(drop=True)
    trials = trials[trials["term"] != ""]
    answers = trials.loc[trials.index.repeat(trials["trials"]), ["task", "term", "subject", "stimulus"]]
    answers[list("Lab")] = np.reshape([labs[int(each)] for each in answers["stimulus"]], (-1, 3))
    answers = answers.rename(columns={"subject": "speaker"})
    named, picks = (answers[answers["task"] == task] for task in ("naming", "focus"))
    settings = spelling_settings(named, picks, design)
    key = cache(partial(spelling_key, merge=settings["merge"]))
    meant = {key(slip): key(term) for slip, term in settings["spellings"].items()}
    # The commonest spelling that is no slip names the rest.
    usual = {key(term): term.lower() for term in answers["term"].value_counts().index[::-1]}
    return trials.assign(term=[usual[meant.get(key(term), key(term))] for term in trials["term"]])


def _recorded_colors(trials: pd.DataFrame) -> dict[int, tuple[Any, str, float | None, Any]]:
    """A design does not hold a dataset's colors, but an export names each beside its stimulus."""
    return {
        int(stimulus): (label, code, None, lab)
        for role in ("target", "response")
        for stimulus, label, code, *lab in trials.reindex(columns=["stimulus", role, f"{role}_hex", *"Lab"])
        .dropna()
        .to_numpy()
    }
