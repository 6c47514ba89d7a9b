"""Where a fit's categories come from: ratings, naming counts, prototypes, a preset, or typed values."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from chromalex.arrays import Floats
from chromalex.color.munsell import parse_hue
from chromalex.color.spaces import StimulusSpace
from chromalex.errors import InputError
from chromalex.io.observations import NamingCounts, Ratings
from chromalex.library import Library
from chromalex.memory.axis import Axis, choose_axis
from chromalex.memory.category_fits import (
    RatingCurve,
    fit_goodness,
    naming_moments,
    rating_curve,
    sds_from_boundaries,
)
from chromalex.memory.geometry import TURN, HueCategories
from chromalex.memory.line_model import preset_categories
from chromalex.memory.presets import PRESETS, PresetName
from chromalex.memory.statistics import bins, cell_means, levels
from chromalex.memory.stimuli import (
    MOST_CATEGORIES,
    CategoryView,
    HueRange,
    MemoryCategory,
    Position,
    Stimulus,
    defined,
    distinct_names,
    in_field,
    listed,
    view_categories,
)
from chromalex.schema import Name, Record

CURVE_POINTS = 181
_MOST_POINTS_SHOWN = 360
_SOURCES = ("ratings", "naming", "prototypes", "typed", "preset")


class Prototype(Record):
    name: Name
    mean: Stimulus


class CategorySource(Record):
    """Give exactly one of `ratings`, `naming`, `prototypes`, `typed` and `preset`."""

    ratings: Name | None = None
    """The id of a dataset of goodness ratings."""
    naming: Name | None = None
    """The id of a dataset of naming counts."""
    prototypes: list[Prototype] | None = Field(None, min_length=2, max_length=MOST_CATEGORIES)
    typed: list[MemoryCategory] | None = Field(None, min_length=1, max_length=MOST_CATEGORIES)
    """Means and SDs in the trials' units."""
    preset: PresetName | None = None
    terms: list[Name] | None = Field(None, min_length=1, max_length=MOST_CATEGORIES)
    """The terms to take. Default: every rated term, or every term that is some stimulus's commonest name."""
    rating_scale: tuple[Position, Position] | None = None
    """The worst and the best possible rating. Default: 0 and 1, or else the lowest and highest given.
    If 1 is the best of 7, give [7, 1]."""
    boundaries: list[Stimulus] | None = Field(None, max_length=MOST_CATEGORIES)
    """One between each two neighboring prototypes. Default: halfway."""
    scale: float = Field(0.4, ge=0.01, le=10)
    """With prototypes: a category's SD over the distance to its boundary. The paper's are 0.35 to 0.44."""
    applicability: Literal["peak", "density"] | None = None
    """Default: `density` (Eq 5) for naming counts, whose moments describe densities; else `peak` (Eq 13)."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(getattr(self, source) is not None for source in _SOURCES) != 1:
            raise ValueError(f"give exactly one of {', '.join(_SOURCES)}.")
        if self.boundaries is not None and self.prototypes is None:
            raise ValueError("`boundaries` go with `prototypes`.")
        if self.terms and not (self.ratings or self.naming):
            raise ValueError("`terms` go with `ratings` or `naming`.")
        if self.rating_scale and not (self.ratings and self.rating_scale[0] != self.rating_scale[1]):
            raise ValueError("`rating_scale` goes with `ratings`, and is two different numbers.")
        return self


class NamingPoint(Record):
    term: str
    stimulus: float
    value: float
    """Mean goodness from 0 to 1, or the term's share of the answers."""
    se: float | None


class CategoryCurves(Record):
    measure: Literal["goodness", "naming"] | None
    """What `observed` holds."""
    rule: str
    x: list[float]
    goodness: list[list[float]]
    applicability: list[list[float]]
    observed: list[NamingPoint]


