"""A 2AFC study of two languages, once it is fitted."""

from chromalex.experiments.pairs.fitting import PairFitResult
from chromalex.figures import (
    DASHED,
    MUTED,
    SERIES,
    SHAPES,
    Axis,
    Chart,
    dots,
    figure,
    line,
    panels,
    plot,
    rule_x,
    rule_y,
)


@figure(PairFitResult, when=lambda result: result.language)
def language(result: PairFitResult) -> Chart:
    """How much more of each group's accuracy follows its own language than the other's, with its interval."""
    return plot(
        rule_y(0, color=MUTED),
        [
            dots(
                [str(row.group)],
                [100 * row.effect],
                low=[100 * row.lower],
                high=[100 * row.upper],
                color=SERIES[at + 1],
                shape=SHAPES[at],
                r=4.5,
            )
            for at, row in enumerate(result.language)
        ],
        x="Group",
        y=Axis("Own language's advantage (points)", zero=True),
        height=280,
    )


@figure(PairFitResult)
def differences(result: PairFitResult) -> Chart:
    """How the groups differ on each ordered pair, against how their languages say that they should."""
    rows, (first, second) = result.differences, result.groups
    return plot(
        rule_x(0, color="#cccccc"),
        rule_y(0, color="#cccccc"),
        dots(
            [row.predicted for row in rows],
            [100 * row.observed for row in rows],
            error=[100 * row.se for row in rows],
            tips=[f"{row.target} against {row.distractor}" for row in rows],
            about={"target": [row.target for row in rows], "distractor": [row.distractor for row in rows]},
        ),
        x="Predicted difference in advantage (ΔE)",
        y=f"{first.group} less {second.group} (points)",
        height=280,
    )


@figure(PairFitResult)
def accuracy(result: PairFitResult) -> Chart:
    """Each group's accuracy on each ordered pair, against the fit with its own language."""
    seen = [
        value for row in result.pairs for value in (row.named, row.accuracy - row.se, row.accuracy + row.se)
    ]
    ends = min(seen) - 0.01, min(max(seen), 1) + 0.01

    def panel(group: str) -> Chart:
        rows = [row for row in result.pairs if row.group == group]
        return plot(
            line(ends, ends, color=MUTED, dash=DASHED, width=1, name=None),
            dots(
                [row.named for row in rows],
                [row.accuracy for row in rows],
                error=[row.se for row in rows],
                color=[row.target_hex for row in rows],
                r=4.5,
                tips=[f"{row.target} against {row.distractor}\n{row.accuracy:.1%} correct" for row in rows],
                about={
                    "target": [row.target for row in rows],
                    "distractor": [row.distractor for row in rows],
                },
            ),
            x=Axis("Fitted with its own language", ends),
            y=Axis("Proportion correct", ends),
            height=300,
        )

    return panels([(each.group, panel(each.group)) for each in result.groups])
