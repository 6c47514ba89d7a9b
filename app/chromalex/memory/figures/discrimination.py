"""The model's accuracy in two-alternative forced choice, by class of pair and by pair."""

from collections import defaultdict

from pydantic import RootModel

from chromalex.figures import (
    INK,
    SERIES,
    Axis,
    Chart,
    Drawable,
    Mark,
    bars,
    dots,
    figure,
    panels,
    plot,
    rule_x,
    rule_y,
    segments,
    text,
)
from chromalex.figures.marks import Values
from chromalex.memory.discrimination import PairClass, PairGroup
from chromalex.memory.figures.parts import CLASS_NAMES, class_name
from chromalex.memory.presets import PRESETS
from chromalex.memory.simulation import GroupAccuracy, TwoAfcResult
from chromalex.result import Provenance

_CLASSES = Axis(categories=list(CLASS_NAMES.values()), column="pairs")
_STYLES = {"across": (INK, "square"), "good": (SERIES[1], "circle"), "poor": (SERIES[2], "triangle")}


class AccuracyByLanguage(Drawable):
    """Several simulations of 2AFC, to be drawn side by side."""

    results: dict[str, TwoAfcResult]
    """Each under the heading of its panel."""

    @property
    def provenance(self) -> RootModel[list[Provenance | None]]:
        """An exported figure says where each of the results came from."""
        return RootModel([result.provenance for result in self.results.values()])


Simulated = TwoAfcResult | AccuracyByLanguage


def _classed(simulated: Simulated) -> dict[str, TwoAfcResult]:
    results = {"": simulated} if isinstance(simulated, TwoAfcResult) else simulated.results
    return {title: result for title, result in results.items() if result.groups}


def _compared(simulated: Simulated) -> dict[str, TwoAfcResult]:
    results = _classed(simulated).items()
    return {
        title: each for title, each in results if any(group.observed is not None for group in each.groups)
    }


def _published_errors(result: TwoAfcResult) -> dict[PairGroup, float]:
    """The speakers' standard errors, which are known where their accuracies are a preset's."""
    observed = result.provenance and result.provenance.request.get("observed")
    return next((each.observed_se for each in PRESETS.values() if each.observed == observed), None) or {}


def _baseline(x: Values, y: Values) -> Mark:
    return dots(x, y, label="No categories", color="#767676", shape="diamond", hollow=True, r=7)


@figure(TwoAfcResult, AccuracyByLanguage, when=_compared)
def range_matched(simulated: Simulated) -> Chart:
    """The speakers' accuracy in each class of pair, beside the model's after range matching."""
    results = _compared(simulated)
    seen = [each.observed for one in results.values() for each in one.groups if each.observed is not None]
    # Bars rise from chance, unless that would hide one.
    y = Axis("Proportion correct", (0.5 if min(seen) > 0.5 else 0, 0.9 if max(seen) <= 0.85 else 1))

    def panel(title: str, result: TwoAfcResult) -> tuple[str, Chart]:
        groups = [each for each in result.groups if each.observed is not None]
        x, errors = [CLASS_NAMES.get(each.group, "Within") for each in groups], _published_errors(result)
        speakers = bars(
            x,
            [each.observed for each in groups],
            error=[errors.get(each.group) for each in groups],
            color="#c4c4c4",
            dodge=(0, 2),
            label="Speakers (± SE)" if errors else "Speakers",
        )
        matched = [each.range_matched for each in groups]
        model = bars(x, matched, color=SERIES[1], dodge=(1, 2), label="Model, range-matched")
        heading = filter(None, [title, "" if result.mse is None else f"MSE {text.fixed(result.mse, 5)}"])
        return ": ".join(heading), plot(
            speakers, model, x=Axis(column="pairs") if "Within" in x else _CLASSES, y=y, height=210
        ).about(language=title or None, mse=result.mse)

    return panels((panel(*each) for each in results.items()), min_width=210)


@figure(TwoAfcResult, AccuracyByLanguage, when=_classed)
def accuracy(simulated: Simulated) -> Chart:
    """The model's raw accuracy in each class of pair, with and without its categories."""
    classes = {
        title: [each for each in result.groups if each.group in CLASS_NAMES]
        for title, result in _classed(simulated).items()
    }
    values = [
        0.5,
        *(p for groups in classes.values() for each in groups for p in (each.p_correct, each.p_baseline)),
    ]

    def panel(groups: list[GroupAccuracy]) -> Chart:
        x = [CLASS_NAMES[each.group] for each in groups]
        return plot(
            rule_y(0.5, dash=(3, 3), label="Chance"),
            _baseline(x, [each.p_baseline for each in groups]),
            dots(x, [each.p_correct for each in groups], color=SERIES[1], r=4, label="Model"),
            x=_CLASSES,
            y=Axis("Proportion correct", (min(values) - 0.005, max(values) + 0.005)),
            height=210,
        )

    return panels(((title, panel(groups)) for title, groups in classes.items()), min_width=210)


@figure(TwoAfcResult)
def pairs(result: TwoAfcResult) -> Chart:
    """The model's raw accuracy for each pair, once with each of its members as the target."""
    # Rows go by number, so that a pair given twice has two.
    rows, names, trials = [str(row) for row in range(len(result.pairs))], {}, defaultdict(list)
    for row, pair in zip(rows, result.pairs, strict=True):
        target = pair.target_hue or text.number(pair.target, 4)
        distractor = pair.distractor_hue or text.number(pair.distractor, 4)
        names[row] = f"{target} – {distractor}"
        trials[pair.pair_class].append((pair.p_correct, row, target))
        trials[pair.class_reversed].append((pair.p_reversed, row, distractor))

    def of_class(kind: PairClass | None) -> Mark:
        (x, y, targets), (color, shape) = (
            zip(*trials[kind], strict=True),
            _STYLES.get(kind or "", (INK, "circle")),
        )
        tips = [f"Target {target}: {text.fixed(p, 4)}" for p, _, target in trials[kind]]
        return dots(
            x,
            y,
            color=color,
            shape=shape,
            r=4.5,
            label=class_name(kind, "Model"),
            tips=tips,
            about={"target": targets},
        )

    correct, reverse = [pair.p_correct for pair in result.pairs], [pair.p_reversed for pair in result.pairs]
    return plot(
        rule_x(0.5, dash=(3, 3), label="Chance"),
        segments(correct, rows, reverse, rows, color="#b5b5b5", width=1),
        _baseline([pair.p_baseline for pair in result.pairs], rows),
        map(of_class, trials),
        x=Axis("Proportion correct, raw", grid=True),
        y=Axis(categories=rows, ticks=names, column="pair"),
    )
