"""The frontier with the languages on it, their losses and surprisal, soft naming systems, and the prior."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.display import srgb_to_hex
from chromalex.color.distinct import distinct_colors
from chromalex.errors import InputError
from chromalex.figures import (
    INK,
    MUTED,
    SERIES,
    Axis,
    Chart,
    Key,
    Mark,
    Ramp,
    band,
    color_map,
    dots,
    figure,
    labels,
    line,
    plot,
    rule_y,
    text,
)
from chromalex.naming.information.frontier_job import FrontierResult
from chromalex.naming.information.records import EfficiencyResult, LanguageEfficiency, Measure, ScoredColors
from chromalex.naming.information.system import Beta, OptimalSystemResult, SoftMap, SoftWord

_YOURS = ("upload", "partition")
_GROUPS: dict[tuple[str, ...], dict[str, Any]] = {
    ("wcs",): {"label": "WCS languages", "color": SERIES[1], "r": 3},
    ("marjieh", "berlin-kay"): {
        "label": "Other languages",
        "color": SERIES[3],
        "shape": "triangle",
        "r": 4.5,
    },
    _YOURS: {"label": "Your languages", "color": SERIES[4], "shape": "diamond", "r": 4.5},
    ("optimum",): {
        "label": "W-optimal partitions",
        "color": MUTED,
        "shape": "square",
        "r": 3,
        "hollow": True,
    },
}
_MOST_NAMED = 8
_LEAST_PLOT_PIXELS, _LINE_PIXELS = 280, 13
_MOST_OUTLINED = 40
_MOST_IN_A_TIP = 4
# A word used less than this is in the legend only if it is some chip's likeliest.
_RARE = 0.01


def _tip(row: LanguageEfficiency, measure: Measure, label: str, equated: bool = True) -> str:
    value = f"{text.fixed(getattr(row, measure), 3)}, uncorrected"
    if equated and (span := row.equated.get(measure)):
        value = span.written()
    return f"{row.name}, {text.count(row.terms, 'term')}\n{label} {value}"


def _places(scores: list[LanguageEfficiency], equated: bool) -> tuple[list[Any], list[Any]]:
    x = [each.compared("complexity") if equated else each.complexity for each in scores]
    y = [each.compared("accuracy") if equated else each.accuracy for each in scores]
    return x, y


def _whose(scores: list[LanguageEfficiency]) -> dict[str, list[Any]]:
    return {"language": [each.name for each in scores], "terms": [each.terms for each in scores]}


def _language_dots(scores: list[LanguageEfficiency], speakers: int | None, **style: Any) -> Mark:
    """Each is equated to `speakers`, if it can be."""
    tips = [_tip(each, "epsilon", "ε", bool(speakers)) for each in scores]
    about = {"equated_to_speakers": [speakers if each.equated else None for each in scores]}
    return dots(*_places(scores, bool(speakers)), tips=tips, about=_whose(scores) | about, **style)


def _is_thin(row: LanguageEfficiency) -> bool:
    """Whether it has too few speakers to be equated. A bare partition is the same with any number."""
    return row.basis == "answers" and not row.equated


def _name_labels(scores: list[LanguageEfficiency], equated: bool, top: float) -> Mark:
    """Each name under its point, and moved down where it would cover the one above."""
    x, y = (np.array(values, dtype=float) for values in _places(scores, equated))
    order = np.argsort(-y)
    depth, lines = -y[order] / top * _LEAST_PLOT_PIXELS, np.arange(len(y)) * _LINE_PIXELS
    drop = np.maximum.accumulate(depth - lines) + lines - depth + 16
    return labels(x[order].tolist(), y[order].tolist(), [scores[i].name for i in order], dy=drop.tolist())


def _groups(scores: list[LanguageEfficiency]) -> Iterator[tuple[list[LanguageEfficiency], dict[str, Any]]]:
    for sources, style in _GROUPS.items():
        members = [each for each in scores if each.source in sources]
        yield members, style | {"picks": [each.id for each in members]}


def _chosen(result: EfficiencyResult, language: str) -> LanguageEfficiency:
    found = [each for each in result.languages if language == each.id]
    found = found or [each for each in result.languages if language == each.name]
    if not found:
        raise InputError(f"language: {language!r} is not among this result's languages.")
    if len(ids := dict.fromkeys(each.id for each in found)) > 1:
        raise InputError(f"language: {language!r} could be {' or '.join(ids)}. Give its id.")
    return found[0]


# A subclass's figures come first, and this is the one to open a traced frontier with too.
@figure(EfficiencyResult, FrontierResult)
def frontier(
    result: EfficiencyResult,
    *,
    optima: bool = True,
    whole: bool = False,
    equated: bool = True,
    language: LanguageEfficiency | str | None = None,
    optimal: tuple[Beta, float, float] | None = None,
) -> Chart:
    """The languages' accuracy against their complexity, under the frontier of the best trade-offs.

    `optima` keeps the W-optimal partitions, and `whole` shows the curve to its end. Without `equated`, the
    scores are uncorrected for the number of speakers. `language` labels one, by its id, name or score.
    `optimal` marks a system, by its β, complexity and accuracy.
    """
    own = [_chosen(result, language) if isinstance(language, str) else language] if language else []
    scores = [each for each in result.languages if optima or each.source != "optimum"]
    reach = (max(each.complexity, each.compared("complexity") or 0) for each in scores + own)
    farthest = max(2.5, optimal[1] if optimal else 0, *reach)
    right = min(math.inf if whole else farthest * 1.08, result.max_complexity)
    end = next((i + 1 for i, point in enumerate(result.frontier) if point.complexity > right), None)
    x, y = zip(*((point.complexity, point.accuracy) for point in result.frontier[:end]), strict=True)
    top, marked = max(y) * 1.05 or 1, None
    if optimal:
        beta, complexity, accuracy = optimal
        label = f"Optimal at β = {text.number(beta, 5)}"
        marked = dots([complexity], [accuracy], color=SERIES[2], shape="diamond", r=6, label=label)
    yours = [each for each in scores if each.source in _YOURS and each.id not in [row.id for row in own]]
    named = own + yours * (len(yours) <= _MOST_NAMED)
    speakers = result.speakers if equated and any(each.equated for each in scores + own) else None
    # The axis can name a number of speakers only if it holds for every point. Otherwise the legend does.
    at, mixed = f", at {speakers} speakers", bool(speakers) and any(map(_is_thin, scores + own))
    points = []
    for thin in (False, True):
        alike = [each for each in scores if thin == (mixed and _is_thin(each))]
        for members, style in _groups(alike):
            style["label"] += ", uncorrected" if thin else at * (mixed and any(m.equated for m in members))
            points.append(_language_dots(members, speakers, **{"hollow": thin} | style))
    if mixed and any(map(_is_thin, own)):
        picked = _language_dots(own, speakers, r=5, hollow=True, label="Chosen, uncorrected")
    else:
        picked = _language_dots(own, speakers, r=5, name="Chosen")
    return plot(
        band(x, y, top, opacity=0.06, label="Beyond the frontier", name=None),
        line(x, y, label="Frontier"),
        points,
        marked,
        picked,
        _name_labels(named, equated, top),
        x=Axis(
            "Complexity, I(M;W) (bits)" + at * (bool(speakers) and not mixed),
            (0, right or 1),
            column="complexity_bits",
        ),
        y=Axis("Accuracy, I(W;U) (bits)", (0, top), column="accuracy_bits"),
        height=lambda width: min(420, max(300, width * 0.55)),
    )


def _in_order(result: EfficiencyResult, measure: Measure, name: str, language: str | None) -> Chart:
    """The languages' equated scores from the lowest up, with their intervals."""
    rows = sorted(
        (r for r in result.languages if measure in r.equated), key=lambda r: r.compared(measure) or 0
    )
    place = {id(row): number for number, row in enumerate(rows, 1)}
    few, marks = len(rows) <= _MOST_NAMED, []
    for members, style in _groups(rows):
        spans = [each.equated[measure] for each in members]
        ends: dict[str, Any] = {"low": [s.low for s in spans], "high": [s.high for s in spans]}
        tips = [_tip(each, measure, name) for each in members]
        x = [place[id(each)] for each in members]
        marks.append(
            dots(x, [span.estimate for span in spans], tips=tips, about=_whose(members), **ends, **style)
        )
    if language and not few and id(own := _chosen(result, language)) in place:
        span, at = own.equated[measure], [place[id(own)]]
        tip = _tip(own, measure, name)
        marks.append(
            dots(
                at,
                [span.estimate],
                r=5,
                low=[span.low],
                high=[span.high],
                tips=tip,
                name="Chosen",
                about=_whose([own]),
            )
        )
        marks.append(labels(at, span.high or span.estimate, own.name, dy=-10))
    across = f"Languages in order, at {result.speakers} speakers"
    if any(row.equated[measure].low is not None for row in rows):
        across += f", with {text.percent(result.level)} intervals"
    ticks = {place[id(row)]: row.name for row in rows} if few else None
    return plot(
        rule_y(0),
        marks,
        x=Axis(across, (0.5, len(rows) + 0.5), ticks=ticks, column="order"),
        y=Axis(f"{name} (bits)"),
    ).about(equated_to_speakers=result.speakers)


