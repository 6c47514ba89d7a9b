"""Asks the questions of fitted comparisons."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from chromalex.memory.axis import FitAxis
from chromalex.memory.finding_records import Finding, Findings, Question
from chromalex.memory.findings.categories import categories
from chromalex.memory.findings.evidence import Evidence
from chromalex.memory.findings.growth import growth
from chromalex.memory.findings.hue_bias import hue_bias
from chromalex.memory.findings.language import language
from chromalex.memory.fitter.comparison import Comparison
from chromalex.work import Work

_QUESTIONS: tuple[Question, ...] = ("hue-bias", "categories", "growth", "language")
_Weighed = Sequence[tuple[Comparison[Any], Evidence | str]]

_NESTED = "The levels of this factor differ in another factor too, so its own effect cannot be told."
_TOO_FEW = "There are too few trials, or too few different targets, to show a bias beyond the drift."


def models_behind_findings(has_categories: bool) -> tuple[str, ...]:
    """Names the models that a comparison needs for its findings, whichever others it shows."""
    return ("drift", "smooth", *["named"] * has_categories)


def find(
    comparisons: Sequence[Comparison[Any]],
    confidence: float,
    axis: FitAxis,
    order: Sequence[str] | None,
    work: Work,
    weigh: Callable[[Comparison[Any], float, FitAxis], Evidence | str | None] = Evidence.of,
) -> Findings:
    """Gives each condition's findings, and those on growth and on language where they can be asked.

    `weigh` gives a condition's evidence. Where there is none, it may give the reason.
    """
    parts, weighed = [], []
    for comparison in comparisons:
        work.stop_if_cancelled()
        weighed.append(evidence := weigh(comparison, confidence, axis) or _TOO_FEW)
        questions = _QUESTIONS[: 1 + bool(comparison.named.names)]
        if isinstance(evidence, str):
            parts += [_unclear(question, evidence, **comparison.names) for question in questions]
        else:
            parts.append(bias := hue_bias(evidence))
            parts += [categories(evidence, bias.findings[0])] if questions[1:] else []
    asked = list(zip(comparisons, weighed, strict=True))
    parts += [*_growths(asked, order), *_languages(asked)]
    found = Findings(
        **{name: [row for part in parts for row in getattr(part, name)] for name in Findings.model_fields}
    )
    found.findings.sort(key=lambda finding: _QUESTIONS.index(finding.question))
    return found


def _growths(asked: _Weighed, order: Sequence[str] | None) -> Iterator[Findings]:
    """Asks about each factor in each group, over the levels of the others that all of its own levels have."""
    for group in dict.fromkeys(comparison.group for comparison, _ in asked):
        own = [(each.levels or {"": each.condition}, found) for each, found in asked if each.group == group]
        for factor in own[0][0]:
            cells: dict[str, dict[tuple[str, ...], Evidence | str]] = {}
            for levels, found in own:
                others = tuple(level for name, level in levels.items() if name != factor)
                cells.setdefault(levels[factor], {})[others] = found
            if order and {*order} & {*cells}:
                cells = {level: cells[level] for level in order if level in cells}
            known = {
                level: {k: v for k, v in each.items() if isinstance(v, Evidence)}
                for level, each in cells.items()
            }
            known = {level: each for level, each in known.items() if each}
            shared = set.intersection(*map(set, known.values())) if known else set()
            named = factor if len(own[0][0]) > 1 else None
            if len(known) > 1 and shared:
                yield growth(
                    {level: [each[key] for key in sorted(shared)] for level, each in known.items()},
                    order,
                    named,
                )
            elif len(cells) > 1:
                reasons = (
                    found for each in cells.values() for found in each.values() if isinstance(found, str)
                )
                yield _unclear("growth", next(reasons, _NESTED), group, named or "all")


def _languages(asked: _Weighed) -> Iterator[Findings]:
    """Asks about each condition that two groups share, if each has categories of its own."""
    if len({comparison.group for comparison, _ in asked}) != 2:
        return
    for condition in dict.fromkeys(comparison.condition for comparison, _ in asked):
        pair = [found for each, found in asked if each.condition == condition and each.rival_categories]
        if reason := next((found for found in pair if isinstance(found, str)), None):
            yield _unclear("language", reason, None, condition)
        elif len(known := [found for found in pair if isinstance(found, Evidence)]) == 2:
            yield language(*known)


def _unclear(question: Question, reason: str, group: str | None, condition: str) -> Findings:
    unclear = Finding(question=question, group=group, condition=condition, answer="unclear", text=reason)
    return Findings(findings=[unclear])
