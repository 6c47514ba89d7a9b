"""The figures of Studies 2 and 3."""

from chromalex.figures import (
    DASHED,
    DASHES,
    DOTTED,
    MUTED,
    SERIES,
    Axis,
    Chart,
    Key,
    Mark,
    bars,
    figure,
    line,
    panels,
    plot,
    rule_x,
    rule_y,
    span_x,
    text,
)
from chromalex.memory.figures.parts import category_colors, hue_axis, prototype_rules
from chromalex.papers.cibelli.studies2and3 import (
    LanguageCurves,
    Study2Result,
    Study3Result,
    StudyAccuracy,
    StudyFit,
)

_PROCEDURES = {
    "released": ("Released code", SERIES[1]),
    "as stated": ("As stated", SERIES[2]),
    "no categories": ("No categories", MUTED),
}


@figure(Study2Result)
def accuracy(result: Study2Result, *, raw: bool = False, swapped: bool = False) -> Chart:
    """Fig 7: each language's accuracy across and within categories, beside each procedure's.

    `raw` leaves out the range matching. `swapped` gives each model the other language's categories.
    """
    fits = [fit for fit in result.fits if not fit.model or (fit.model != fit.speakers) == swapped]
    return panels((_accuracy_panel(data, fits, raw) for data in result.observed), min_width=340)


@figure(Study3Result, name="accuracy")
def exemplar_accuracy(result: Study3Result, *, raw: bool = False) -> Chart:
    """Fig 9: each language's accuracy for good and poor exemplars, beside each procedure's.

    `raw` leaves out the range matching.
    """
    return panels((_accuracy_panel(data, result.fits, raw) for data in result.observed), min_width=220)


def _accuracy_panel(data: StudyAccuracy, fits: list[StudyFit], raw: bool) -> tuple[str, Chart]:
    own = [fit for fit in fits if (fit.comparison, fit.speakers) == (data.comparison, data.speakers)]
    x = [label.capitalize() for label in data.labels]

    def predicted(place: int, fit: StudyFit) -> Mark:
        label, color = _PROCEDURES[fit.procedure]
        tips = [
            f"{label}\n{name}\nMatched {text.fixed(matched, 3)}, raw {text.fixed(value, 4)}"
            for name, matched, value in zip(x, fit.range_matched, fit.raw, strict=True)
        ]
        y = fit.raw if raw else fit.range_matched
        return bars(
            x,
            y,
            label=label,
            color=color,
            hollow=not fit.model,
            dodge=(place, len(own) + 1),
            tips=tips,
            about={"categories_of": fit.model and fit.model.title(), "range_matched": not raw},
        )

    heading = f"{data.speakers.title()} speakers"
    if data.comparison and data.comparison != data.speakers:
        heading += f" ({data.comparison.title()} comparison)"
    return heading, plot(
        bars(x, data.observed, error=data.se, label="Observed", color="#b0b0b0", dodge=(0, len(own) + 1)),
        [predicted(*each) for each in enumerate(own, start=1)],
        rule_y(0.5, dash=DOTTED),
        x=Axis(column="pairs"),
        y=Axis("Proportion correct", (0.4, 1)),
        height=240,
    )


@figure(Study2Result)
def naming(result: Study2Result) -> Chart:
    """Fig 6: how far each language's categories apply to each hue, as stated and in the released code."""

    def panel(language: LanguageCurves) -> Chart:
        marks = [span_x(*span, opacity=0.05, name="Probed") for span in result.probed]
        marks.append(
            rule_x(language.boundary, dash=DASHED, text=language.boundary_hue or "", row=1, name="Boundary")
        )
        marks += prototype_rules(language.categories, dash=DASHES[3])
        x, curves = language.x, language.applicability
        for index, color in enumerate(category_colors(language.categories)):
            name = language.categories[index].name
            marks += [
                line(x, curves["released"][index], color=color, dash=DOTTED, name=f"{name}, released"),
                line(x, curves["as stated"][index], color=color, width=2.25, name=name),
            ]
        y = Axis("Applicability π", (0, 1.3), ticks=[0, 0.5, 1])
        return plot(marks, x=hue_axis(result.spectrum), y=y, height=200)

    chart = panels(((language.title, panel(language)) for language in result.languages), columns=1)
    return chart.with_keys(Key("As stated", shape="line"), Key("Released code", shape="line", dash=DOTTED))
