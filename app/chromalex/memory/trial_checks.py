"""Notes on reconstruction trials that would mislead a fit."""

import numpy as np
import pandas as pd

from chromalex.memory.condition import Ruler
from chromalex.memory.responses import ResponseRange
from chromalex.memory.statistics import bins

_TARGET_RUNS = 60
# In SDs of the bulk of the errors. Normal errors never get this far.
_WILD = 8


def trial_notes(
    trials: pd.DataFrame, ruler: Ruler, ends: ResponseRange, lapses: bool, has_targets: bool
) -> list[str]:
    """`trials` has a `condition`, and a `target` and an `error` on the axis."""
    if not ruler.geometry.circular:
        clipped = _censored_responses(trials, ruler, ends) or _clipped_responses(trials)
        return _wild_responses(trials, ruler, lapses) + (clipped if has_targets else [])
    if np.cos(trials["error"]).mean() >= 0.1:
        return []
    return [
        "The responses are hardly related to the targets. Check each angle column's period, and that "
        "target and response are measured from the same zero."
    ]


def _wild_responses(trials: pd.DataFrame, ruler: Ruler, lapses: bool) -> list[str]:
    error, condition = trials["error"], trials["condition"]
    apart = (error - error.groupby(condition, observed=True).transform("median")).abs()
    spread = apart.groupby(condition, observed=True).transform("quantile", 0.68)
    response = trials["target"] + error
    if lapses:  # a stray response among the targets is a guess like any other
        apart = apart.clip(upper=(response - response.clip(ruler.origin, ruler.origin + ruler.length)).abs())
    wild = (apart > _WILD * spread) & (spread > 0)
    if not wild.any():
        return []
    farthest = response.iloc[np.argmax(error.abs() * wild)]
    return [
        f"{wild.sum():,} of {len(wild):,} responses are over {_WILD} SDs from the rest (one is "
        f"{farthest:.6g}), and {'count as guesses' if lapses else 'inflate the memory SD'}. "
        "If they are codes for no answer, filter them on import."
    ]


def _censored_responses(trials: pd.DataFrame, ruler: Ruler, ends: ResponseRange) -> list[str]:
    response = (trials["target"] + trials["error"]).to_numpy()
    piles = {"lowest": ruler.place(response) < ends.floor, "highest": ruler.place(response) > ends.ceiling}
    return [
        f"{pile.sum():,} of {len(pile):,} responses equal the {end} one given ({response[pile][0]:.4g}). "
        "They are fitted as censored: at that end or beyond it."
        for end, pile in piles.items()
        if pile.any()
    ]


def _clipped_responses(trials: pd.DataFrame) -> list[str]:
    notes, response = [], (trials["target"] + trials["error"]).to_numpy()
    cell = pd.factorize(trials["condition"])[0] * _TARGET_RUNS + bins(
        trials["target"].to_numpy(), _TARGET_RUNS
    )
    for end, limit in (("lowest", response.min()), ("highest", response.max())):
        piled = np.bincount(cell, np.abs(response - limit) <= 1e-9 * np.ptp(response))
        worst = piled.argmax()
        if piled[worst] >= max(5, 0.25 * (cell == worst).sum()):
            notes.append(
                f"At one target, {piled[worst]:.0f} of {(cell == worst).sum()} responses equal the {end} "
                f"that anyone gave ({limit:.4g}). If responses were clipped there, the bias is forced "
                "inward; a target range can leave those trials out."
            )
    return notes
