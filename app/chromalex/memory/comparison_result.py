"""What a comparison of models reports, for reconstruction and 2AFC alike."""

import re
from collections.abc import Sequence
from typing import Any, Self

import pandas as pd
from pydantic import Field

from chromalex.memory.axis import FitAxis
from chromalex.memory.design import Unit
from chromalex.memory.factors import BARE_NUMBER
from chromalex.memory.finding_records import Finding, Findings
from chromalex.memory.models import Model
from chromalex.memory.stimuli import listed
from chromalex.result import Provenance, Result
from chromalex.schema import Record
from chromalex.tables import frame

ESTIMATES = ("memory_sd", "concentration", "category_weight", "lapse", "swap", "similarity_scale")
_LINES_SHOWN = 8
_MEASURES = {"cv_ll": "held-out log likelihood", "bic": "BIC", "mse": "MSE"}


class ModelView(Record):
    """This describes a model, and says what it needs of the trials."""

    name: str
    title: str
    about: str
    citation: str
    spaces: list[str]
    needs_targets: bool
    needs_categories: bool

    @classmethod
    def of(cls, model: Model) -> Self:
        return cls(
            name=model.name,
            title=model.title or model.name,
            about=" ".join((type(model).__doc__ or "").partition("\n\n")[0].split()),
            citation=model.citation,
            spaces=list(model.spaces),
            needs_targets=model.needs_targets,
            needs_categories=model.needs_categories,
        )


class _Estimates(Record):
    group: str | None = None
    condition: str
    model: str
    trials: int | None = None
    memory_sd: float | None = None
    """On the circle, 1/√κ in the result's units."""
    concentration: float | None = None
    """κ of the memory trace, on the circle."""
    category_weight: float | None = None
    lapse: float | None = None
    """The share of responses that are guesses."""
    swap: float | None = None
    """The share that are responses to a non-target."""
    similarity_scale: float | None = None
    estimates: dict[str, float] = Field(default_factory=dict)
    """The model's other parameters, which the tables have as columns."""
    ll: float | None = None
    """On the circle, of densities per radian."""
    ll_gain: float | None = None
    """Over the null model."""
    aic: float | None = None
    bic: float | None = None
    cv_ll: float | None = None
    """With each subject's trials scored by a fit to other subjects. One subject's are held out in folds."""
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
    """Of each parameter, by the jackknife; or with `bootstrap`, by expanded percentiles, and of `ll_gain`."""
    unconverged_refits: int | None = None


class FitVerdict(Record):
    group: str | None
    condition: str
    trials: int | None
    subjects: int
    resampled: Unit
    """What the error bars, the intervals and the findings are over."""
    best: dict[str, str]
    """The winning model by each of `cv_ll`, `bic`, `aic` and `mse` that applies; ties go to the simpler."""
    indistinguishable: list[str] = Field(default_factory=list)
    """The models whose `cv_ll` is not reliably under the best, by a t test at 1 - `confidence`."""

    @property
    def measure(self) -> str | None:
        """This is the soundest measure that the fits have."""
        return next((each for each in _MEASURES if each in self.best), None)

    @property
    def winner(self) -> str | None:
        return self.best.get(self.measure or "")


class ComparisonResult(Findings, Result):
    """A comparison has the findings, and each model's fit to each condition, pooled and by subject."""

    axis: FitAxis
    factor: str | None = None
    """The column of which each `condition` is a level, if that is one column with another name."""
    models: list[ModelView] = Field(default_factory=list)
    verdicts: list[FitVerdict]
    fits: list[PooledFit]
    subjects: list[SubjectFit]
    notes: list[str]
    """What a reader of the fit should know, starting with the notes on its data's import."""

    def with_provenance(self, provenance: Provenance) -> Self:
        notes = list(dict.fromkeys(provenance.import_notes + self.notes))
        return self.model_copy(update={"provenance": provenance, "notes": notes})

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"fits": _table(self.fits), "subjects": _table(self.subjects)} | self.finding_tables()

    def headlines(self) -> list[str]:
        lines = [*map(self._finding_line, self.findings)] or [*map(self._verdict_line, self.verdicts)]
        more, where = len(lines) - _LINES_SHOWN, "findings" if self.findings else "verdicts"
        return lines[:_LINES_SHOWN] + [f"and {more} more in `{where}`"] * (more > 0)

    def _verdict_line(self, verdict: FitVerdict) -> str:
        name = self._title_of(verdict.group, verdict.condition)
        if not (measure := verdict.measure):
            return f"{name}: no model could be range-matched"
        fits = [fit for fit in self.fits if (fit.group, fit.condition) == (verdict.group, verdict.condition)]
        best = next(fit for fit in fits if fit.model == verdict.best[measure])
        line = f"{name}: “{best.model}”" + f" is best by {_MEASURES[measure]}" * (len(fits) > 1)
        if best.memory_sd is not None:
            line += f", with memory SD {best.memory_sd:.3g} (in {self.axis.unit})"
        if best.beats_null is not None:
            line += f"; it {'beats' if best.beats_null else 'does not reliably beat'} the null model "
            line += f"(gain {best.cv_gain:.1f}, SE {best.cv_gain_se:.1f})"
        if verdict.indistinguishable:
            line += f"; it cannot be told from {listed(verdict.indistinguishable)}"
        return line

    def _finding_line(self, finding: Finding) -> str:
        where = self._title_of(finding.group, finding.condition)
        where = (
            "" if (finding.question == "growth" and not finding.group) or where == "all" else f" ({where})"
        )
        # Only a finding that rests on less than held-out subjects has to say so in a summary.
        return f"{finding.question}{where}: {finding.answer}. {finding.text.partition(' This rests on ')[0]}"

    def _title_of(self, group: str | None, condition: str) -> str:
        """Names a condition, and tells a bare number what it is a level of."""
        is_bare = self.factor and BARE_NUMBER.fullmatch(condition)
        return title(group, f"{self.factor} {condition}" if is_bare else condition)


def title(group: str | None, condition: str) -> str:
    """Names a condition, after its group if it has one."""
    return f"{group}, {condition}" if group else condition


def _table(fits: Sequence[_Estimates]) -> pd.DataFrame:
    """The table has an interval as two columns, and lacks the columns that no row fills."""
    rows: list[dict[str, Any]] = [{"subject": None} | dict(fit) for fit in fits]
    for row, fit in zip(rows, fits, strict=True):
        row |= {"on_bound": " ".join(fit.on_bound), **row.pop("estimates")}
        for name, (low, high) in row.pop("intervals", {}).items():
            row |= {f"{name}_low": low, f"{name}_high": high}
    table = frame(rows).dropna(axis="columns", how="all")
    # Rows can have different numbers of categories, whose columns belong together.
    kinds = [re.sub(r"_\d+", "", name) for name in table.columns]
    return table.iloc[:, sorted(range(len(kinds)), key=lambda at: kinds.index(kinds[at]))]
