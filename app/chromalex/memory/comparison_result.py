"""What a comparison of models reports, for reconstruction and 2AFC alike."""

from collections.abc import Sequence
from typing import Self

import pandas as pd
from pydantic import Field

from chromalex.memory.axis import FitAxis
from chromalex.memory.estimation import Unit
from chromalex.result import Provenance, Result
from chromalex.schema import Record
from chromalex.tables import frame

_VERDICTS_SHOWN = 6


class _Estimates(Record):
    group: str | None = None
    condition: str
    model: str
    """`null`, `only NAME`, `all`, `all weighted` (with a fitted category weight) or `swapped`."""
    trials: int | None = None
    memory_sd: float | None = None
    """On the circle, 1/√κ in the result's units."""
    concentration: float | None = None
    """κ of the memory trace, on the circle."""
    category_weight: float | None = None
    lapse: float | None = None
    similarity_scale: float | None = None
    ll: float | None = None
    """On the circle, of densities per radian."""
    ll_gain: float | None = None
    """Over the null model."""
    aic: float | None = None
    bic: float | None = None
    cv_ll: float | None = None
    """With each subject's trials scored by a fit to other subjects."""
    converged: bool
    on_bound: list[str]
    """The parameters that ended at a limit of the search."""


class SubjectFit(_Estimates):
    subject: str


class PooledFit(_Estimates):
    parameters: int
    mse: float | None = None
    """Between the observed and the predicted means."""
    cv_gain: float | None = None
    """`cv_ll` less the null model's."""
    cv_gain_se: float | None = None
    """Its standard error between subjects."""
    beats_null: bool | None = None
    """Whether the subjects' `cv_gain` is above 0 by a two-sided t test at 1 - `confidence`."""
    subjects_best: int | None = None
    """The number of subjects whose own BIC is lowest under this model."""
    intervals: dict[str, tuple[float, float]] = Field(default_factory=dict)
    """Bootstrap intervals (expanded percentiles), of each parameter and of `ll_gain`."""
    unconverged_refits: int | None = None


class FitVerdict(Record):
    group: str | None
    condition: str
    trials: int | None
    subjects: int
    resampled: Unit
    """What the error bars and the bootstrap are over."""
    best: dict[str, str]
    """The winning model by each of `bic`, `aic`, `cv_ll` and `mse` that applies; ties go to the simpler."""


class ComparisonResult(Result):
    """A comparison has each model's fit to each condition, pooled and by subject, and the winners."""

    axis: FitAxis
    verdicts: list[FitVerdict]
    fits: list[PooledFit]
    subjects: list[SubjectFit]
    notes: list[str]
    """What a reader of the fit should know, starting with the notes on its data's import."""

    def with_provenance(self, provenance: Provenance) -> Self:
        notes = list(dict.fromkeys(provenance.import_notes + self.notes))
        return self.model_copy(update={"provenance": provenance, "notes": notes})

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"fits": _table(self.fits), "subjects": _table(self.subjects)}

    def headlines(self) -> list[str]:
        lines = [self._headline(verdict) for verdict in self.verdicts[:_VERDICTS_SHOWN]]
        more = len(self.verdicts) - len(lines)
        return lines + [f"and {more} more in `verdicts`"] * bool(more)

    def _headline(self, verdict: FitVerdict) -> str:
        name, measure = title(verdict.group, verdict.condition), "bic" if "bic" in verdict.best else "mse"
        if measure not in verdict.best:
            return f"{name}: no model could be range-matched"
        key = verdict.group, verdict.condition, verdict.best[measure]
        best = next(fit for fit in self.fits if (fit.group, fit.condition, fit.model) == key)
        line = f"{name}: “{best.model}” is best by {measure.upper()}"
        if best.memory_sd is not None:
            line += f", with memory SD {best.memory_sd:.3g} (in {self.axis.unit})"
        if best.beats_null is not None:
            line += f"; it {'beats' if best.beats_null else 'does not reliably beat'} the null model on "
            line += (
                f"{verdict.subjects} held-out subjects (gain {best.cv_gain:.1f}, SE {best.cv_gain_se:.1f})"
            )
        return line


def title(group: str | None, condition: str) -> str:
    """Names a condition, after its group if it has one."""
    return f"{group}, {condition}" if group else condition


def _table(fits: Sequence[_Estimates]) -> pd.DataFrame:
    """The table has an interval as two columns, and lacks the columns that no row fills."""
    rows = [{"subject": None} | fit.model_dump(exclude={"intervals"}) for fit in fits]
    for row, fit in zip(rows, fits, strict=True):
        row["on_bound"] = " ".join(fit.on_bound)
        for name, (low, high) in getattr(fit, "intervals", {}).items():
            row |= {f"{name}_low": low, f"{name}_high": high}
    return frame(rows).dropna(axis="columns", how="all")
