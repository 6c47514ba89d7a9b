"""How W rises with the work done and with k, and how a proof's bounds close on it."""

import numpy as np

from chromalex.figures import (
    DASHED,
    SERIES,
    Axis,
    Chart,
    band,
    dots,
    figure,
    labels,
    line,
    panels,
    plot,
    rule_y,
    text,
)
from chromalex.partitions.bounds.tolerance import TOLERANCE
from chromalex.partitions.figures.live import ProofProgress, SearchProgress
from chromalex.partitions.proofs.certify import CertifyResult
from chromalex.partitions.proofs.optima import OptimaResult
from chromalex.partitions.results import OptimizeResult

_WORK = {"search": "Descents", "rkk": "Restarts", "pso": "Evaluations of W", "pam": "Starts", "cec": "Starts"}
_MOST_DOTS = 60
# A log axis has no room for a gap of zero.
_LEAST_GAP = TOLERANCE / 10


@figure(OptimizeResult, SearchProgress)
def convergence(result: OptimizeResult | SearchProgress, *, optimum: float | None = None) -> Chart:
    """The best W so far, by the work done.

    `optimum` is a W to mark, such as a proved one.
    """
    work, w = [step.work for step in result.trace], [step.w for step in result.trace]
    levels = w + ([] if optimum is None else [optimum])
    low, high = min(levels, default=0), max(levels, default=0)
    room = (high - low) * 0.08 if high - low > 1e-6 else 1
    tips = [f"W {text.fixed(step.w)} after {step.work:,}" for step in result.trace]
    rising = isinstance(result, SearchProgress) or result.ranked_by_w
    return plot(
        None if optimum is None else rule_y(optimum, dash=(3, 3), text="optimum"),
        line(work, w, step=True, name="W"),
        dots(work, w, r=3, tips=tips) if len(w) < _MOST_DOTS else None,
        x=Axis(_WORK[result.method], (1, max([10, *work])), log=True),
        y=Axis("Best W so far" if rising else "W of the method's choice", (low - room, high + room)),
        height=lambda width: min(width, 400),
    )


@figure(CertifyResult, ProofProgress)
def bounds(result: CertifyResult | ProofProgress) -> Chart:
    """The best partition's W and the upper bound, closing on the optimum.

    A gap under 0.0001 is drawn at 0.0001.
    """
    # The bound before any work is so loose that it would flatten the rest.
    trace = result.trace[1:] if len(result.trace) > 3 else result.trace
    steps, lower = [point.steps for point in trace], [point.w for point in trace]
    upper = [point.upper_bound for point in trace]
    gaps = [max(point.upper_bound - point.w, _LEAST_GAP) for point in trace]
    x, room = Axis("Solver steps", (0, max(100, steps[-1]))), max(gaps[0], TOLERANCE) * 0.08

    between = plot(
        band(steps, lower, upper, opacity=0.1, name=None),
        line(steps, lower, label="Best partition"),
        line(steps, upper, label="Upper bound", color=SERIES[1], dash=DASHED),
        dots([steps[-1]] * 2, [lower[-1], upper[-1]], r=3, name=None),
        x=x,
        y=Axis("W", (lower[0] - room, upper[0] + room)),
        height=240,
    )
    decades = [10.0**power for power in range(-3, 7)]
    gap = plot(
        rule_y(TOLERANCE, dash=(3, 3), name="Proved below this"),
        labels([0], TOLERANCE, "proved below this", dx=6, dy=-6, align="left"),
        line(steps, gaps, name="Gap", about={"exact_gap": np.subtract(upper, lower)}),
        dots(steps[-1:], gaps[-1:], r=3, name=None),
        x=x,
        y=Axis("Upper bound − W", (_LEAST_GAP / 2, max(gaps[0], 0.01) * 2), ticks=decades, log=True),
        height=240,
    )
    return panels([("The optimum lies between", between), ("The gap", gap)], min_width=300)


@figure(OptimaResult)
def growth(result: OptimaResult) -> Chart:
    """The highest W, by the number of categories.

    Hollow points are not proved.
    """
    k, w = [each.k for each in result.optima], [each.w for each in result.optima]
    tips = [f"k = {each.k}\nW = {text.fixed(each.w, 4)}" for each in result.optima]
    proved = {"proved": [each.proved for each in result.optima]}
    hollow = [not each.proved for each in result.optima]
    return plot(
        line(k, w, name="W"),
        dots(k, w, hollow=hollow, tips=tips, picks=k, about=proved),
        x=Axis("Categories, k", column="k"),
        y="W",
    )
