"""Does bias depend on hue, beyond drift and central tendency? Where are the attractors?"""

from itertools import pairwise

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.munsell import format_hue, parse_hue
from chromalex.memory.axis import MUNSELL_STEPS, FitAxis
from chromalex.memory.finding_records import Answer, Attractor, Finding, Findings, SmoothBias
from chromalex.memory.findings.estimate import Interval
from chromalex.memory.findings.evidence import Evidence
from chromalex.memory.findings.wording import amount, scope, series, with_interval
from chromalex.memory.geometry import TURN


def hue_bias(evidence: Evidence) -> Findings:
    """The answer is yes if the subjects' curves agree, so that the interval of their RMS excludes zero."""
    trials, names = evidence.trials, evidence.comparison.names
    size = evidence.beyond_drift.size(evidence.confidence)
    shown, baseline = size.times(trials.ruler.length), "drift" if trials.circular else "a straight line"
    answer: Answer = "yes" if size.lower > 0 else "no" if size.upper < evidence.small else "unclear"
    pull = _pull(evidence)
    pulled = pull.lower > 0 and pull.effect > evidence.small
    attractors = _attractors(evidence) if answer == "yes" or pulled else []
    text = {
        "yes": f"Bias depends on hue: beyond {baseline} it is",
        "no": f"Beyond {baseline}, bias hardly depends on hue, if at all: it is",
        "unclear": f"The trials do not show whether bias depends on hue: beyond {baseline} it is",
    }[answer] + f" {with_interval(evidence, shown)}"
    if pulled:
        what = "a pull toward one hue" if trials.fills_the_circle else "a slope across the targets"
        rms = amount(evidence, trials.ruler.length * pull.effect)
        text += f". The {'drift' if trials.circular else 'line'} adds {what}, of {rms} RMS"
    if attractors:
        each_with_unit = evidence.axis.unit == "degrees"
        places = [
            each.hue or amount(evidence, each.position, each_with_unit or each is attractors[-1], 1)
            for each in attractors
        ]
        text += f". Responses are drawn to {series(places)}"
    finding = Finding(
        question="hue-bias",
        **names,
        answer=answer,
        text=f"{text}. {scope(trials.design)}",
        **shown._asdict(),
        held_out=trials.design.resampled,
    )
    drift = trials.ruler.length * evidence.bias_at(evidence.targets, beyond=False).value
    curve = SmoothBias(**names, **evidence.band(evidence.bias_at(evidence.targets)), drift=drift.tolist())
    return Findings(findings=[finding], smooth_bias=[curve], attractors=attractors)


def _pull(evidence: Evidence) -> Interval:
    """Gives the RMS of the drift about its mean."""
    targets = evidence.trials.typical_targets[::6]
    about_the_mean = (np.eye(len(targets)) - 1 / len(targets)) / np.sqrt(len(targets))
    return evidence.bias_at(targets, beyond=False).mapped(about_the_mean).size(evidence.confidence)


def _attractors(evidence: Evidence) -> list[Attractor]:
    """Finds each place where the bias goes from reliably positive to reliably negative."""
    ruler, targets = evidence.trials.ruler, evidence.targets
    starts_before = len(targets) - 1
    if evidence.trials.fills_the_circle:  # a second lap, for an attractor near zero
        targets = np.append(targets[:-1], targets + TURN)
    bias = evidence.bias_at(targets)
    reach = bias.reach(evidence.confidence)
    sign, found = np.sign(bias.value) * (np.abs(bias.value) > reach), []
    for before, after in pairwise(np.flatnonzero(sign)):
        if sign[before] > 0 > sign[after] and before < starts_before:
            part = slice(before, after + 1)
            lower, middle, upper = (
                _crossings(targets[part], (bias.value + side * reach)[part]) for side in (-1, 0, 1)
            )
            at = middle[len(middle) // 2]
            position = float(ruler.position(at))
            low, high = position + ruler.length * (np.array([lower[0], upper[-1]]) - at)
            place = {"position": position, "hue": _hue(evidence.axis, position), "lower": low, "upper": high}
            found.append(Attractor(**evidence.comparison.names, **place))
    return sorted(found, key=lambda each: each.position)


def _hue(axis: FitAxis, position: float) -> str | None:
    """Gives the Munsell hue, to half a step."""
    if axis.spectrum:
        hues = axis.spectrum.hues
        numbers = np.unwrap([parse_hue(each.hue) for each in hues], period=100)
        position = np.interp(position, [each.position for each in hues], numbers)
    return format_hue(round(2 * position) / 2) if axis.spectrum or axis.unit == MUNSELL_STEPS else None


def _crossings(targets: Floats, curve: Floats) -> Floats:
    at = np.flatnonzero((curve[:-1] > 0) & (curve[1:] <= 0))
    return targets[at] + np.diff(targets)[at] * curve[at] / (curve[at] - curve[at + 1])
