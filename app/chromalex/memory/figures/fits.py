"""Fitted models beside the data."""

from collections.abc import Sequence
from dataclasses import replace

from chromalex.figures import (
    DASHES,
    SHAPES,
    Axis,
    Chart,
    Marks,
    dots,
    figure,
    line,
    panels,
    plot,
    rule_y,
    text,
)
from chromalex.memory.category_fits import CategoryCurves
from chromalex.memory.choice_fitting import FitChoicesResult, PredictedAccuracy
from chromalex.memory.comparison_result import ComparisonResult, FitVerdict, SubjectFit
from chromalex.memory.figures.parts import (
    CLASS_NAMES,
    bias_axis,
    categories_of,
    category_colors,
    category_names,
    chosen_models,
    condition_panels,
    fitted_models,
    model_line,
    model_name,
    model_style,
    observed_bias,
    prototype_rules,
    rows_of,
    share_axis,
    stimulus_axis,
)
from chromalex.memory.fit_result import BiasCurve, FitResult, ObservedBias
from chromalex.memory.stimuli import CategoryView


def category_plot(
    categories: Sequence[CategoryView], curves: CategoryCurves, x: Axis, *marks: Marks
) -> Chart:
    """The categories' own curves, over the answers that they came from."""
    naming, colors = curves.measure == "naming", category_colors(categories)

    def series(index: int, category: CategoryView) -> Marks:
        color, name = colors[index], category.name
        points = [point for point in curves.observed if point.term == name]
        curve = (curves.applicability if naming else curves.goodness)[index]
        answers = dots(
            [point.stimulus for point in points],
            [point.value for point in points],
            error=[point.se for point in points],
            r=1.75 if len(points) > 40 else 3,
            shape=SHAPES[index % len(SHAPES)],
            color=color,
            label=name,
        )
        return answers, line(curves.x, curve, color=color, dash=DASHES[index % len(DASHES)], label=name)

    return plot(
        marks,
        [series(*each) for each in enumerate(categories)],
        category_names(categories),
        x=x,
        y=share_axis("Share of answers" if naming else "Goodness"),
        height=220,
        legend=False,
    )


def observed_ends(observed: Sequence[ObservedBias], curves: Sequence[BiasCurve]) -> list[float]:
    """The values that a figure of those points and curves must hold."""
    ends = [row.bias + side * (row.se or 0) for row in observed for side in (-1, 1)]
    return ends + [value for curve in curves for value in curve.bias]


@figure(FitResult, name="bias", when=lambda result: result.curves)
def fitted_bias(
    result: FitResult, *, models: list[str] | None = None, conditions: list[str] | None = None
) -> Chart:
    """The observed bias in each condition, under the curves of the fitted models.

    `models` chooses the curves. By default, of more than four, those of one category are drawn only if best.
    """
    models = chosen_models(result, models)
    curves, axis = [curve for curve in result.curves if curve.model in models], result.axis
    x, targets = stimulus_axis(axis), [target for curve in result.curves for target in curve.target]
    if not axis.period and (margin := 0.03 * (max(targets) - min(targets))):
        x = replace(x, domain=(min(targets) - margin, max(targets) + margin))
    y = bias_axis(axis, observed_ends(result.observed, curves))

    def panel(verdict: FitVerdict) -> Chart:
        return plot(
            rule_y(0, color="#cccccc"),
            prototype_rules(categories_of(result, verdict.group)),
            observed_bias(rows_of(verdict, result.observed)),
            [model_line(result, curve.model, curve.target, curve.bias) for curve in rows_of(verdict, curves)],
            x=x,
            y=y,
        )

    width = 520 if axis.period and len(result.verdicts) <= 2 else 320
    return condition_panels(result, result.verdicts, panel, conditions, width)


