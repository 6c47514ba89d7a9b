"""A language against its own rotations, and among other languages."""

from chromalex.figures import (
    DOTTED,
    MUTED,
    Axis,
    Chart,
    dots,
    figure,
    line,
    plot,
    rule_x,
    rule_y,
    text,
)
from chromalex.naming.figures.maps import naming_grid
from chromalex.naming.ranking import RankResult
from chromalex.naming.rotation import RotationsResult

ROTATION_AXIS = Axis("Rotation (hue columns)", (-20, 20))


def _nearest(result: RotationsResult, shift: int) -> int:
    return min(range(len(result.shifts)), key=lambda index: abs(result.shifts[index] - shift))


@figure(RotationsResult)
def rotations(result: RotationsResult, *, shift: int = 0) -> Chart:
    """W at each rotation of the map around the hue circle, with the one nearest `shift` marked."""
    partial = None in result.language.labels
    values, at = result.change if partial else result.w, _nearest(result, shift)
    x, y = zip(*sorted(zip(result.shifts, values, strict=True)), strict=True)
    unscored = result.unscored
    return plot(
        rule_y(values[0], dash=DOTTED),
        rule_x(result.shifts[at]),
        line(x, y),
        dots(
            unscored,
            [min(y)] * len(unscored),
            color=MUTED,
            shape="cross",
            r=2,
            label="Not scored: too few chips kept",
            tips="",
            name=None,
        )
        if unscored
        else None,
        dots(x, y, r=2.5),
        dots([result.shifts[at]], [values[at]], r=5, hollow=True, name="Chosen"),
        x=ROTATION_AXIS,
        y="Change in W" if partial else "Well-formedness, W",
        height=230,
    ).titled(f"Rotation curve of {result.language.name}")


@figure(RotationsResult)
def rotated_map(result: RotationsResult, *, shift: int = 0) -> Chart:
    """The mode map turned `shift` hue columns to the right."""
    at = _nearest(result, shift)
    chart = naming_grid(result.language, result.labels[at]).about(rotation_hue_columns=result.shifts[at])
    return chart.titled(f"Rotated map of {result.language.name}")


@figure(RankResult)
def rank(result: RankResult) -> Chart:
    """The language among the others that it was ranked with."""
    rows, own = result.languages, next(row for row in result.languages if row.subject)
    # W itself can be shown only if all were scored on the same chips, with as many terms.
    same_chips = all((row.shared_chips, row.k) == (own.shared_chips, own.k) for row in rows)
    names = {row.id: f"{'▸ ' * row.subject}{row.name} · {row.rank}" for row in rows}
    tips = [
        f"{row.name}, {text.count(row.k, 'term')}\n"
        f"W = {text.fixed(row.w, 1)} on {text.count(row.shared_chips, result.unit)}, "
        f"z = {text.signed(row.z)}\n"
        f"beats {row.beats:,} of {result.samples:,} random"
        for row in rows
    ]
    return plot(
        rule_x(own.random_mean if same_chips else 0, dash=DOTTED, label="Random mean"),
        dots(
            [row.w if same_chips else row.z for row in rows],
            names,
            r=[5 if row.subject else 3 for row in rows],
            hollow=[not row.subject for row in rows],
            tips=tips,
            picks=names,
            about={
                "language": [row.name for row in rows],
                "rank": [row.rank for row in rows],
                "terms": [row.k for row in rows],
            },
        ),
        x=Axis(f"W on {text.count(own.shared_chips, result.unit)}", column="w")
        if same_chips
        else Axis("W, in SDs above random (z)", column="z"),
        y=Axis(ticks=names, column=None),
        height=min(max(14 * len(rows) + 70, 300), 40 * len(rows) + 70),
    ).titled(f"Rank of {own.name} among {'WCS ' * result.all_wcs}{result.peers}")
