"""How the findings put their numbers into sentences."""

from collections.abc import Sequence

import numpy as np

from chromalex.memory.condition import Condition
from chromalex.memory.design import Design, Unit
from chromalex.memory.findings.estimate import Interval
from chromalex.memory.findings.evidence import Evidence
from chromalex.memory.findings.patterns import PLACEMENTS, Placing

_SUFFIXES = {"degrees": "°", "the file's units": ""}


def amount(evidence: Evidence, value: float, unit: bool = True, coarser: int = 0) -> str:
    """Writes a length in the user's units, to about a hundredth of the memory SD."""
    noise = evidence.trials.ruler.length * np.exp(evidence.noise.value[0])
    decimals = int(np.clip(np.ceil(1.7 - np.log10(noise)) - coarser, 0, 12))
    number = f"{round(value, decimals) + 0:.{decimals}f}".replace("-", "−")
    return number + _SUFFIXES.get(name := evidence.axis.unit, f" {name}") * unit


def with_interval(evidence: Evidence, size: Interval) -> str:
    """Writes an RMS bias, such as "3.1° RMS (95% interval 2.4 to 3.8)"."""
    lower, upper = (amount(evidence, end, unit=False) for end in size[1:])
    return f"{amount(evidence, size.effect)} RMS ({100 * evidence.confidence:g}% interval {lower} to {upper})"


def scope_of_several(several: Sequence[Evidence], names: Sequence[str]) -> tuple[Unit, str]:
    """Says what a finding about several conditions or groups rests on."""
    for each, name in zip(several, names, strict=True):
        if each.trials.design.resampled == "trials":
            return "trials", scope(each.trials.design, f" in “{name}”")
    return "subjects", "This rests on held-out subjects."


def rank_clause(trials: Condition, placed: Placing, with_chance: bool) -> str:
    """Says how categories rank among their placements."""
    moves = "rotations" if trials.fills_the_circle else "shifts"
    often = f"{placed.chance:.0%}" if placed.chance >= 0.095 else f"{placed.chance:.1%}"
    text = f"rank {_ordinal(placed.rank)} among {PLACEMENTS} {moves} of themselves"
    return text + f", which an unrelated bias would give {often} of the time" * bool(with_chance)


def scope(design: Design, where: str = "") -> str:
    """Says what a finding rests on."""
    if design.resampled == "subjects":
        return f"This rests on {design.subjects} held-out subjects."
    who = "this subject" if design.subjects == 1 else f"these {design.subjects} subjects"
    return (
        f"Subjects are too few to hold out{where}, so this rests on held-out trials and describes only {who}."
    )


def series(items: Sequence[str]) -> str:
    """Joins words as a sentence does."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _ordinal(number: int) -> str:
    """Writes a rank, such as "2nd"."""
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