@figure(FitChoicesResult)
def accuracy(
    result: FitChoicesResult, *, models: list[str] | None = None, conditions: list[str] | None = None
) -> Chart:
    """The observed accuracy in each group and condition, beside that of the fitted models.

    `models` chooses among them. By default, those of one category are drawn only if best.
    """
    fitted, models = fitted_models(result), chosen_models(result, models)
    predicted = [row for row in result.predicted if row.model in models]
    by_class = result.provenance and result.provenance.request.get("means_by") == "class"
    names = CLASS_NAMES if by_class else {}

    def value(row: PredictedAccuracy) -> float | None:
        return row.p_correct if result.method == "binomial" else row.range_matched

    values = [row.accuracy + side * (row.se or 0) for row in result.observed for side in (-1, 1)]
    values += [each for each in map(value, predicted) if each is not None]
    y = Axis("Proportion correct", (min(values) - 0.01, max(values) + 0.01))

    def panel(verdict: FitVerdict) -> Chart:
        seen, own = rows_of(verdict, result.observed), rows_of(verdict, predicted)
        x, crowded = [names.get(row.label, row.label) for row in seen], len(seen) > 20
        shown, r = list(dict.fromkeys(row.model for row in own)), 2.5 if crowded else 4
        dodges = [(0, 1) if crowded else (place, len(shown) + 1) for place in range(len(shown) + 1)]
        errors = [row.se for row in seen]
        marks = [
            dots(x, [row.accuracy for row in seen], error=errors, r=r, label="Observed", dodge=dodges[0])
        ]
        for model, dodge in zip(shown, dodges[1:], strict=True):
            color, _, shape = model_style(model, fitted)
            means, label = [value(row) for row in own if row.model == model], model_name(result, model)
            marks.append(
                dots(
                    x,
                    means,
                    color=color,
                    shape=shape,
                    hollow=model not in ("all", "named"),
                    r=r,
                    label=label,
                    dodge=dodge,
                )
            )
        return plot(marks, x=Axis(column="pairs"), y=y, height=240)

    width = 640 if len(result.observed) > 6 * len(result.verdicts) else 300
    return condition_panels(result, result.verdicts, panel, conditions, width)


def _has_categories(result: FitResult | FitChoicesResult) -> bool:
    return any(categories_of(result, verdict.group) for verdict in result.verdicts)


@figure(FitResult, FitChoicesResult, when=_has_categories)
def categories(result: FitResult | FitChoicesResult) -> Chart:
    """The categories of the fit or of each group, over the ratings or the naming that they came from."""
    x = stimulus_axis(result.axis)
    if isinstance(result, FitResult) and not result.groups:
        return category_plot(result.categories, result.category_curves, x)
    groups = [each for each in result.groups or () if each.categories]
    titled = [(each.group, category_plot(each.categories, each.category_curves, x)) for each in groups]
    return panels(titled, min_width=340) if len(titled) > 1 else titled[0][1]


def _subjects_model(result: ComparisonResult) -> str | None:
    """This is the model, other than the null, that the most subjects' own BIC favors."""
    models = [model for model in dict.fromkeys(row.model for row in result.subjects) if model != "null"]
    wins = {
        model: sum(fit.subjects_best or 0 for fit in result.fits if fit.model == model) for model in models
    }
    return max(reversed(models), key=wins.__getitem__, default=None)


@figure(ComparisonResult, when=_subjects_model)
def subjects(
    result: ComparisonResult, *, model: str | None = None, conditions: list[str] | None = None
) -> Chart:
    """Each subject's gain in log likelihood over the null model, when fitted alone.

    The default `model` is the one that the most subjects' own BIC favors.
    """
    (model,) = chosen_models(result, [model or _subjects_model(result) or "null"])

    def panel(rows: list[SubjectFit]) -> Chart:
        named = len(rows) <= 30 and all(len(row.subject) <= 8 for row in rows)
        tips = [
            f"{row.subject}\nGain {text.signed(row.ll_gain, 1)}\nMemory SD {text.number(row.memory_sd)}"
            for row in rows
        ]
        about = {"subject": [row.subject for row in rows], "memory_sd": [row.memory_sd for row in rows]}
        x = [row.subject for row in rows] if named else range(len(rows))
        return plot(
            rule_y(0),
            dots(x, [row.ll_gain for row in rows], tips=tips, name=model_name(result, model), about=about),
            x=Axis(
                "Subject" if named else "Subjects, in order of gain", ticks=None if named else [], column=None
            ),
            y=Axis(f"LL gain over null: {model_name(result, model)}", zero=True, column="ll_gain_over_null"),
            height=210,
        )

    ranked = sorted((row for row in result.subjects if row.model == model), key=lambda row: row.ll_gain or 0)
    fitted = [each for each in result.verdicts if rows_of(each, ranked)]
    return condition_panels(result, fitted, lambda each: panel(rows_of(each, ranked)), conditions)
