"""Studies 2 and 3 of Cibelli et al. (2016), recomputed: 2AFC in English, Berinmo and Himba."""

from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from chromalex.analysis import analysis
from chromalex.arrays import Floats
from chromalex.memory.category_fits import sds_from_boundaries
from chromalex.memory.discrimination import (
    PAPER_GRID,
    PairClass,
    Panel,
    RangeMatchedFit,
    classify_pairs,
    fit_range_matched,
)
from chromalex.memory.gaussian import GaussianCategories, Rule
from chromalex.memory.geometry import LINE, HueCategories
from chromalex.memory.line_model import boundaries
from chromalex.memory.presets import PRESETS, Preset
from chromalex.memory.stimuli import CategoryView, SpectrumView, positions, view_categories, view_spectrum
from chromalex.papers.cibelli import published
from chromalex.papers.cibelli.published import CibelliRow, agreement, beside
from chromalex.result import Result
from chromalex.schema import Record
from chromalex.tables import frame

Procedure = Literal["released", "as stated", "no categories"]

_PRESETS = [PRESETS[language] for language in ("english", "berinmo", "himba")]
_RELEASED_RULE = (
    "The released code passes each category's variance where a normal density expects an SD, so its "
    "applicability is almost a step, and for English and Berinmo that step is not at the speakers' boundary."
)
_RANGE_MATCHING = "Range matching stretches the model's raw accuracies, all near 0.5, to the observed range."


class LanguageCurves(Record):
    language: str
    title: str
    categories: list[CategoryView]
    boundary: float
    """Where speakers' naming changes."""
    boundary_hue: str | None
    crossover: dict[Procedure, float]
    """Where the model's does."""
    x: list[float]
    applicability: dict[Procedure, list[list[float]]]


class StudyAccuracy(Record):
    comparison: str | None
    """In Study 2, the language that English is compared with."""
    speakers: str
    labels: list[str]
    observed: list[float]
    se: list[float] | None


class StudyFit(Record):
    comparison: str | None
    speakers: str
    procedure: Procedure
    model: str | None
    """The language whose categories are used."""
    memory_sd: float | None
    on_bound: bool
    mse: float
    printed: str | None
    """The printed MSE that this reproduces."""
    raw: list[float]
    range_matched: list[float]


class _DiscriminationResult(Result):
    rows: list[CibelliRow]
    observed: list[StudyAccuracy]
    fits: list[StudyFit]
    notes: list[str]

    def tables(self) -> dict[str, pd.DataFrame]:
        seen = {(each.comparison, each.speakers): each for each in self.observed}
        means = [
            pd.DataFrame(
                fit.model_dump(include={"comparison", "speakers", "procedure", "model"})
                | {"pairs": data.labels, "observed": data.observed, "se": data.se or np.nan}
                | {"raw": fit.raw, "range_matched": fit.range_matched}
            )
            for fit in self.fits
            for data in [seen[fit.comparison, fit.speakers]]
        ]
        fits = frame(self.fits).drop(columns=["raw", "range_matched"])
        return {"rows": frame(self.rows), "fits": fits, "means": pd.concat(means, ignore_index=True)}

    def headlines(self) -> list[str]:
        return agreement(self.rows)


class Study2Result(_DiscriminationResult):
    """This is Study 2, on discrimination in three languages, recomputed beside its printed values."""

    spectrum: SpectrumView | None
    languages: list[LanguageCurves]
    """Fig 6. `observed` and `fits` are Fig 7 and Table 2."""
    probed: list[tuple[float, float]]
    """The two stretches of the spectrum that the pairs come from."""

    def tables(self) -> dict[str, pd.DataFrame]:
        curves = [
            pd.DataFrame(
                {
                    "language": each.language,
                    "procedure": procedure,
                    "term": category.name,
                    "position": each.x,
                    "applicability": curve,
                }
            )
            for each in self.languages
            for procedure, curves in each.applicability.items()
            for category, curve in zip(each.categories, curves, strict=True)
        ]
        return super().tables() | {"applicability": pd.concat(curves, ignore_index=True)}


class Study3Result(_DiscriminationResult):
    """`observed` and `fits` are Fig 9."""


