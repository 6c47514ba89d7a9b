"""Reads a data frame of scored trials, and averages it within each participant."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from chromalex.arrays import Floats
from chromalex.errors import InputError
from chromalex.io.files import flattened
from chromalex.io.rows import FLAGS


def scored_trials(
    frame: pd.DataFrame, name: str, labels: Sequence[str], scores: Sequence[str], skip_flagged: bool
) -> pd.DataFrame:
    """The rows that have every label and one of the `scores`, with that as `score` and a weight in `trials`.

    `name` is the argument that the frame was given as.
    """
    frame = flattened(frame)
    present = [column for column in scores if column in frame]
    missing = [column for column in labels if column not in frame] + [" or ".join(scores)] * (not present)
    if missing:
        raise InputError(
            f"{name}: there is no column {', '.join(missing)}. The columns are "
            f"{', '.join(map(str, frame.columns[:40]))}. Rename or add one."
        )
    score = np.fmax.reduce([_numbers(frame, name, column) for column in present])
    trials = _numbers(frame, name, "trials") if "trials" in frame else np.ones(len(frame))
    if "correct" in present and (np.abs(_numbers(frame, name, "correct") - 0.5) > 0.5).any():
        raise InputError(f"{name}: `correct` must be 1 or 0, or a share of `trials` between them.")
    if not (trials >= 0).all():
        raise InputError(f"{name}: `trials` must count the trials of each row.")
    keep = ~np.isnan(score) & (trials > 0) & frame[list(labels)].notna().to_numpy().all(axis=1)
    for flag in FLAGS:
        if skip_flagged and flag in frame:
            keep &= _numbers(frame, name, flag) != 1
    return frame.assign(score=score, trials=trials)[keep]


def subject_means(scored: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Each subject's mean `score` and number of `trials`, indexed by `by` and then by subject."""
    weighted = scored.assign(score=scored["score"] * scored["trials"])
    sums = weighted.groupby([*by, "subject"], observed=True)[["score", "trials"]].sum()
    return sums.assign(score=sums["score"] / sums["trials"])


def _numbers(frame: pd.DataFrame, name: str, column: str) -> Floats:
    try:
        return frame[column].to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError):
        raise InputError(f"{name}: the column `{column}` must hold numbers, or True and False.") from None
