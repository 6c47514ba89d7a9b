"""Is each group's bias better explained by its own language's categories than by the other's?

Both groups are measured against the same two patterns. A bias that they share, at whatever size, then favors
the same language in both, and only a real difference between them can favor each one's own.
"""

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.finding_records import Answer, BiasSize, Finding, Findings
from chromalex.memory.findings.estimate import Interval
from chromalex.memory.findings.evidence import Evidence
from chromalex.memory.findings.patterns import PLACEMENTS, Patterns, placing
from chromalex.memory.findings.wording import rank_clause, scope_of_several, series, with_interval

# Patterns that are nearer than this correlate above 0.98.
_LEAST_DIFFERENCE = 0.2


def language(first: Evidence, second: Evidence) -> Findings:
    """The answer is yes if each group's own categories have the advantage, and most so where they are."""
    both, length = (first, second), first.trials.ruler.length
    held_out, basis = scope_of_several(both, [str(each.comparison.group) for each in both])
    asked = {"question": "language", "condition": first.comparison.condition, "held_out": held_out}
    log_sd = float(first.noise.value[0] + second.noise.value[0]) / 2
    patterns, sizes, moved = [Patterns(each.trials, log_sd) for each in both], [], []
    for own, other, pattern in zip(both, both[::-1], patterns, strict=True):
        mine, theirs = (pattern.of(each.trials.categories) for each in (own, other))
        if mine is None or theirs is None or np.linalg.norm(mine - theirs) < _LEAST_DIFFERENCE:
            why = "One group's categories predict little beyond the drift"
            why = (
                why
                if mine is None or theirs is None
                else "The two groups' categories predict much the same bias"
            )
            text = f"{why} over these targets, so the trials cannot choose between them."
            return Findings(findings=[Finding(**asked, answer="unclear", text=text)])
        along = own.beyond_drift.mapped((mine - theirs)[:, None])
        doubt = sum(_variance(pattern, each, own.beyond_drift.value) for each in both)
        sizes.append(Interval(*(along.value + np.array([0, -1, 1]) * along.reach(own.confidence, doubt))))
        moved.append(pattern.moved(own.trials.categories) - pattern.moved(other.trials.categories))

    placed = placing(patterns, [each.beyond_drift.value for each in both], moved)
    # A claim about each group is as strong as the weaker one's.
    weaker, small = Interval(*np.min(sizes, axis=0)), min(each.small for each in both)
    answer: Answer = "unclear"
    if weaker.lower > 0:
        answer = "yes" if placed.chance <= 1 - first.confidence + 1e-9 else "unclear"
    elif weaker.upper < 0 or max(each.upper for each in sizes) < small:
        answer = "no"
    lead = {
        "yes": "Each group's bias is better explained by its own categories than by the other's",
        "no": "The groups' biases are not each better explained by their own categories",
        "unclear": "The trials do not show whether each group's bias follows its own categories",
    }[answer]
    if answer == "unclear" and weaker.lower > 0:
        lead = "Each group favors its own categories, but moved ones do too well to rule out chance"
    shown = [(each, size.times(length)) for each, size in zip(both, sizes, strict=True)]
    advantages = series(
        [f"{with_interval(first, size)} in “{each.comparison.group}”" for each, size in shown]
    )
    text = f"{lead}: the advantage of its own is {advantages}. "
    text += f"The categories {rank_clause(first.trials, placed, True)}. " * bool(weaker.lower > 0) + basis
    numbers = {**weaker.times(length)._asdict(), **placed._asdict(), "placements": PLACEMENTS}
    return Findings(
        findings=[Finding(**asked, answer=answer, text=text, **numbers)],
        language=[BiasSize(**each.comparison.names, **size._asdict()) for each, size in shown],
    )


def _variance(patterns: Patterns, group: Evidence, bias: Floats) -> float:
    """Gives the variance that the doubt about a group's categories adds to the bias that follows them."""
    effects = [each @ bias for each in map(patterns.of, group.comparison.redraws) if each is not None]
    return float(np.var(effects, ddof=1)) if effects[1:] else 0.0