def _panel(
    model: str, procedure: Procedure, pairs: Floats, mean_index: ArrayLike, observed: ArrayLike
) -> Panel:
    """Means over `pairs`, as the categories of the language `model` predict them under a procedure."""
    rule: Rule = "released" if procedure == "released" else "peak"
    categories = HueCategories.from_gaussians(PRESETS[model].categories(rule))
    categories = categories.only() if procedure == "no categories" else categories
    return Panel(categories, pairs[0], pairs[1] - pairs[0], np.asarray(mean_index), np.asarray(observed))


def _both_orders(study: int, language: str, procedure: Procedure) -> Floats:
    """The targets and the distractors at a language's boundary."""
    hues = [
        hue for pair in published.stimulus_pairs(study, language, procedure == "released") for hue in pair
    ]
    target = positions(hues, PRESETS[language].spectrum(), "pairs")
    return np.array([target, target.reshape(-1, 2)[:, ::-1].ravel()])


def _other(comparison: str, language: str) -> str:
    return comparison if language == "english" else "english"


def _fit_study_2(procedure: Procedure, swapped: bool) -> list[StudyFit]:
    panels, names = [], []
    for (comparison, speakers), observed in published.STUDY_2_OBSERVED.items():
        pairs = np.hstack([_both_orders(2, boundary, procedure) for boundary in ("english", comparison)])
        model = _other(comparison, speakers) if swapped else speakers
        # Each boundary's pairs come within first, and its means come across first.
        panels.append(_panel(model, procedure, pairs, np.repeat([1, 0, 3, 2], 8), observed))
        printed = published.TABLE_2[comparison][_other(comparison, speakers), _other(comparison, model)]
        names.append((comparison, speakers, model, printed))
    found = fit_range_matched(panels, PAPER_GRID[:1] if procedure == "no categories" else PAPER_GRID)
    return [_study_fit(fit, procedure, *each) for fit, each in zip(found, names, strict=True)]


def _study_fit(
    found: RangeMatchedFit,
    procedure: Procedure,
    comparison: str | None,
    speakers: str,
    model: str,
    printed: str,
) -> StudyFit:
    baseline = procedure == "no categories"
    return StudyFit(
        comparison=comparison,
        speakers=speakers,
        procedure=procedure,
        model=None if baseline else model,
        memory_sd=None if baseline else found.memory_sd,
        on_bound=found.on_bound,
        mse=found.mse,
        printed=printed if procedure == "released" else None,
        raw=found.raw.tolist(),
        range_matched=found.matched.tolist(),
    )


def _mse_row(fit: StudyFit, where: str) -> CibelliRow:
    comparison = f", {fit.comparison.title()}-English comparison" if fit.comparison else ""
    model = f", {fit.model.title()} model" if fit.model else ""
    procedure, note = f"{where} (released)" if fit.printed else fit.procedure.capitalize(), None
    if fit.printed and fit.comparison and fit.model:
        row, column = (_other(fit.comparison, each).title() for each in (fit.speakers, fit.model))
        note = f"Printed under {row} data, {column} model."
    return beside(
        f"{procedure}{comparison}, {fit.speakers.title()} data{model}: MSE", fit.mse, fit.printed, note
    )


@analysis
def study2() -> Study2Result:
    """Recompute Study 2 of Cibelli et al. (2016): discrimination across languages.

    The table `rows` has each `label` with its `published` and `computed` value, and whether it `agrees`.
    `fits` has each model's `memory_sd` and `mse` (Table 2), `means` the `observed`, `raw` and `range_matched`
    accuracies (Fig 7), and `applicability` each term's by `position` (Fig 6).
    """
    rows, fits = [], []
    for procedure in get_args(Procedure):
        for swapped in (False,) if procedure == "no categories" else (False, True):
            found = _fit_study_2(procedure, swapped)
            fits += found
            rows += [_mse_row(fit, "Table 2") for fit in found]
            if procedure != "no categories":
                label = f"{procedure.capitalize()}, {'swapped' if swapped else 'native'} models: memory SD"
                note = "At the end of the grid." if found[0].on_bound else None
                rows.append(beside(label, found[0].memory_sd, note=note))

    languages = [_curves(preset) for preset in _PRESETS]
    rows += [row for language in languages for row in _boundary_rows(language)]
    spans = (_both_orders(2, language, "as stated") for language in ("berinmo", "english"))
    return Study2Result(
        rows=rows,
        observed=[
            StudyAccuracy(
                comparison=comparison,
                speakers=speakers,
                labels=[
                    f"{kind} {'-'.join(PRESETS[language].terms)}"
                    for language in ("english", comparison)
                    for kind in ("across", "within")
                ],
                observed=observed.tolist(),
                se=None if (se := published.STUDY_2_SE.get((comparison, speakers))) is None else se.tolist(),
            )
            for (comparison, speakers), observed in published.STUDY_2_OBSERVED.items()
        ],
        fits=fits,
        notes=[
            "In each half of the printed Table 2 the two languages are exchanged. The labels here are the "
            "true ones, and each value is paired with the printed number that it reproduces.",
            _RELEASED_RULE,
            "The released code has two pairs that differ from Table 5: English 5BG-2.5B for 5BG-2.5BG, and "
            "Berinmo 5GY-10GY for 10Y-5GY.",
            "As stated, the swapped models are best at the smallest memory SD tried, where categories barely "
            "act. That is why the English model beats the Himba one on the Himba data: the spacing of the "
            "stimuli, with no categories at all, fits those data best.",
            _RANGE_MATCHING,
        ],
        spectrum=view_spectrum(_PRESETS[0].spectrum()),
        languages=languages,
        probed=[(span.min(), span.max()) for span in spans],
    )


