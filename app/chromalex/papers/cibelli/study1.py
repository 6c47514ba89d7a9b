"""Study 1 of Cibelli et al. (2016), recomputed: color reconstruction by English speakers."""

from dataclasses import dataclass

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.spaces import Line
from chromalex.errors import MissingSourceError
from chromalex.io.observations import Reconstructions
from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.memory import paper
from chromalex.memory.axis import Axis
from chromalex.memory.category_sources import CURVE_POINTS, CategoryCurves, from_rating_curves
from chromalex.memory.comparison import rival_categories
from chromalex.memory.estimation import Samples
from chromalex.memory.fitting import BiasCurve, ObservedBias, curve_rows
from chromalex.memory.geometry import LINE, HueCategories
from chromalex.memory.likelihood import Errors, Form, ReconstructionLikelihood
from chromalex.memory.magnitude_tests import NO_TESTS, MagnitudeTests, magnitude_tests
from chromalex.memory.presets import PRESETS
from chromalex.memory.statistics import levels
from chromalex.memory.stimuli import CategoryView, SpectrumView, view_spectrum
from chromalex.papers.cibelli.published import CibelliRequest, CibelliRow, beside
from chromalex.result import Result, Table
from chromalex.schema import Record
from chromalex.work import Work

_SOURCE = "cibelli"
_TITLES = {"null": "null", "only green": "green", "only blue": "blue", "all": "2-category"}


class Study1Fit(Record):
    condition: str
    model: str
    likelihood: Form
    """`paper` is the released procedure, `mixture` the model as stated. They differ with two categories."""
    memory_sd: float
    ll: float
    mse: float
    printed_ll: str | None
    printed_mse: str | None


class Study1Result(Result, MagnitudeTests):
    rows: list[CibelliRow]
    spectrum: SpectrumView | None
    categories: list[CategoryView]
    category_curves: CategoryCurves
    """Fig 4, top."""
    observed: list[ObservedBias]
    """Fig 4, bottom."""
    focused_range: tuple[float, float]
    """The targets that are fitted and tested."""
    fits: list[Study1Fit]
    curves: list[BiasCurve]
    """Fig 5. The model `all, as stated` is the mixture."""
    missing_source: str | None
    """The public data set that the ANOVA, the t-tests and the mixture need, until it has been added."""
    notes: list[str]

    def tables(self) -> dict[str, Table]:
        listed = self.model_dump(
            include={"rows", "fits", "categories", "observed", *MagnitudeTests.model_fields}
        )
        naming = [point.model_dump() for point in self.category_curves.observed]
        return {"rows": listed.pop("rows"), **listed, "curves": curve_rows(self.curves), "naming": naming}


@dataclass(frozen=True)
class _Inputs:
    summary: paper.Study1Summary
    trials: Reconstructions | None


def _load(request: CibelliRequest, library: Library) -> _Inputs:
    return _Inputs(
        paper.study1_summary(), library.study1().reconstructions if library.has_source(_SOURCE) else None
    )


def _recompute(request: CibelliRequest, inputs: _Inputs, work: Work) -> Study1Result:
    summary, trials = inputs.summary, inputs.trials
    axis = Axis(Line(), PRESETS["study1-english"].spectrum())
    named = from_rating_curves(summary.ratings, axis)
    targets = summary.position[summary.conditions["delayed"].index[paper.FOCUSED]]
    along = np.linspace(targets[0], targets[-1], CURVE_POINTS)
    fits, curves = [], []

    def fit(
        condition: str, name: str, model: ReconstructionLikelihood, weight: Floats, *printed: str | None
    ) -> None:
        found = model.fit(Samples.weighted(weight[None]))
        (values,), label = found.values, name if model.form == "paper" else f"{name}, as stated"
        fits.append(
            Study1Fit(
                condition=condition,
                model=name,
                likelihood=model.form,
                memory_sd=values[0] ** -0.5,
                ll=found.ll[0],
                mse=np.mean(
                    (summary.conditions[condition].bias[paper.FOCUSED] - model.bias(values, targets)) ** 2
                ),
                printed_ll=printed[0],
                printed_mse=printed[1],
            )
        )
        bias = model.bias(values, along).tolist()
        curves.append(BiasCurve(condition=condition, model=label, target=along.tolist(), bias=bias))

    for condition, by_hue in summary.conditions.items():
        errors, weight = _stand_ins(targets, by_hue)
        printed = zip(paper.TABLE_1_LL[condition], paper.TABLE_1_MSE[condition], strict=True)
        for (name, rival), values in zip(rival_categories(named).items(), printed, strict=True):
            fit(condition, name, ReconstructionLikelihood(errors, rival, "paper"), weight, *values)
        if trials:
            mixture = _mixture(trials, condition, targets[-1], named.categories)
            fit(condition, "all", mixture, np.ones(len(mixture.errors.error)), None, None)

    tests = _tests(trials, targets[-1]) if trials else NO_TESTS
    categories, floor = named.view(axis), summary.conditions["simultaneous"]
    return Study1Result(
        rows=_rows(categories, fits, tests),
        spectrum=view_spectrum(axis.spectrum),
        categories=categories,
        category_curves=named.curves(axis, (0, 1)),
        observed=[
            ObservedBias(condition=condition, target=summary.position[index], n=n, bias=bias, se=se)
            for condition, by_hue in summary.conditions.items()
            for index, n, bias, se in zip(by_hue.index, by_hue.n, by_hue.bias, by_hue.se, strict=True)
        ],
        focused_range=(targets[0], targets[-1]),
        fits=fits,
        curves=curves,
        **dict(tests),
        missing_source=None if trials else _SOURCE,
        notes=[
            "For Table 1, the released code replaces Eq 11's mixture by a single Gaussian, which is narrower "
            "near the boundary. The two agree for the null and one-category models.",
            f"Responses seem to be clipped to the range of the targets: at {summary.hues[floor.index[0]]}, "
            f"{floor.at_floor[0]:.0f} of {floor.n[0]:.0f} simultaneous responses equal the lowest value, so "
            "the bias there can only be positive.",
            *tests.noise_notes(),
        ],
    )


