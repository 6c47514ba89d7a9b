"""Asks the three questions of fitted comparisons."""

from collections.abc import Callable, Sequence
from typing import Any

from chromalex.memory.finding_records import Finding, Findings, Question
from chromalex.memory.findings.categories import categories
from chromalex.memory.findings.evidence import Evidence
from chromalex.memory.findings.growth import growth
from chromalex.memory.findings.hue_bias import hue_bias
from chromalex.memory.fitter.comparison import Comparison
from chromalex.work import Work

_QUESTIONS: tuple[Question, ...] = ("hue-bias", "categories", "growth")
_TOO_FEW = "There are too few trials, or too few different targets, to show a bias beyond the drift."


def models_behind_findings(has_categories: bool) -> tuple[str, ...]:
    """Names the models that a comparison needs for its findings, whichever others it shows."""
    return ("drift", "smooth", *["named"] * has_categories)


def find(
    comparisons: Sequence[Comparison[Any]],
    confidence: float,
    unit: str,
    order: Sequence[str] | None,
    work: Work,
    weigh: Callable[[Comparison[Any], float, str], Evidence | str | None] = Evidence.of,
) -> Findings:
    """Gives each condition's findings, and each group's on growth if it has several conditions.

    `weigh` gives a condition's evidence. Where there is none, it may give the reason.
    """
    parts, groups = [], dict[str | None, list[Evidence | str]]()
    for comparison in comparisons:
        work.stop_if_cancelled()
        evidence, named = weigh(comparison, confidence, unit) or _TOO_FEW, bool(comparison.named.names)
        if not order or comparison.condition in order:
            groups.setdefault(comparison.group, []).append(evidence)
        if isinstance(evidence, str):
            parts += [
                _unclear(question, evidence, **comparison.names) for question in _QUESTIONS[: 1 + named]
            ]
        else:
            parts.append(bias := hue_bias(evidence))
            parts += [categories(evidence, bias.findings[0])] if named else []
    for group, conditions in groups.items():
        if len(known := [each for each in conditions if isinstance(each, Evidence)]) > 1:
            parts.append(growth(known, order))
        elif len(conditions) > 1:
            reason = next(each for each in conditions if isinstance(each, str))
            parts.append(_unclear("growth", reason, group, "all"))
    found = Findings(
        **{name: [row for part in parts for row in getattr(part, name)] for name in Findings.model_fields}
    )
    found.findings.sort(key=lambda finding: _QUESTIONS.index(finding.question))
    return found


def _unclear(question: Question, reason: str, group: str | None, condition: str) -> Findings:
    unclear = Finding(question=question, group=group, condition=condition, answer="unclear", text=reason)
    return Findings(findings=[unclear])
