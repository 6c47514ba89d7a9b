"""A language beside random clusterings, and beside another partition."""

from dataclasses import replace

from chromalex.figures import (
    DASHED,
    DOTTED,
    INK,
    UNNAMED_KEY,
    Axis,
    Chart,
    Key,
    figure,
    histogram,
    panels,
    plot,
    rule_x,
    text,
)
from chromalex.figures.chart import Panel
from chromalex.figures.legend import legend_rows
from chromalex.naming.baselines import BaselineResult
from chromalex.naming.comparison import ComparedMap, CompareResult
from chromalex.naming.figures.maps import has_words, naming_grid, term_names
from chromalex.naming.maps import NamingMap

_FADED = 0.25
_MOST_DOTTED, _MOST_KEYS = 1000, 30
_INDEX_NAMES = {
    "ari": "Adjusted Rand index",
    "sj": "Split/join distance",
    "nmi": "Normalized mutual information",
    "vi": "Variation of information (nats)",
    "jaccard": "Jaccard index",
    "fm": "Fowlkes–Mallows index",
}


@figure(BaselineResult)
def baseline(result: BaselineResult) -> Chart:
    """The language's W among those of random clusterings, and the optimum's if it is known."""
    w, optimum = result.w, result.optimum_w
    return plot(
        histogram(w.edges, w.counts),
        rule_x(w.random_mean, dash=DOTTED, label="Random mean"),
        rule_x(w.value, color=INK, width=2, label=result.language.name),
        None if optimum is None else rule_x(optimum, color=INK, dash=DASHED, label="Optimum"),
        x="Well-formedness, W",
        y="Random clusterings",
        height=300,
    ).titled(f"W of {result.language.name} against random clusterings")


@figure(BaselineResult, when=lambda result: result.indices)
def indices(result: BaselineResult) -> Chart:
    """How close the language and random clusterings come to the other partition, by each of six indices."""
    histograms = [
        plot(
            histogram(index.edges, index.counts, label="Random clusterings"),
            rule_x(index.value, color=INK, width=2, label=result.language.name),
            x=Axis(_INDEX_NAMES[index.measure], column="value"),
            y="Count",
            height=150,
        ).about(index=_INDEX_NAMES[index.measure])
        for index in result.indices
    ]
    return panels([("", each) for each in histograms], min_width=220, columns=3)


@figure(BaselineResult, when=lambda result: result.against)
def other_map(result: BaselineResult) -> Chart:
    """The partition that the indices compare the language with."""
    assert result.against
    return naming_grid(result.against).titled(result.against.name)


def _over_its_legend(grid: Chart) -> Chart:
    """The grid with its legend in its own margin, since two languages' terms must not share one."""
    ((_, draw),) = grid.parts

    def panel(width: int, least_left: int) -> Panel:
        drawn = draw(width, least_left)
        rows, depth = legend_rows(grid.keys, drawn.x.length, drawn.y.length + drawn.bottom + 4)
        return replace(drawn, bottom=drawn.bottom + depth, margin_rows=drawn.margin_rows + rows)

    return replace(grid, parts=[("", panel)], legend=False) if grid.legend else grid


def _heading(side: NamingMap) -> str:
    size = text.count(side.k, "term") + f", {text.count(side.chips, side.unit)}" * (None in side.labels)
    return f"{side.name} ({size})" if has_words(side) else side.name


def _slice_by_slice(maps: list[tuple[ComparedMap, Chart]], width: int) -> Chart:
    """Two maps of other colors than the chips, with each slice of one beside the same slice of the other."""
    parts = [
        (", ".join(filter(None, [side.name, heading])), draw)
        for pair in zip(*(chart.parts for _, chart in maps), strict=True)
        for (side, _), (heading, draw) in zip(maps, pair, strict=True)
    ]
    keys = [
        replace(key, label=f"{side.name}: {key.label}")
        for side, chart in maps
        for key in chart.keys[:_MOST_KEYS]
        if chart.legend and key != UNNAMED_KEY
    ]
    strip = not maps[0][1].parts[0][0]
    columns = 1 if strip else 4 if len(parts) > 6 and width >= 600 else 2
    records = panels((side.name, chart) for side, chart in maps).records
    return replace(maps[0][1], parts=parts, keys=keys, columns=columns, min_width=0, records=records)


@figure(CompareResult, when=lambda result: result.a and result.b)
def differences(result: CompareResult, width: int) -> Chart:
    """The two maps, with dots on the colors that differ. Those that only one of them names are faded.

    Over 1,000 colors are too many to dot, so all are faded but those that differ.
    """
    assert result.a and result.b
    a, b, differing = result.a, result.b, {chip - 1 for chip in result.differing}
    terms = list(zip(*(side.by_chip(term_names(side.terms, side.words)) for side in (a, b)), strict=True))
    dotted = len(terms) <= _MOST_DOTTED
    look = {
        "marks": [(index, "dot") for index in sorted(differing) if dotted],
        "opacity": [
            _FADED if None in pair or not (dotted or index in differing) else 1
            for index, pair in enumerate(terms)
        ],
        "tips": [f"{a.name}: {one or 'unnamed'}\n{b.name}: {other or 'unnamed'}" for one, other in terms],
        "tags": bool(a.palette),  # on the chips they would cover the dots
        "legend": True,
        "about": {
            "differs": [None if None in pair else index in differing for index, pair in enumerate(terms)]
        },
    }
    maps = [(side, naming_grid(side, None, **look).about(language=side.name)) for side in (a, b)]
    if a.palette:
        chart = _slice_by_slice(maps, width)
    else:
        chart = panels([(_heading(side), _over_its_legend(grid)) for side, grid in maps], min_width=520)
    count = text.count(len(differing), a.unit)
    key = (
        Key(f"Differs ({count})", shape="circle")
        if dotted
        else Key(f"Faded, but for {count} that differ", "#d8d8d8")
    )
    return chart.with_keys(key).titled(f"{a.name} and {b.name}")
