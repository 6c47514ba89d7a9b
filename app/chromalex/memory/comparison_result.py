"""What a comparison of models reports, for reconstruction and 2AFC alike."""

from collections.abc import Sequence
from typing import Any, Self

from pydantic import Field

from chromalex.memory.axis import FitAxis
from chromalex.memory.estimation import (
    Unit,
)
from chromalex.result import Provenance, Result, Table
from chromalex.schema import Record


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
    axis: FitAxis
    verdicts: list[FitVerdict]
    fits: list[PooledFit]
    subjects: list[SubjectFit]
    notes: list[str]
    """What a reader of the fit should know, starting with the notes on its data's import."""

    def with_provenance(self, provenance: Provenance) -> Self:
        notes = list(dict.fromkeys(provenance.import_notes + self.notes))
        return self.model_copy(update={"provenance": provenance, "notes": notes})

    def tables(self) -> dict[str, Table]:
        return {"fits": _flat(self.fits), "subjects": _flat(self.subjects)}


def _flat(fits: Sequence[_Estimates]) -> Table:
    """With an interval as two columns, and without the columns that no row fills."""
    rows = []
    for fit in fits:
        row: dict[str, Any] = {"subject": None} | fit.model_dump() | {"on_bound": " ".join(fit.on_bound)}
        for name, (low, high) in row.pop("intervals", {}).items():
            row |= {f"{name}_low": low, f"{name}_high": high}
        rows.append(row)
    names = dict.fromkeys(name for row in rows for name in row)
    filled = [name for name in names if any(row.get(name) is not None for row in rows)]
    return [{name: row.get(name) for name in filled} for row in rows]
