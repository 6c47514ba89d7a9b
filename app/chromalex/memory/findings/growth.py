"""Does the bias grow with delay or load?

The conditions share one curve beyond the drift, and each has its own gain. Sizes come from the products of
different subjects' curves, so a condition does not seem more biased for being noisier.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.factors import BARE_NUMBER, by_number
from chromalex.memory.finding_records import Answer, BiasSize, Finding, Findings
from chromalex.memory.findings.estimate import Estimate, Interval
from chromalex.memory.findings.evidence import Evidence, joined_deviations
from chromalex.memory.findings.wording import amount, scope_of_several, series, with_interval
from chromalex.memory.statistics import critical_t
from chromalex.memory.waves import drift_terms, terms

# Conditions are compared over the targets that each has one within this share of the span of.
_NEAR, _LEAST_SHARED = 0.06, 0.5
_MOST_SIZES_TOLD = 4

Levels = Mapping[str, Sequence[Evidence]]


def growth(levels: Levels, order: Sequence[str] | None, factor: str | None) -> Findings:
    """The answer is yes if the interval of the gain's trend across the levels lies above zero.

    Each level is the mean of its conditions. `factor` names the levels' factor, if the fit has several.
    """
    names, reason = _in_order(levels, order)
    conditions = [each for name in names for each in levels[name]]
    first, of = conditions[0], f"{factor} " if factor else ""
    held_out, basis = scope_of_several(conditions, [each.comparison.condition for each in conditions])
    where = {"group": first.comparison.group, "condition": of + " < ".join(names)}
    if first.comparison.factor and BARE_NUMBER.fullmatch(names[0]):
        of = f"{first.comparison.factor} "
    asked = {"question": "growth", **where, "held_out": held_out, "span": f"{of}{names[0]} → {names[-1]}"}
    if (curves := _common_curves(conditions)) is None:
        text = "The conditions have too few targets in common for their biases to be compared."
        return Findings(findings=[Finding(**asked, answer="unclear", text=text)])

    confidence, length = first.confidence, first.trials.ruler.length
    values, deviations = _by_level([levels[name] for name in names], curves)
    t = float(critical_t(min(len(each.deviations) for each in curves) - 1, 1 - confidence))
    mean, mean_deviations = values.mean(axis=0), deviations.mean(axis=0)
    shared = Estimate(mean, mean_deviations).size(confidence)

    def along_shared(weights: Floats) -> Interval:
        """Gives the product of a weighted sum of the curves with the shared one, over that one's size."""
        own, own_deviations = weights @ values, np.tensordot(weights, deviations, 1)
        product = own @ mean - (own_deviations * mean_deviations).sum()
        influence = own_deviations @ mean + mean_deviations @ own
        return Interval(*(product + np.array([0, -t, t]) * np.linalg.norm(influence)) / shared.effect)

    if shared.lower > 0:
        # With even steps between the levels, this is the trend's change from the first to the last.
        steps = np.linspace(-0.5, 0.5, len(names))
        change, sizes = along_shared(steps / (steps @ steps)), list(map(along_shared, np.eye(len(names))))
        sizes = [Interval(*np.maximum(size, 0)) for size in sizes]
    else:  # with no curve to share, each level's own interval still bounds the change
        own = zip(values, deviations, strict=True)
        sizes = [
            Estimate(value, each[each.any(axis=1)] if each.any() else each).size(confidence)
            for value, each in own
        ]
        change = Interval(*np.subtract(sizes[-1], [sizes[0].effect, sizes[0].upper, sizes[0].lower]))
    answer: Answer = "yes" if change.lower > 0 else "no" if change.upper < first.small else "unclear"

    lead = {
        "yes": "The bias beyond drift grows",
        "no": "The bias beyond drift shrinks"
        if change.upper < 0
        else "The bias beyond drift hardly grows, if at all,",
        "unclear": "The trials do not show whether the bias beyond drift grows",
    }[answer]
    if reason is None and max(-change.lower, change.upper) >= first.small:
        answer, lead = (
            "unclear",
            "Give `order`, since nothing says which condition is the more demanding. The bias goes",
        )
    if not set(levels[names[0]][0].comparison.subjects) & set(levels[names[-1]][0].comparison.subjects):
        basis = f"The conditions have different subjects. {basis}"
    told = [
        f"{amount(first, length * size.effect)} in “{name}”" for name, size in zip(names, sizes, strict=True)
    ]
    told = told if len(told) <= _MOST_SIZES_TOLD else [told[0], told[-1]]
    text = (
        f"{lead} from {of}“{names[0]}” to “{names[-1]}”{reason or ''}: the change is "
        f"{with_interval(first, change.times(length))}. "
        f"{'Along the curve that they share, it' if shared.lower > 0 else 'It'} is {series(told)}. {basis}"
    )
    return Findings(
        findings=[Finding(**asked, answer=answer, text=text, **change.times(length)._asdict())],
        growth=[
            BiasSize(
                group=first.comparison.group, condition=name, factor=factor, **size.times(length)._asdict()
            )
            for name, size in zip(names, sizes, strict=True)
        ],
    )


def _in_order(levels: Levels, order: Sequence[str] | None) -> tuple[list[str], str | None]:
    """Sorts the levels from the least demanding to the most, and says why unless that is plain.

    The reason is None if they could not be sorted.
    """
    names = list(levels)
    if plain := [name for name in order or () if name in levels] or by_number(names):
        return plain, ""
    noise, deviations = _by_level(
        list(levels.values()), [each.noise for own in levels.values() for each in own]
    )
    least, *_, most = by_noise = np.argsort(noise[:, 0])
    if noise[most, 0] - noise[least, 0] > 2 * np.linalg.norm(deviations[most] - deviations[least]):
        return [names[at] for at in by_noise], ", where memory is noisier"
    return names, None


def _by_level(levels: Sequence[Sequence[Evidence]], estimates: Sequence[Estimate]) -> tuple[Floats, Floats]:
    """Averages the estimates of each level's conditions, which come end to end, and their deviations."""
    counts = np.array([len(own) for own in levels])
    shares = np.eye(len(counts)).repeat(counts, axis=1) / counts[:, None]
    deviations = joined_deviations([each for own in levels for each in own], estimates)
    return shares @ [each.value for each in estimates], np.tensordot(shares, deviations, 1)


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