@figure(EfficiencyResult, when=lambda result: any("epsilon" in row.equated for row in result.languages))
def losses(result: EfficiencyResult, *, language: str | None = None) -> Chart:
    """Each language's loss of efficiency, with its interval over speakers.

    `language` labels one, by its id or name.
    """
    return _in_order(result, "epsilon", "Loss ε", language)


@figure(EfficiencyResult, when=lambda result: result.surprisal)
def surprisal(result: EfficiencyResult, *, language: str | None = None, uniform: bool = True) -> Chart:
    """How hard each color is to guess from its name.

    It is of the `language` with that id or name, or else the mean of those that are averaged. It is under a
    uniform prior, as in Gibson et al. (2017), or without `uniform` under the result's.
    """
    rows = [_chosen(result, language)] if language else [row for row in result.languages if row.averaged]
    rows = rows or result.languages
    ids = {row.id for row in rows}
    bits = [each.uniform if uniform else each.surprisal for each in result.surprisal if each.id in ids]
    mean = np.ma.masked_invalid(np.array(bits, dtype=float)).mean(axis=0)
    under = "a uniform prior" if uniform else "the result's prior"
    ramp = Ramp(float(mean.min()), float(mean.max()), f"Surprisal (bits), under {under}")
    whose = rows[0].name if len(rows) == 1 else f"{len(rows)} languages, on average"
    gaps = [(index, "cross") for index in np.flatnonzero(np.ma.getmaskarray(mean)).tolist()]
    chart = color_map(
        result.colors.as_palette(), values=mean.tolist(), ramp=ramp, marks=gaps, column="surprisal_bits"
    )
    key = Key("no term" if uniform else "no weight in the prior, or no term", INK, "cross")
    return chart.with_keys(key if gaps else None).titled(f"Surprisal in {whose}")