def _boundary_rows(language: LanguageCurves) -> list[CibelliRow]:
    first, second = language.categories
    own = sds_from_boundaries(np.array([first.mean, second.mean]), np.array([language.boundary]), 1, LINE)
    note = (
        f"The authors' SDs, which the fits use, give {first.sd / second.sd:.4f}. Nothing fixes their scale."
    )
    return [
        beside(
            f"{language.title}: SD ratio from the prototypes and the boundary", own[0] / own[1], note=note
        ),
        beside(f"{language.title}: position of the speakers' boundary", language.boundary),
        *(
            beside(f"{language.title}, {name}: model's boundary", at)
            for name, at in language.crossover.items()
        ),
    ]


def _curves(preset: Preset) -> LanguageCurves:
    x, stated = np.linspace(0, 1, 251), preset.categories()
    variants: dict[Procedure, GaussianCategories] = {
        "as stated": stated,
        "released": preset.categories("released"),
    }
    return LanguageCurves(
        language=preset.name,
        title=preset.title,
        categories=view_categories(preset.terms, stated.mean, stated.sd, stated.prior, preset.spectrum()),
        boundary=preset.position(preset.boundary or 0.0),
        boundary_hue=preset.boundary,
        crossover={name: boundaries(each, 0, 1)[0] for name, each in variants.items()},
        x=x.tolist(),
        applicability={name: np.exp(each.log_applicability(x)).T.tolist() for name, each in variants.items()},
    )


@analysis
def study3() -> Study3Result:
    """Recompute Study 3 of Cibelli et al. (2016): good and poor exemplars.

    The tables `rows`, `fits` and `means` are as in `study2`, and hold Fig 9.
    """
    classes = get_args(PairClass)
    observed = [
        StudyAccuracy(
            comparison=None,
            speakers=preset.name,
            labels=["across", "good exemplar", "poor exemplar"],
            observed=list((preset.observed or {}).values()),
            se=list((preset.observed_se or {}).values()),
        )
        for preset in _PRESETS
    ]
    fits = []
    for procedure in get_args(Procedure):
        # Nothing is fitted here: the memory SD is the one that Study 2 found for the native models.
        memory_sd = _fit_study_2(procedure, swapped=False)[0].memory_sd or PAPER_GRID[0]
        for preset, data in zip(_PRESETS, observed, strict=True):
            name, pairs = preset.name, _both_orders(3, preset.name, procedure)
            index = [classes.index(each) for each in classify_pairs(preset.categories(), *pairs)]
            (found,) = fit_range_matched(
                [_panel(name, procedure, pairs, index, data.observed)], np.array([memory_sd])
            )
            fits.append(_study_fit(found, procedure, None, name, name, published.FIGURE_9_MSE[name]))
    notes = [
        "The memory SD is Study 2's, for the native models under the same procedure.",
        "Without categories the order of a pair does not matter, so good and poor exemplars come out equal.",
        _RANGE_MATCHING,
    ]
    return Study3Result(
        rows=[_mse_row(fit, "Fig 9") for fit in fits], observed=observed, fits=fits, notes=notes
    )
