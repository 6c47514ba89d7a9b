"""The frontier with the languages on it, soft naming systems, and the prior."""

import math
from collections.abc import Iterator
from typing import Any

from chromalex.color.chips import CHIP_COUNT
from chromalex.errors import InputError
from chromalex.figures import (
    MUTED,
    SERIES,
    Axis,
    Chart,
    Key,
    Mark,
    Ramp,
    band,
    dots,
    figure,
    labels,
    line,
    munsell_grid,
    plot,
    text,
)
from chromalex.naming.information.frontier_job import FrontierResult
from chromalex.naming.information.scores import EfficiencyResult, LanguageEfficiency
from chromalex.naming.information.system import Beta, OptimalSystemResult, SoftMap

_GROUPS: dict[tuple[str, ...], dict[str, Any]] = {
    ("wcs",): {"label": "WCS languages", "color": SERIES[1], "r": 3},
    ("marjieh", "berlin-kay"): {
        "label": "Other languages",
        "color": SERIES[3],
        "shape": "triangle",
        "r": 4.5,
    },
    ("upload", "partition"): {"label": "Your languages", "color": SERIES[4], "shape": "diamond", "r": 4.5},
    ("optimum",): {
        "label": "W-optimal partitions",
        "color": MUTED,
        "shape": "square",
        "r": 3,
        "hollow": True,
    },
}
_MOST_OUTLINED = 40
_MOST_IN_A_TIP = 4
# A word used less than this is in the legend only if it is some chip's likeliest.
_RARE = 0.01


def _language_dots(scores: list[LanguageEfficiency], **style: Any) -> Mark:
    tips = [
        f"{each.name}, {text.count(each.terms, 'term')}\n"
        f"ε {text.fixed(each.epsilon, 3)} · β {text.fixed(each.beta, 4)} · gNID {text.fixed(each.gnid)}"
        for each in scores
    ]
    return dots([each.complexity for each in scores], [each.accuracy for each in scores], tips=tips, **style)


def _groups(scores: list[LanguageEfficiency]) -> Iterator[Mark]:
    for sources, style in _GROUPS.items():
        members = [each for each in scores if each.source in sources]
        yield _language_dots(members, picks=[each.id for each in members], **style)


# A subclass's figures come first, and this is the one to open a traced frontier with too.
@figure(EfficiencyResult, FrontierResult)
def frontier(
    result: EfficiencyResult,
    *,
    optima: bool = True,
    whole: bool = False,
    language: LanguageEfficiency | str | None = None,
    optimal: tuple[Beta, float, float] | None = None,
) -> Chart:
    """The languages' accuracy against their complexity, under the frontier of the best trade-offs.

    `optima` keeps the W-optimal partitions, and `whole` shows the curve to its end. `language` labels one, by
    its id, name or score. `optimal` marks a system, by its β, complexity and accuracy.
    """
    if isinstance(asked := language, str):
        language = next((each for each in result.languages if asked in (each.id, each.name)), None)
        if language is None:
            raise InputError(f"language: {asked!r} is not among this result's languages.")
    own = [language] if isinstance(language, LanguageEfficiency) else []
    scores = [each for each in result.languages if optima or each.source != "optimum"]
    farthest = max(2.5, optimal[1] if optimal else 0, *(each.complexity for each in scores + own))
    right = min(math.inf if whole else farthest * 1.08, result.max_complexity)
    end = next((i + 1 for i, point in enumerate(result.frontier) if point.complexity > right), None)
    x, y = zip(*((point.complexity, point.accuracy) for point in result.frontier[:end]), strict=True)
    top, marked = max(y) * 1.05 or 1, None
    if optimal:
        beta, complexity, accuracy = optimal
        label = f"Optimal at β = {text.number(beta, 5)}"
        marked = dots([complexity], [accuracy], color=SERIES[2], shape="diamond", r=6, label=label)
    return plot(
        band(x, y, top, opacity=0.06, label="Beyond the frontier"),
        line(x, y, label="Frontier"),
        _groups(scores),
        marked,
        _language_dots(own, r=5),
        [labels([each.complexity], each.accuracy, each.name, dy=16) for each in own],
        x=Axis("Complexity, I(M;W) (bits)", (0, right or 1)),
        y=Axis("Accuracy, I(W;U) (bits)", (0, top)),
        height=lambda width: min(420, max(300, width * 0.55)),
    )


@figure(EfficiencyResult, when=lambda result: len(result.prior) == CHIP_COUNT)
def prior(result: EfficiencyResult) -> Chart:
    """How often each chip is assumed to be talked about."""
    ramp, tips = Ramp(0, max(result.prior), "Probability"), [f"p = {text.number(p)}" for p in result.prior]
    return munsell_grid(fills=[ramp(p) for p in result.prior], tips=tips).with_ramp(ramp)


def _soft_grid(system: SoftMap, *, named: bool) -> Chart:
    """Each chip in a blend of its words' colors, with outlines between likeliest words if those are few."""
    names = [word.name if named else f"word {word.name}" for word in system.words]
    shares: list[list[tuple[float, str]]] = [[] for _ in system.hex]
    for word, name in zip(system.words, names, strict=True):
        for chip, share in zip(word.chips, word.probabilities, strict=True):
            shares[chip - 1].append((share, name))
    likeliest = (sorted(each, reverse=True)[:_MOST_IN_A_TIP] for each in shares)
    tips = ["\n".join(f"{name}: {text.percent(share)}" for share, name in each) for each in likeliest]
    if len(modal := set(system.labels)) > _MOST_OUTLINED:
        return munsell_grid(fills=system.hex, tips=tips)
    keys = [
        Key(f"{names[label]}: {text.percent(word.usage)}", word.hex)
        for label, word in enumerate(system.words)
        if label in modal or word.usage >= _RARE
    ]
    return munsell_grid(system.labels, names=names, fills=system.hex, tips=tips, tags=named).with_keys(*keys)


@figure(OptimalSystemResult)
def optimal_system(result: OptimalSystemResult) -> Chart:
    """The optimal soft naming system. Each chip blends the colors of its words."""
    title = f"The optimal system at β = {text.number(result.optimal.beta, 5)}"
    return _soft_grid(result.optimal, named=False).titled(title)


@figure(OptimalSystemResult, when=lambda result: result.language)
def language_system(result: OptimalSystemResult) -> Chart:
    """The language's soft naming system. Each chip blends the colors of its words."""
    assert result.language and result.score
    return _soft_grid(result.language, named=True).titled(f"The naming system of {result.score.name}")


@figure(
    FrontierResult,
    name="optimal-system",
    when=lambda result: result.systems and len(result.prior) == CHIP_COUNT,
)
def traced_system(result: FrontierResult, *, beta: Beta = 1.04) -> Chart:
    """The optimal system nearest to `beta`, of those that were kept as the frontier was traced."""
    system = min(result.systems, key=lambda each: abs(each.beta - beta))
    return _soft_grid(system, named=False).titled(f"The optimal system at β = {text.number(system.beta, 5)}")