@figure(EfficiencyResult, when=lambda result: any("warm_cool" in row.equated for row in result.languages))
def warm_cool(result: EfficiencyResult, *, language: str | None = None) -> Chart:
    """How much more surprising each language's cool colors are than its warm ones.

    `language` labels one, by its id or name.
    """
    return _in_order(result, "warm_cool", "Surprisal, cool − warm", language)


@figure(EfficiencyResult)
def prior(result: EfficiencyResult) -> Chart:
    """How often each color is assumed to be talked about."""
    ramp, tips = Ramp(0, max(result.prior), "Probability"), [f"p = {text.number(p)}" for p in result.prior]
    return color_map(result.colors.as_palette(), values=result.prior, ramp=ramp, tips=tips)


def _soft_map(system: SoftMap, colors: ScoredColors, *, named: bool) -> Chart:
    """Each color in a blend of its words' colors, with outlines between likeliest words if those are few."""
    names = [word.name if named else f"word {word.name}" for word in system.words]
    shares: dict[int, list[tuple[float, str]]] = {number: [] for number in colors.numbers}
    for word, name in zip(system.words, names, strict=True):
        for chip, share in zip(word.chips, word.probabilities, strict=True):
            shares[chip].append((share, name))
    likeliest = (sorted(each, reverse=True)[:_MOST_IN_A_TIP] for each in shares.values())
    tips = ["\n".join(f"{name}: {text.percent(share)}" for share, name in each) for each in likeliest]
    about = {"term": [names[label] for label in system.labels], "probability_of_term": system.certainty}
    if len(modal := set(system.labels)) > _MOST_OUTLINED:
        return color_map(colors.as_palette(), fills=system.hex, tips=tips, about=about)
    listed = {at: word for at, word in enumerate(system.words) if at in modal or word.usage >= _RARE}
    paints = distinct_colors([word.hex for word in listed.values()])
    keys = [
        Key(f"{names[label]}: {text.percent(word.usage)}", paint)
        for (label, word), paint in zip(listed.items(), paints, strict=True)
    ]
    fills = _repainted(system, colors, zip(listed.values(), paints, strict=True))
    chart = color_map(
        colors.as_palette(), system.labels, names=names, fills=fills, tips=tips, tags=named, about=about
    )
    return chart.with_keys(*keys)


def _repainted(system: SoftMap, colors: ScoredColors, paints: Iterable[tuple[SoftWord, str]]) -> list[str]:
    """The blends, moved along with any word whose color was too like another's."""

    def levels(color: str) -> Floats:
        return np.array(list(bytes.fromhex(color[1:]))) / 255

    blends = dict(zip(colors.numbers, map(levels, system.hex), strict=True))
    for word, paint in paints:
        for chip, share in zip(word.chips, word.probabilities, strict=True) if paint != word.hex else ():
            blends[chip] += share * (levels(paint) - levels(word.hex))
    return srgb_to_hex(np.array(list(blends.values())))


@figure(OptimalSystemResult)
def optimal_system(result: OptimalSystemResult) -> Chart:
    """The optimal soft naming system. Each color blends those of its words."""
    title = f"The optimal system at β = {text.number(result.optimal.beta, 5)}"
    return _soft_map(result.optimal, result.colors, named=False).titled(title)


@figure(OptimalSystemResult, when=lambda result: result.language)
def language_system(result: OptimalSystemResult) -> Chart:
    """The language's soft naming system. Each color blends those of its words."""
    assert result.language and result.score
    return _soft_map(result.language, result.colors, named=True).titled(
        f"The naming system of {result.score.name}"
    )


@figure(FrontierResult, name="optimal-system", when=lambda result: result.systems)
def traced_system(result: FrontierResult, *, beta: Beta = 1.04) -> Chart:
    """The optimal system nearest to `beta`, of those that were kept as the frontier was traced."""
    system = min(result.systems, key=lambda each: abs(each.beta - beta))
    return _soft_map(system, result.colors, named=False).titled(
        f"The optimal system at β = {text.number(system.beta, 5)}"
    )