@dataclass(frozen=True)
class NamedCategories:
    names: tuple[str, ...]
    categories: HueCategories
    measure: Literal["goodness", "naming"] | None = None
    observed: Sequence[RatingCurve] = ()
    notes: list[str] = field(default_factory=list)

    @property
    def stimuli(self) -> Floats:
        """What a figure of these categories has to hold."""
        return np.concatenate([self.categories.mean, *(curve.stimulus for curve in self.observed)])

    def in_order(self) -> Self:
        """Along the axis, for categories that were fitted to answers."""
        order = np.argsort(self.categories.mean).tolist()
        names, observed = tuple(self.names[at] for at in order), [self.observed[at] for at in order]
        return replace(self, names=names, categories=self.categories.only(*order), observed=observed)

    def view(self, axis: Axis) -> list[CategoryView]:
        fitted = self.categories
        return view_categories(
            self.names, fitted.mean * axis.unit, fitted.sd * axis.unit, fitted.prior, axis.spectrum
        )

    def curves(self, axis: Axis, domain: tuple[float, float]) -> CategoryCurves:
        x, points = np.linspace(*domain, CURVE_POINTS), []
        for term, curve in zip(self.names, self.observed, strict=False):
            cell, once = bins(curve.stimulus, _MOST_POINTS_SHOWN), np.ones(len(curve.stimulus))
            stimulus, value = (
                cell_means(cell, each, once) for each in (curve.stimulus * axis.unit, curve.mean)
            )
            se = curve.se if len(value) == len(cell) else np.full(len(value), np.nan)
            rows = zip(stimulus, value, se, strict=True)
            points += [NamingPoint(term=term, stimulus=at, value=mean, se=defined(e)) for at, mean, e in rows]
        return CategoryCurves(
            measure=self.measure,
            rule=self.categories.rule,
            x=(x * axis.unit).tolist(),
            goodness=self.categories.goodness(x).T.tolist(),
            applicability=np.exp(self.categories.log_applicability(x)).T.tolist(),
            observed=points,
        )


def resolve_categories(
    sources: dict[str, CategorySource],
    space: StimulusSpace,
    stimuli: Floats,
    given: HueRange | None,
    library: Library,
) -> tuple[Axis, dict[str, NamedCategories]]:
    """The axis for trials with these `stimuli`, and each source's categories on it, by request field."""
    files: dict[str, Ratings | NamingCounts] = {}
    spectrum, covered = given.build() if given else None, [stimuli]
    for name, source in sources.items():
        with in_field(name):
            if source.ratings:
                files[name] = library.dataset(source.ratings, Ratings)
            elif source.naming:
                files[name] = library.dataset(source.naming, NamingCounts)
            elif source.preset:
                own = PRESETS[source.preset].spectrum()
                if spectrum and HueRange.of(spectrum) != HueRange.of(own):
                    raise InputError(
                        f"the preset {source.preset} lies on another spectrum. Use one for the whole fit."
                    )
                spectrum = own
            if space.kind == "munsell":
                means = [each.mean for each in source.prototypes or source.typed or []]
                covered.append(np.array([parse_hue(mean) for mean in means if isinstance(mean, str)]))
                covered += (
                    [files[name].stimulus] if name in files and files[name].space.kind == "munsell" else []
                )
    axis = choose_axis(space, np.concatenate(covered), spectrum)

    resolved = {}
    for name, source in sources.items():
        with in_field(name):
            found = _categories(source, files.get(name), axis)
        found = found.in_order() if name in files else found
        rule = source.applicability or ("density" if source.naming else "peak")
        resolved[name] = replace(found, categories=replace(found.categories, rule=rule))
    return axis, resolved


def from_rating_curves(curves: dict[str, RatingCurve], axis: Axis) -> NamedCategories:
    fits = {term: fit_goodness(curve, axis.geometry) for term, curve in curves.items()}
    notes = []
    for term, fit in fits.items():
        rated = curves[term].stimulus
        if not fit.settled or fit.explained < 0.5:
            doubt = "are not shaped like a bell of height 1, so that category describes them poorly"
        elif not (axis.period or rated[0] <= fit.mean <= rated[-1]):
            doubt = "put its prototype beyond the rated stimuli"
        else:
            continue
        notes.append(f"The ratings of {term!r} {doubt}. Check which end of the rating scale is the best.")
    means, sds = zip(*((fit.mean, fit.sd) for fit in fits.values()), strict=True)
    return NamedCategories(
        tuple(curves), HueCategories.of(axis.geometry, means, sds), "goodness", list(curves.values()), notes
    )


def _categories(source: CategorySource, file: Ratings | NamingCounts | None, axis: Axis) -> NamedCategories:
    if isinstance(file, Ratings):
        return _from_ratings(source, file, axis)
    if isinstance(file, NamingCounts):
        return _from_naming(source, file, axis)
    if source.prototypes:
        return _from_prototypes(source, source.prototypes, axis)
    typed = preset_categories(PRESETS[source.preset]) if source.preset else source.typed or []
    means = axis.given([category.mean for category in typed], "typed")
    sds, priors = [category.sd / axis.unit for category in typed], [category.prior for category in typed]
    names = distinct_names([category.name for category in typed], "typed")
    return NamedCategories(names, HueCategories.of(axis.geometry, means, sds, priors))