def _stand_ins(targets: Floats, by_hue: paper.BiasSummary) -> tuple[Errors, Floats]:
    """Two weighted trials for each hue with its n, mean and SD: all that a Gaussian likelihood reads."""
    n, bias, sd = (each[paper.FOCUSED] for each in (by_hue.n, by_hue.bias, by_hue.sd))
    error = bias[:, None] + np.outer(sd * np.sqrt(1 - 1 / n), [-1, 1])
    return Errors(targets, np.arange(len(targets)).repeat(2), error.ravel()), n.repeat(2) / 2


def _mixture(
    trials: Reconstructions, condition: str, last: float, categories: HueCategories
) -> ReconstructionLikelihood:
    (rows,) = np.nonzero((trials.condition == condition) & (trials.target < last + 1e-6))
    rows = rows[np.argsort(trials.target[rows])]
    targets, index = np.unique(trials.target[rows], return_inverse=True)
    return ReconstructionLikelihood(
        Errors(targets, index, (trials.response - trials.target)[rows]), categories
    )


def _tests(trials: Reconstructions, last: float) -> MagnitudeTests:
    rows = trials.target < last + 1e-6
    subject, delayed = levels(trials.subject[rows])[1], (trials.condition[rows] == "delayed").astype(int)
    return magnitude_tests(
        ("simultaneous", "delayed"),
        subject,
        delayed,
        trials.target[rows],
        (trials.response - trials.target)[rows],
        LINE,
    )


def _rows(categories: list[CategoryView], fits: list[Study1Fit], tests: MagnitudeTests) -> list[CibelliRow]:
    anova, t_tests = tests.anova, tests.t_tests
    rows, needs = [], None if anova else str(MissingSourceError(_SOURCE))
    for fit in fits:
        where = "Table 1" if fit.likelihood == "paper" else "As stated (Eq 11)"
        title = f"{where}, {fit.condition}, {_TITLES[fit.model]}"
        rows += [
            beside(f"{title}: LL", fit.ll, fit.printed_ll),
            beside(f"{title}: MSE", fit.mse, fit.printed_mse),
            beside(f"{title}: memory SD", fit.memory_sd),
        ]
    f_values = {effect.effect: effect.f for effect in anova}
    rows += [beside(f"ANOVA, {name}: F", f_values.get(name), f, needs) for name, f in paper.ANOVA_F.items()]
    significant = sum(test.significant for test in t_tests) if t_tests else None
    rows.append(beside("Paired t-tests: hues with p < 0.05 after Bonferroni", significant, note=needs))
    for category in categories:
        rows += [
            beside(f"Category {category.name}: mean", category.mean),
            beside(f"Category {category.name}: SD", category.sd),
        ]
    return rows


STUDY_1 = Analysis(
    kind="cibelli-1",
    summary="Cibelli et al. (2016), Study 1, recomputed: reconstruction by English speakers",
    request=CibelliRequest,
    result=Study1Result,
    load=_load,
    run=_recompute,
    route="GET /studies/cibelli-1",
)
