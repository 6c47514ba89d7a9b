"""The paper's ten figures, redrawn. Fig 10 has its conclusion, and so comes first."""

from chromalex.figures import (
    DASHES,
    DOTTED,
    SERIES,
    SHAPES,
    Axis,
    Chart,
    dots,
    figure,
    line,
    munsell_grid,
    panels,
    plot,
    rule_x,
    rule_y,
    text,
)
from chromalex.naming.figures.maps import naming_grid
from chromalex.papers.jraissati_douven.models import ChipPoint, NamingStudyResult, RotationCurve

_INDEX_LABELS = {"ari": "ARI", "sj": "SJ", "nmi": "NMI", "vi": "VI", "jaccard": "Jaccard", "fm": "FM"}
_LAB_AXES = (Axis("L*", (-40, 140), ticks=[0, 50, 100]), Axis("a*", (-90, 90)), Axis("b*", (-62, 118)))


@figure(NamingStudyResult)
def figure10(result: NamingStudyResult) -> Chart:
    """Random clusterings that are closer to the solution than the languages are, by number of categories."""
    ticks = {row.k: f"{row.k} ({row.languages})" for row in result.figure10}
    marks = [rule_y(500, dash=DOTTED, text="chance")]
    for i, (index, label) in enumerate(_INDEX_LABELS.items()):
        y = [getattr(row, index) for row in result.figure10]
        marks += [
            line(ticks, y, color=SERIES[i], dash=DASHES[i % 4], width=1.5, label=label),
            dots(
                ticks,
                y,
                color=SERIES[i],
                shape=SHAPES[i % 4],
                hollow=i >= 4,
                label=label,
                about={"languages": [row.languages for row in result.figure10]},
            ),
        ]
    return plot(
        marks,
        x=Axis("Number of categories (and of WCS languages with as many terms)", ticks=ticks, column="k"),
        y=Axis("Random clusterings, of 1,000", (0, 1000), column="closer_random_clusterings"),
        height=300,
    )


@figure(NamingStudyResult)
def figure1(_: NamingStudyResult) -> Chart:
    """The 330 Munsell chips."""
    return munsell_grid()


def _projection(chips: list[ChipPoint], across: int, up: int) -> Chart:
    depth = 3 - across - up
    # Far chips first, so that near ones cover them. Blue is the negative end of b*.
    drawn = sorted(chips, key=lambda chip: chip.lab[depth], reverse=depth == 2)
    x, y = ([chip.lab[axis] for chip in drawn] for axis in (across, up))
    points = dots(
        x,
        y,
        color=[chip.hex for chip in drawn],
        r=2.5,
        tips=[f"Chip {chip.number}" for chip in drawn],
        about={"chip": [chip.number for chip in drawn], "hex": [chip.hex for chip in drawn]},
    )
    # The views share their spans, and so their scale.
    return plot(points, x=_LAB_AXES[across], y=_LAB_AXES[up], aspect=1, height=lambda width: width - 15)


@figure(NamingStudyResult)
def figure2(result: NamingStudyResult) -> Chart:
    """The chips in CIELAB, seen from above and from two sides."""
    views = {"From above": (1, 2), "From the blue side": (1, 0), "From the red side": (2, 0)}
    return panels([(name, _projection(result.chips, *axes)) for name, axes in views.items()], min_width=210)


def _define_maps(field: str, description: str) -> None:
    """Define the figure that draws the maps in a field of the result, under that field's name."""

    def maps(result: NamingStudyResult) -> Chart:
        grids = [
            (f"{one.name} · W = {text.fixed(one.w, 1)}", naming_grid(one).about(w=one.w))
            for one in getattr(result, field)
        ]
        return panels(grids, min_width=300, columns=3 if len(grids) == 3 else 2, legend=len(grids) == 1)

    maps.__doc__ = description
    figure(NamingStudyResult, name=field)(maps)


_define_maps("figure3", "Three optimizers' solutions for k = 6.")
_define_maps("figure4", "RKK and PSO solutions for k = 3, 4 and 5.")
_define_maps("figure5", "The solution for k = 11.")
_define_maps("figure6", "The mode map of the language in French's place.")
_define_maps("figure7", "Four rotations of the language in French's place.")
_define_maps("figure9", "Solutions for k = 7 to 10.")


def _rotation_curve(curve: RotationCurve, best: int) -> Chart:
    return plot(
        rule_x(0, dash=DOTTED),
        line(*zip(*sorted(zip(curve.shifts, curve.w, strict=True)), strict=True), width=1.25),
        dots([best], [curve.w[curve.shifts.index(best)]], hollow=best != 0, name="Peak"),
        x=Axis("Rotation (columns)", (-20, 20), ticks=[-20, 0, 20]),
        y="W",
        height=145,
    )


@figure(NamingStudyResult)
def figure8(result: NamingStudyResult) -> Chart:
    """W at the 40 rotations of each language. The peak's dot is filled if the map is best unrotated."""
    pairs = zip(result.figure8, [result.french, *result.table2], strict=True)
    return panels(
        [(curve.name, _rotation_curve(curve, row.best_shift)) for curve, row in pairs], min_width=160
    )
