"""The colors that a study can use, and two languages' categories over them."""

from dataclasses import dataclass, replace

import numpy as np

from chromalex.arrays import Bools, Floats, Ints
from chromalex.color.chips import chips
from chromalex.color.colorimetry import xyy_to_lab
from chromalex.color.display import in_gamut, lab_to_srgb
from chromalex.color.munsell import MunsellColor
from chromalex.errors import InputError
from chromalex.experiments.prediction.categories import (
    Basis,
    CategorySource,
    category_source,
    fit_categories,
    half_categories,
    has_single_answers,
    term_weights,
)
from chromalex.memory.gaussian import GaussianCategories, posterior
from chromalex.memory.presets import PRESETS, Preset
from chromalex.naming.common import on_one_palette, restrict
from chromalex.naming.data import Naming, as_language
from chromalex.naming.language import Language


@dataclass(frozen=True)
class Stimuli:
    # Empty for colors that have no notation.
    munsell: tuple[str, ...]
    lab: Floats
    hex: tuple[str, ...]
    in_gamut: Bools
    # Named in both languages.
    named: Bools
    on_chips: bool
    # Where the model has each stimulus, n by d: in CIELAB, or along a hue line.
    points: Floats
    delta_e_per_unit: float
    sources: tuple[CategorySource, ...]
    categories: tuple[GaussianCategories, ...]
    # The same from halves of the naming data: 0 and 1 are the halves of one split, 2 and 3 of the next.
    halves: tuple[tuple[GaussianCategories, ...], ...] = ()
    # Without halves: why there are none, and what to do about it.
    no_sample_size: str | None = None
    # A public source to add, where sources are all that is lacking.
    missing_source: str | None = None

    def advantage(self, pairs: Ints, memory_sd: float) -> Floats:
        """How much nearer, in ΔE, a target's reconstruction is to the target than to the distractor.

        The last axis of `pairs` holds two stimuli, each the target in turn. The result adds a first axis, for
        the two languages.
        """
        sd = memory_sd / self.delta_e_per_unit
        used = np.bincount(pairs.ravel(), minlength=len(self.points)) > 0
        place = used.cumsum()[pairs] - 1
        points = self.points[used]
        distractors, leads = points.T.take(place[..., ::-1], axis=1), []
        for own in self.categories:
            remembered = posterior(own, points, sd).mean.T
            to_target = np.sqrt(np.square(remembered - points.T).sum(axis=0))
            to_distractor = np.sqrt(np.square(remembered.take(place, axis=1) - distractors).sum(axis=0))
            leads.append(to_distractor - to_target[place])
        return np.array(leads) * self.delta_e_per_unit


def study_stimuli(a: Naming | Language | str, b: Naming | Language | str, basis: Basis) -> Stimuli:
    """The colors that two languages both name, or the hue line of two presets."""
    for field, given in (("a", a), ("b", b)):
        if isinstance(given, str) and given not in PRESETS:
            raise InputError(
                f"{field}: {given[:60]!r} is not a preset. Give naming data, a Language, or one of: "
                f"{', '.join(PRESETS)}."
            )
    if isinstance(a, str) and isinstance(b, str):
        return _hue_line(PRESETS[a], PRESETS[b])
    if isinstance(a, str) or isinstance(b, str):
        raise InputError(
            f"a, b: '{a if isinstance(a, str) else b}' is a hue-line preset, which has no categories off its "
            "line. Give two presets or two languages. English on all chips is marjieh-english."
        )
    wholes = as_language(a), as_language(b)
    sources = tuple(category_source(language, basis) for language in wholes)
    # Categories that were fitted to different colors would differ even within one language.
    first, second = on_one_palette(*wholes)
    languages = [
        replace(restrict(one, other), name=one.name) for one, other in [(first, second), (second, first)]
    ]
    table, on_chips = first.palette.under("C"), first.on_chips
    no_sample_size, missing_source = _why_no_sample_size(languages, sources, basis)
    halves = [] if no_sample_size else [half_categories(each, seed) for seed, each in enumerate(languages)]
    return Stimuli(
        munsell=chips().munsell if on_chips else (),
        lab=table.lab,
        hex=table.hex,
        in_gamut=chips().in_gamut if on_chips else in_gamut(lab_to_srgb(table.lab)),
        named=languages[0].named & languages[1].named,
        on_chips=on_chips,
        points=table.lab,
        delta_e_per_unit=1.0,
        sources=sources,
        categories=tuple(fit_categories(table.lab, term_weights(each, basis)) for each in languages),
        halves=tuple(zip(*halves, strict=True)),
        no_sample_size=no_sample_size,
        missing_source=missing_source,
    )


def _why_no_sample_size(
    languages: list[Language], sources: tuple[CategorySource, ...], basis: Basis
) -> tuple[str | None, str | None]:
    """What keeps the categories from resting on single answers, and the source to add if that would do."""
    if basis == "mode-map":
        return "Mode maps overstate the effect. For a sample size, leave out `basis`.", None
    for language, source in zip(languages, sources, strict=True):
        if not (source.missing_source or has_single_answers(language)):
            return (
                f"{language.name} is only a map of one term for each chip, which overstates the "
                "effect. A sample size needs several speakers' own answers for each chip: upload those, or "
                "choose another language."
            ), None
    missing = [each for each in sources if each.missing_source]
    if not missing:
        return None, None
    names = " and ".join(dict.fromkeys(each.name for each in missing))
    wanted = list(dict.fromkeys(each.missing_source for each in missing))
    return (
        f"The single answers for {names} have not been added, and a mode map "
        f"overstates the effect. For a sample size, add {' and '.join(map(repr, wanted))}."
    ), wanted[0]


def _hue_line(a: Preset, b: Preset) -> Stimuli:
    if a.hue_range != b.hue_range:
        raise InputError(
            f"a, b: '{a.name}' and '{b.name}' lie on different hue lines. "
            "Use two of english, berinmo and himba."
        )
    spectrum = a.spectrum()
    return Stimuli(
        munsell=tuple(str(MunsellColor(hue, spectrum.value, spectrum.chroma)) for hue in spectrum.hues),
        lab=xyy_to_lab(spectrum.xyy),
        hex=spectrum.hex,
        in_gamut=spectrum.in_gamut,
        named=np.ones(len(spectrum.hues), dtype=bool),
        on_chips=False,
        points=spectrum.positions[:, None],
        delta_e_per_unit=spectrum.length,
        sources=tuple(CategorySource(id=p.name, name=p.title, fitted_to="preset") for p in (a, b)),
        categories=(a.categories(), b.categories()),
        no_sample_size="The widths of a hue-line preset's categories, which set the size of the "
        "effect, were not measured from single answers. For a sample size, choose two languages that name "
        "the chips.",
    )
