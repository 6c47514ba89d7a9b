"""Refuses categories that belong to other stimuli than the trials'."""

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.munsell import format_hue
from chromalex.color.spaces import Spectrum
from chromalex.errors import InputError
from chromalex.memory.axis import Axis
from chromalex.memory.geometry import TURN, HueCategories

# Up to this share of the trials may lie beyond the categories' stimuli, with a note.
_MOST_UNCOVERED = 0.1
# Further apart than these, a hue goes by other names: a yellow is olive or brown, and a red is pink.
_VALUE_STEPS, _CHROMA_RATIO = 1.5, 2.0
_REACH_IN_SDS = 3
# In lengths of the trials' range. Only a mistake of units, by a factor of 20 or more, goes beyond these.
_NARROWEST_SET, _NARROWEST_ALONE, _WIDEST_SD = 0.08, 0.02, 5


def check_level(own: Spectrum, trials: Spectrum) -> list[str]:
    """Refuses categories of much lighter, darker or duller colors, and notes a smaller difference."""
    if own == trials:
        return []
    levels = (
        f"are for Munsell {own.value:g}/{own.chroma:g}, and the trials are at "
        f"{trials.value:g}/{trials.chroma:g}"
    )
    chromas = own.chroma, trials.chroma
    if abs(own.value - trials.value) > _VALUE_STEPS or max(chromas) > _CHROMA_RATIO * min(chromas):
        raise InputError(
            f"these {levels}, where the same hues go by other names. Use ratings or naming of the trials' "
            "own colors, or correct the `value` and `chroma` of the import."
        )
    return [f"The categories {levels}. They were matched by hue."]


def check_coverage(known: Floats, stimuli: Floats, axis: Axis, what: str) -> list[str]:
    """Refuses `known` stimuli, called `what`, unless they cover the trials'. Both are placed on the axis."""
    known, extent = np.unique(known), _extent(stimuli, axis)
    step = float(np.median(np.diff(known)))
    ranges = f"{what} run from {_ends(known, axis)}, and the trials from {_ends(stimuli, axis)}"
    if axis.space.kind == "line" and not axis.spectrum and 0 < extent < step * (1 - 1e-6):
        raise InputError(f"{ranges}, which is less than one step of theirs. Give both in the same units.")
    around = np.concatenate([known - TURN, known, known + TURN]) if axis.period else known
    after = np.searchsorted(around, stimuli).clip(1, len(around) - 1)
    distance = np.minimum(np.abs(stimuli - around[after - 1]), np.abs(stimuli - around[after]))
    # Between the ends of a line, a category's curve bridges a wider gap than it can be carried beyond them.
    inside = (stimuli > known[0]) & (stimuli < known[-1]) & (not axis.period)
    reach = np.maximum(1.01 * step, np.where(inside, 0.15, 0.05) * extent)
    uncovered = float(np.mean(distance > reach))
    if uncovered > _MOST_UNCOVERED:
        raise InputError(
            f"{ranges}, so {uncovered:.0%} of the trials' stimuli are not near any of them. Use categories "
            "that were measured on the trials' stimuli and in their units, or filter the trials."
        )
    note = f"{ranges[0].upper()}{ranges[1:]}. The categories were extended to the stimuli that they miss."
    return [note] if uncovered else []


def check_near(categories: HueCategories, stimuli: Floats, axis: Axis) -> None:
    """Refuses categories that are far from the trials, or of another order of size."""
    mean, reach, extent = categories.mean, _REACH_IN_SDS * categories.sd, _extent(stimuli, axis)
    if not extent:
        return
    apart = np.abs(categories.offsets(np.unique(stimuli))[..., 0]).min(axis=0)
    held = _extent(mean, axis) + 2 * reach.max()
    widest = TURN if axis.period else _WIDEST_SD * max(extent, 1 if axis.spectrum else 0)
    if (apart > np.maximum(reach, extent)).all():
        fault = "lie nowhere near the trials"
    elif held < extent * (_NARROWEST_SET if len(mean) > 1 else _NARROWEST_ALONE):
        fault = "together cover almost none of the trials"
    elif categories.sd.min() > widest:
        fault = "are all far wider than the trials' whole range"
    else:
        return
    raise InputError(
        f"the categories {fault}. Their prototypes run from {_ends(mean, axis, hues=False)}, with SDs up to "
        f"{categories.sd.max() * axis.unit:.3g}, and the trials from {_ends(stimuli, axis, hues=False)}. "
        f"Give them in {axis.unit_name}."
    )


def _run(placed: Floats, axis: Axis) -> tuple[float, float]:
    """The ends of the shortest stretch that holds them. On a circle, it may cross the zero."""
    if not axis.period:
        return placed.min(), placed.max()
    ordered = np.unique(placed)
    gaps = np.diff(ordered, prepend=ordered[-1] - TURN)
    first = gaps.round(6).argmax()
    return ordered[first], ordered[first - 1]


def _extent(placed: Floats, axis: Axis) -> float:
    first, last = _run(placed, axis)
    return (last - first) % TURN if axis.period else last - first


def _ends(placed: Floats, axis: Axis, hues: bool = True) -> str:
    ends = np.array(_run(placed, axis))
    if hues and axis.space.kind == "munsell":
        return " to ".join(format_hue(round(hue, 1)) for hue in axis.hues(ends).tolist())
    return " to ".join(f"{end:.4g}" for end in ends * axis.unit)
