"""A language beside random clusterings, and beside another partition."""

from dataclasses import replace

from chromalex.color.chips import CHIP_COUNT
from chromalex.figures import (
    DASHED,
    DOTTED,
    INK,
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
from chromalex.naming.comparison import CompareResult
from chromalex.naming.figures.maps import has_words, naming_grid, term_names
from chromalex.naming.maps import NamingMap

_FADED = 0.25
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
            x=_INDEX_NAMES[index.measure],
            y="Count",
            height=150,
        )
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
    size = text.count(side.k, "term") + (f", {side.chips} chips" if side.chips < CHIP_COUNT else "")
    return f"{side.name} ({size})" if has_words(side) else side.name


@figure(CompareResult, when=lambda result: result.a and result.b)
def differences(result: CompareResult) -> Chart:
    """The two maps, with dots on the chips that differ. Chips that only one of them names are faded."""
    assert result.a and result.b
    a, b = result.a, result.b
    terms = list(zip(*(side.by_chip(term_names(side.terms, side.words)) for side in (a, b)), strict=True))
    look = {
        "marks": [(chip - 1, "dot") for chip in result.differing],
        "opacity": [_FADED if None in pair else 1 for pair in terms],
        "tips": [f"{a.name}: {one or 'unnamed'}\n{b.name}: {other or 'unnamed'}" for one, other in terms],
        "tags": False,  # they would cover the dots
    }
    grids = [(_heading(side), _over_its_legend(naming_grid(side, None, **look))) for side in (a, b)]
    key = Key(f"Differs ({text.count(len(result.differing), 'chip')})", shape="circle")
    return panels(grids, min_width=520).with_keys(key).titled(f"{a.name} and {b.name}")
