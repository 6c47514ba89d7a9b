"""Does the bias grow with delay or load?

The conditions share one curve beyond the drift, and each has its own gain. Sizes come from the products of
different subjects' curves, so a condition does not seem more biased for being noisier.
"""

import re
from collections.abc import Sequence

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.finding_records import Answer, BiasSize, Finding, Findings
from chromalex.memory.findings.estimate import Estimate, Interval
from chromalex.memory.findings.evidence import Evidence
from chromalex.memory.findings.wording import amount, scope, series, with_interval
from chromalex.memory.statistics import critical_t
from chromalex.memory.waves import drift_terms, terms

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
# Conditions are compared over the targets that each has one within this share of the span of.
_NEAR, _LEAST_SHARED = 0.06, 0.5


def growth(conditions: Sequence[Evidence], order: Sequence[str] | None) -> Findings:
    """The answer is yes if the interval of the gain's trend across the conditions lies above zero."""
    conditions, reason = _in_order(conditions, order)
    first, names = conditions[0], [each.comparison.condition for each in conditions]
    few = [each for each in conditions if each.trials.design.resampled == "trials"]
    fewest = (few or conditions)[0].trials.design
    asked = {
        "question": "growth",
        "group": first.comparison.group,
        "condition": " < ".join(names),
        "held_out": fewest.resampled,
    }
    if (curves := _common_curves(conditions)) is None:
        text = "The conditions have too few targets in common for their biases to be compared."
        return Findings(findings=[Finding(**asked, answer="unclear", text=text)])

    confidence, length = first.confidence, first.trials.ruler.length
    values, deviations = np.array([each.value for each in curves]), _aligned(conditions, curves)
    t = float(critical_t(min(len(each.deviations) for each in curves) - 1, 1 - confidence))
    shared = Estimate(values.mean(axis=0), deviations.mean(axis=0)).size(confidence)
    sizes = [each.size(confidence) for each in curves]

    def along_shared(weights: Floats) -> Interval:
        """Gives the product of a weighted sum of the curves with the shared one, over that one's size."""
        own, own_deviations = weights @ values, np.tensordot(weights, deviations, 1)
        mean, mean_deviations = values.mean(axis=0), deviations.mean(axis=0)
        product = own @ mean - (own_deviations * mean_deviations).sum()
        influence = own_deviations @ mean + mean_deviations @ own
        return Interval(*(product + np.array([0, -t, t]) * np.linalg.norm(influence)) / shared.effect)

    # With even steps between the conditions, the trend's change from the first to the last.
    steps = np.linspace(-0.5, 0.5, len(curves))
    if shared.lower > 0:
        change = along_shared(steps / (steps @ steps))
        sizes = [along_shared(weights) for weights in np.eye(len(curves))]
    else:  # with no curve to share, each condition's own interval still bounds the change
        change = Interval(*np.subtract(sizes[-1], [sizes[0].effect, sizes[0].upper, sizes[0].lower]))
    answer: Answer = "yes" if change.lower > 0 else "no" if change.upper < first.small else "unclear"

    lead = {
        "yes": "The bias grows",
        "no": "The bias shrinks" if change.upper < 0 else "The bias hardly grows, if at all,",
        "unclear": "The trials do not show whether the bias grows",
    }[answer]
    each_size = series(
        [
            f"{amount(first, length * size.effect)} in “{name}”"
            for name, size in zip(names, sizes, strict=True)
        ]
    )
    along = "Along the curve that they share, it" if shared.lower > 0 else "It"
    basis = (
        scope(fewest, f" in “{few[0].comparison.condition}”") if few else "This rests on held-out subjects."
    )
    text = (
        f"{lead} from “{names[0]}” to “{names[-1]}”{reason}: the change is "
        f"{with_interval(first, change.times(length))}. {along} is {each_size}. {basis}"
    )
    return Findings(
        findings=[Finding(**asked, answer=answer, text=text, **change.times(length)._asdict())],
        growth=[
            BiasSize(**each.comparison.names, **size.times(length)._asdict())
            for each, size in zip(conditions, sizes, strict=True)
        ],
    )


def _in_order(conditions: Sequence[Evidence], order: Sequence[str] | None) -> tuple[list[Evidence], str]:
    """Sorts the conditions from the least demanding to the most, and says why unless that is plain."""
    by_name = {each.comparison.condition: each for each in conditions}
    if order:
        return [by_name[name] for name in order if name in by_name], ""
    numbers = [_NUMBER.findall(name) for name in by_name]
    if len({_NUMBER.sub("", name) for name in by_name}) == 1 and {len(each) for each in numbers} == {1}:
        return sorted(conditions, key=lambda each: _number(each.comparison.condition)), ""
    by_noise = sorted(conditions, key=lambda each: each.noise.value[0])
    ends = [Estimate(each.noise.value, each.noise.deviations) for each in (by_noise[0], by_noise[-1])]
    deviations = _aligned([by_noise[0], by_noise[-1]], ends)
    if ends[1].value - ends[0].value > 2 * np.linalg.norm(deviations[1] - deviations[0]):
        return by_noise, ", where memory is noisier"
    return list(conditions), ", which comes later in the data"


def _number(name: str) -> float:
    return float(_NUMBER.findall(name)[0].replace(",", "."))


def _common_curves(conditions: Sequence[Evidence]) -> list[Estimate] | None:
    """Gives each bias on the same orthonormal curves: the fewest that any has, over the shared targets."""
    trials, targets = (
        conditions[0].trials,
        np.concatenate([each.trials.typical_targets for each in conditions]),
    )
    targets, near = np.sort(targets)[:: len(conditions)], _NEAR * np.ptp(trials.span)
    gaps = [
        np.abs(trials.ruler.geometry.difference(targets[:, None], each.trials.typical_targets)).min(axis=1)
        for each in conditions
    ]
    if (kept := np.max(gaps, axis=0) <= near).mean() < _LEAST_SHARED:
        return None
    targets, count = targets[kept], drift_terms(trials.circular)
    coarsest = min((each.trials.bias_basis for each in conditions), key=len)
    drift = np.column_stack(terms(trials.circular, trials.span, targets)[:count])
    curves = np.linalg.qr(np.hstack([drift, coarsest.at(targets)]))[0][:, count:] / np.sqrt(len(targets))
    return [each.bias_at(targets).mapped(curves) for each in conditions]


def _aligned(conditions: Sequence[Evidence], estimates: Sequence[Estimate]) -> Floats:
    """Gives the deviations as conditions by folds by entries, so that a subject's own are paired."""
    designs = [each.trials.design for each in conditions]
    labels = [
        design.folds if design.resampled == "subjects" else -1 - np.arange(len(each.deviations)) - 1000 * at
        for at, (design, each) in enumerate(zip(designs, estimates, strict=True))
    ]
    folds = np.unique(np.concatenate(labels))
    aligned = np.zeros((len(labels), len(folds), estimates[0].deviations.shape[1]))
    for own, label, each in zip(aligned, labels, estimates, strict=True):
        own[np.searchsorted(folds, label)] = each.deviations
    return aligned
