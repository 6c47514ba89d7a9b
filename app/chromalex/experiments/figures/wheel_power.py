"""A simulated study on the wheel: its power, and the categories that its groups were given."""

from chromalex.color.distinct import distinct_colors
from chromalex.experiments.simulation.plan import WheelPlanResult
from chromalex.experiments.simulation.power import WheelPowerResult
from chromalex.figures import (
    DOTTED,
    MUTED,
    SERIES,
    Axis,
    Chart,
    HueStrip,
    dots,
    figure,
    line,
    names_above,
    panels,
    plot,
    rule_y,
)
from chromalex.memory.groups import GroupCategories


@figure(WheelPowerResult)
def power(result: WheelPowerResult) -> Chart:
    """The share of simulated studies that find each group's own language, with two languages and with one."""
    cells, request = result.table("cells"), result.provenance.request if result.provenance else {}
    x = cells["subjects"]
    curves = [
        (cells[["power", "lower", "upper"]], SERIES[1], "circle", "Two languages"),
        (
            cells.filter(like="false_yes"),
            MUTED,
            "square",
            "One language, in groups of unequal precision",
        ),
    ]
    return plot(
        rule_y(request.get("power"), text="power wanted", dash=DOTTED),
        [
            (
                line(x, shares.iloc[:, 0], color=color),
                dots(
                    x,
                    shares.iloc[:, 0],
                    low=shares.iloc[:, 1],
                    high=shares.iloc[:, 2],
                    color=color,
                    shape=shape,
                    label=label,
                ),
            )
            for shares, color, shape, label in curves
        ],
        x=Axis("Subjects in each group", log=True, ticks=x.tolist()),
        y=Axis("Share of studies that answer yes", (-0.02, 1.02)),
        height=320,
    )


@figure(WheelPlanResult)
def categories(result: WheelPlanResult) -> Chart:
    """How each group's median speaker names the wheel."""
    steps = len(result.wheel)
    strip = HueStrip(list(range(steps + 1)), [*result.wheel, result.wheel[0]])

    def panel(group: GroupCategories) -> Chart:
        curves, names = group.category_curves, [each.name for each in group.categories]
        colors = distinct_colors([result.wheel[round(each.mean) % steps] for each in group.categories])
        return plot(
            [
                line(curves.x, shares, color=color, width=2.5, name=name)
                for name, color, shares in zip(names, colors, curves.applicability, strict=True)
            ],
            names_above([each.mean % steps for each in group.categories], names, size=11),
            x=Axis("Hue angle (degrees)", (0, steps), ticks=list(range(0, steps + 1, 60)), strip=strip),
            y=Axis("Share of answers", (0, 1.16), ticks=[0, 0.5, 1]),
            height=230,
        )

    return panels([(group.group, panel(group)) for group in result.groups], min_width=600)