def _from_ratings(source: CategorySource, file: Ratings, axis: Axis) -> NamedCategories:
    lowest, highest = float(file.rating.min()), float(file.rating.max())
    if lowest == highest:
        raise InputError(f"every rating is {lowest:g}, so they say nothing about where a category lies.")
    worst, best = source.rating_scale or ((0, 1) if lowest >= 0 and highest <= 1 else (lowest, highest))
    goodness = (file.rating - worst) / (best - worst)
    if goodness.min() < 0 or goodness.max() > 1:
        raise InputError(
            f"rating_scale: the ratings run from {lowest:g} to {highest:g}, which is outside it."
        )
    (terms, term), subject = levels(file.term), levels(file.subject)[1]
    stimulus, curves = axis.place(file.stimulus, file.space), {}
    for name in _chosen(source.terms or terms, terms):
        rated = term == terms.index(name)
        curves[name] = rating_curve(subject[rated], stimulus[rated], goodness[rated])
        if len(curves[name].stimulus) < 3:
            raise InputError(f"{name!r} was rated at fewer than three stimuli. Leave it out with `terms`.")
    found = from_rating_curves(curves, axis)
    if not source.rating_scale and (worst, best) != (0, 1):
        found.notes.append(
            f"Ratings were taken to run from {worst:g} (worst) to {best:g} (best). If not, set the scale."
        )
    return found


def _from_naming(source: CategorySource, file: NamingCounts, axis: Axis) -> NamedCategories:
    named = file.counts.sum(axis=1) > 0
    stimuli, index = np.unique(axis.place(file.stimulus[named], file.space), return_inverse=True)
    if len(stimuli) < 2:
        raise InputError("naming: at least two stimuli must have been named.")
    counts = np.zeros((len(stimuli), len(file.terms)))
    np.add.at(counts, index, file.counts[named])
    share = counts / counts.sum(axis=1, keepdims=True)
    used = [term for term, column in zip(file.terms, share.T, strict=True) if column.any()]
    commonest = [
        file.terms[column]
        for column in np.flatnonzero((share == share.max(axis=1, keepdims=True)).any(axis=0))
    ]
    terms = _chosen(source.terms or commonest, used)
    share = share[:, [file.terms.index(term) for term in terms]]

    notes = []
    if not source.terms and len(used) > len(terms):
        notes.append(f"Left out, as no stimulus's commonest name: {listed(sorted({*used} - {*terms}))}.")
    cut = [term for term, ends in zip(terms, share[[0, -1]].T, strict=True) if ends.max() >= 0.5]
    if cut and not axis.period:
        notes.append(
            f"The named stimuli end inside {listed(cut)}. Such a category's mean and SD describe only the "
            "part that was shown, so its true prototype may lie further out."
        )
    unknown = np.full(len(stimuli), np.nan)
    observed = [RatingCurve(stimuli, column, unknown, unknown) for column in share.T]
    categories = HueCategories.of(axis.geometry, *naming_moments(stimuli, share, axis.geometry))
    return NamedCategories(terms, categories, "naming", observed, notes)


def _from_prototypes(source: CategorySource, prototypes: list[Prototype], axis: Axis) -> NamedCategories:
    names = distinct_names([prototype.name for prototype in prototypes], "prototypes")
    means = axis.given([prototype.mean for prototype in prototypes], "prototypes")
    if len(np.unique(means)) < len(means):
        raise InputError("prototypes: two are in the same place.")
    if source.boundaries:
        edges = axis.given(source.boundaries, "boundaries")
    else:
        ordered = np.append(np.sort(means), [means.min() + TURN] if axis.period else [])
        edges = (ordered[:-1] + ordered[1:]) / 2
    with in_field("boundaries"):
        categories = HueCategories.of(
            axis.geometry, means, sds_from_boundaries(means, edges, source.scale, axis.geometry)
        )
    rivals = np.sort(categories.log_applicability(edges), axis=1)[:, -2:]
    missed = np.ptp(rivals, axis=1).max() > 0.2
    notes = ["No set of widths puts every boundary where it was given, so some have moved."]
    return NamedCategories(names, categories, notes=notes if missed else [])


def _chosen(terms: Sequence[str], available: Sequence[str]) -> tuple[str, ...]:
    if len(terms) > MOST_CATEGORIES:
        raise InputError(f"there are {len(terms)} terms. Choose up to {MOST_CATEGORIES} with `terms`.")
    if missing := [term for term in terms if term not in available]:
        raise InputError(
            f"terms: the dataset has no answer for {listed(missing)}. It has {listed(available)}."
        )
    return distinct_names(terms, "terms")
