"""The figures of Study 1."""

from dataclasses import replace

from chromalex.figures import (
    DASHED,
    INK,
    SERIES,
    SOLID,
    Axis,
    Chart,
    Marks,
    figure,
    labels,
    line,
    panels,
    plot,
    rule_y,
    span_x,
)
from chromalex.memory.figures.fits import category_plot, observed_ends
from chromalex.memory.figures.parts import bias_domain, hue_axis, observed_bias, prototype_rules
from chromalex.papers.cibelli.reconstruction import Study1Result

_CONDITIONS = {"simultaneous": (INK, "circle"), "delayed": (SERIES[2], "square")}
_MODELS = {"null": "Null", "only green": "Green", "only blue": "Blue", "all": "2-category"}


@figure(Study1Result)
def bias(result: Study1Result) -> Chart:
    """Fig 4: the goodness of each hue as green and as blue, and the bias in its reconstruction."""
    x, targets = hue_axis(result.spectrum), [row.target for row in result.observed]
    low, high = bias_domain(observed_ends(result.observed, []))
    starred = [test.target for test in result.t_tests if test.significant]

    def series(condition: str) -> Marks:
        rows, name = [row for row in result.observed if row.condition == condition], condition.capitalize()
        color, shape = _CONDITIONS[condition]
        curve = line(
            [row.target for row in rows],
            [row.bias for row in rows],
            color=color,
            width=1.25,
            name=name,
            about={"starred": [row.target in starred for row in rows]},
        )
        return curve, observed_bias(rows, name, color, shape=shape)

    reconstructed = span_x(min(targets), max(targets), opacity=0.05, name="Reconstructed")
    above = category_plot(result.categories, result.category_curves, x, reconstructed)
    below = plot(
        span_x(*result.focused_range, opacity=0.05, name="Focused range"),
        rule_y(0, color="#bbbbbb"),
        prototype_rules(result.categories),
        map(series, _CONDITIONS),
        labels(starred, low, "∗", size=16, dy=-8),
        x=x,
        y=Axis("Bias", (low, high)),
    )
    # The legend is the lower panel's.
    return replace(panels([("", above), ("", below)], columns=1), legend_below=True)


@figure(Study1Result)
def models(result: Study1Result) -> Chart:
    """Fig 5: the bias in each condition, under each of the four models."""
    first, last = result.focused_range
    focused = [row for row in result.observed if row.target <= last]
    x = replace(hue_axis(result.spectrum), label="", domain=(first - 0.015, last + 0.015))
    y = Axis("Bias", bias_domain(observed_ends(focused, result.curves)))

    def panel(model: str, condition: str) -> Chart:
        styles = {
            model: ("Model, released likelihood", SERIES[1], SOLID),
            f"{model}, as stated": ("Model, as stated", SERIES[2], DASHED),
        }
        return plot(
            rule_y(0, color="#cccccc"),
            prototype_rules(result.categories),
            observed_bias([row for row in focused if row.condition == condition]),
            [
                line(curve.target, curve.bias, width=2, label=label, color=color, dash=dash)
                for name, (label, color, dash) in styles.items()
                for curve in result.curves
                if (curve.model, curve.condition) == (name, condition)
            ],
            x=x,
            y=y,
            height=190,
        )

    titled = [
        (f"{name} model, {condition}", panel(model, condition))
        for model, name in _MODELS.items()
        for condition in _CONDITIONS
    ]
    return panels(titled, columns=2, min_width=300)
