"""The methods of partitions, mode maps and efficiency."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.palette import Palette
from chromalex.naming.data import Naming
from chromalex.naming.information.comparison import set_up
from chromalex.naming.information.shipped import shipped_prior
from chromalex.naming.language import Language
from chromalex.naming.mapping import MapSettings, apply_settings
from chromalex.service.bundles.methods.wording import Used, Writer, counted, listed, percent

_SPACES = {"cielab": "CIELAB", "cieluv": "CIELUV", "cam16ucs": "CAM16-UCS", "oklab": "Oklab"}
_INDEX_NAMES = {
    "ari": "the adjusted Rand index",
    "sj": "the split/join distance",
    "nmi": "normalized mutual information",
    "vi": "the variation of information",
    "jaccard": "the Jaccard index",
    "fm": "the Fowlkes-Mallows index",
}
_INDICES = listed(_INDEX_NAMES.values())
_OPTIMIZERS = {
    "search": "iterated descent in four chains, with a budget of {starts:,} descents",
    "rkk": "{starts:,} greedy descents from random labels (Regier et al., 2007)",
    "pso": "{starts:,} particle swarms over category centers (Jraissati & Douven, 2017)",
    "pam": "partitioning around medoids from {starts:,} random starts, which does not itself maximize W",
    "cec": "cross-entropy clustering from {starts:,} random starts, which does not itself maximize W",
}
_TIES = {
    "frequency": "went to the term used most in the language",
    "alphabetical": "went to the first term by alphabet",
    "random": "were settled by lot",
    "unnamed": "were left unnamed",
}


def _colors(palette: Palette) -> str:
    weighted = ", weighted" * (palette.weights is not None)
    if palette.grid is None:
        return f"{len(palette):,} colors (CIELAB under {palette.white}{weighted})"
    same = palette.lab.tobytes() == Palette.wcs().lab.tobytes()
    coordinates = "from the Munsell renotation" if same else "as supplied"
    return f"the 330 World Color Survey chips (Kay et al., 2009; CIELAB {coordinates}{weighted})"


def _w(used: Used) -> Iterator[str]:
    weight = f"{used['s_weight']:g}·" * (used["s_weight"] != 1)
    standard = (used["s_weight"], used["similarity_scale"], used["color_space"]) == (1, 0.001, "cielab")
    source = "adapted from " * (not standard) + "Regier et al., 2007"
    yield (
        f"Well-formedness was W = {weight}S + D ({source}), where S sums the similarity of pairs "
        "within categories, D sums one minus that of pairs across them, and similarity is "
        f"exp(−{used['similarity_scale']:g}·d²) for a distance d in {_SPACES[used['color_space']]}."
    )


def _optimize(used: Used) -> Iterator[str]:
    yield f"We partitioned {_colors(used.data['palette'])} into at most {used['k']} categories."
    yield from _w(used)
    search = _OPTIMIZERS[used["method"]].format(starts=used["starts"])
    renewed = ", renewed while the chains disagreed" * bool(used["persist"] and used["method"] == "search")
    yield f"The partition was found by {search}{renewed}."
    if used.result.own_choice:
        yield "Of those starts, we kept the one with the highest W."
    if used.result.stopped_by == "time_limit":
        yield f"A time limit of {used['time_limit']:g} s stopped the search before its budget was spent."
    elif agreeing := used.result.chains_agreeing:
        yield f"The best W was reached by {agreeing} of the four chains."
    yield "The method is a heuristic, and does not prove the partition optimal."


def _certify(used: Used) -> Iterator[str]:
    result = used.result
    yield (
        f"We sought the best partition of {_colors(used.data['palette'])} into at most {used['k']} "
        "categories."
    )
    yield from _w(used)
    yield (
        f"Branch and cut on a semidefinite relaxation gave an upper bound on W of {result.upper_bound:,.4f}."
    )
    if result.proved:
        yield f"That proves the partition found (W = {result.w:,.4f}) optimal to within 0.001."
    else:
        limit = result.stopped_by.replace("_", " ")
        yield (
            f"It stopped at its {limit}, {result.gap:.3g} above the partition found, which is not proved "
            "optimal."
        )


def _sweep(used: Used) -> Iterator[str]:
    palettes = used.data["palettes"]
    colors = map(_colors, [palettes] if isinstance(palettes, Palette) else palettes.values())
    yield (
        f"We searched by iterated descent for the partitions of {listed(colors)} that have the highest "
        "well-formedness, W = a·S + D with similarity exp(−c·d²) (Regier et al., 2007), for every "
        f"combination of k = {listed(used['k'], 50)}; a = {listed(used['s_weight'], 50)}; c = "
        f"{listed(used['similarity_scale'], 50)}; and distances in "
        f"{listed(_SPACES[each] for each in used['color_space'])}."
    )
    which = "that have k modal terms" if used["match"] == "same-terms" else "of any number of terms"
    yield f"Each was compared with the mode maps of the languages {which}, by {_INDICES}."


def mode_map(used: Used, parameter: str = "language") -> Iterator[str]:
    """Says how a language's map was made, by the request's settings or by those that it came with."""
    given = {name: used[name] for name in MapSettings.model_fields if name in used.settings}
    # In a function's request, the map's seed is apart from that of the analysis.
    given |= used.settings.get("settings") or used.settings.get("mode_map") or {}
    language = used.data[parameter]
    # Two partitions that are compared may be of any length, which `apply_settings` would refuse.
    if isinstance(language, Naming) or language.data:
        language = apply_settings(language, MapSettings(**given))
    size = f"{counted(language.k, 'term')} on {counted(int(language.named.sum()), language.unit)}"
    if language.source in ("optimum", "partition"):
        yield (
            f"“{language.name}” put {language.named.sum():,} colors in "
            f"{counted(language.k, 'category', 'categories')}."
        )
        return
    if language.palette.grid is None:
        size += f", in CIELAB under {language.palette.white}"
    rules, unit = language.rules, language.unit
    steps = [f"ties {_TIES[rules.ties]}"]
    if rules.keep and language.data:
        steps.append(f"only {listed(language.data.terms[term] for term in sorted(rules.keep))} counted")
    if rules.min_chips > 1:
        fate = (
            "gave way to the next most frequent"
            if rules.minor == "reassign"
            else f"left their {unit}s unnamed"
        )
        steps.append(f"terms that were modal on fewer than {rules.min_chips} {unit}s {fate}")
    if rules.min_agreement:
        steps.append(f"{unit}s with under {percent(rules.min_agreement)} agreement were left unnamed")
    yield (
        f"The mode map of {language.name} ({size}) gave each {unit} its most frequent term; "
        f"{'; '.join(steps)}."
    )


def _scored_map(used: Used) -> Iterator[str]:
    yield from mode_map(used)
    yield from _w(used)
    if palette := used.data.get("palette"):
        yield f"It was scored on {_colors(palette)}."


def _rotations(used: Used, result: Any) -> Iterator[str]:
    if result:
        partial = ", where the map stayed on named chips" * bool(getattr(result, "unscored", None))
        yield (
            "W was computed again with the map rotated in hue, in steps of "
            f"{counted(used['step'], 'column')}{partial}."
        )


def _baseline(_: Used, result: Any) -> Iterator[str]:
    yield (
        f"The baseline was {result.samples:,} random Voronoi clusterings with as many centers as the map "
        "has terms (Jraissati & Douven, 2017)."
    )
    if result.optimum_w is not None:
        yield (
            "The optimum for that number of terms was "
            f"{'proved' if result.optimum_proved else 'the best found by search'}."
        )
    if result.indices and result.against:
        yield f"Likeness to “{result.against.name}” was measured by {_INDICES}."


def _rank(_: Used, result: Any) -> Iterator[str]:
    yield (
        f"It was ranked among {result.of} languages{' with as many terms' * result.same_terms}, on the "
        f"colors that they share with it, by W in standard deviations above {result.samples:,} random "
        "clusterings."
    )


def _nearest(_: Used, result: Any) -> Iterator[str]:
    yield (
        f"It was compared with {counted(result.compared, 'other language')} on the colors that both name, by "
        f"{_INDICES}; the nearest are by {_INDEX_NAMES[result.index]}."
    )


def _assess(used: Used) -> Iterator[str]:
    yield from _scored_map(used)
    for name, part in (
        ("rotations", _rotations),
        ("baseline", _baseline),
        ("rank", _rank),
        ("nearest", _nearest),
    ):
        yield from part(used, getattr(used.result, name))


def _resample(used: Used) -> Iterator[str]:
    result = used.result
    yield from _scored_map(used)
    yield (
        f"The {percent(result.level)} percentile intervals are from {result.samples:,} bootstrap samples of "
        f"{'the speakers' if result.unit == 'speakers' else 'the answers to each color'}, each mapped by "
        "the same rules."
    )
    if result.unit != "speakers":
        yield "The data do not tell speakers apart, so the intervals ignore the differences between them."
    yield from _rotations(used, result if result.rotations else None)


def _compare(used: Used) -> Iterator[str]:
    yield from chain(mode_map(used, "a"), mode_map(used, "b"))
    yield f"They were compared on the {used.result.shared_chips:,} colors that both name, by {_INDICES}."
    yield from _w(used)


def _prior(used: Used, weights: Floats | None) -> str:
    """Goes by the weights that were used, if they are known, since the default depends on the colors."""
    colors, given = used.result.colors, used.data["prior"]
    if weights is not None and np.allclose(weights, weights[0], atol=0):
        return "uniform"
    if weights is not None and colors.palette is None:
        shipped = shipped_prior()[np.array(colors.numbers) - 1]
        if np.allclose(weights, shipped / shipped.sum()):
            return "the mean capacity-achieving prior of 95 World Color Survey languages (Kay et al., 2009)"
    given = list(given.values()) if isinstance(given, dict) else given
    members = given if isinstance(given, list | tuple) else [given]
    if any(isinstance(each, Language | Naming) for each in members):
        return "inferred from naming, as the mean capacity-achieving prior"
    return "given as weights"


def _bottleneck(used: Used, weights: Floats | None) -> Iterator[str]:
    colors = used.result.colors
    yield (
        "Efficiency was that of the information bottleneck (Zaslavsky et al., 2018) on "
        f"{len(colors.numbers):,} {'colors' if colors.palette else 'Munsell chips'}, with meanings "
        "proportional to exp(−ΔE²/128) in CIELAB."
    )
    yield f"The prior was {_prior(used, weights)}."
    coarse = f", on {colors.cells} k-means cells" if colors.cells else ""
    yield (
        f"The frontier was traced by annealing β from 8,192 to 1{coarse}; it is the best found, not a "
        "proved bound."
    )


def _efficiency(used: Used) -> Iterator[str]:
    result = used.result
    yield from _bottleneck(used, np.array(result.prior))
    if result.languages:
        yield (
            f"We scored {listed((row.name for row in result.languages), 6)} by complexity, accuracy, the "
            "loss of efficiency and gNID, by surprisal (Gibson et al., 2017), and by communicative cost "
            "(Regier et al., 2015)."
        )
    if bare := sum(row.basis == "partition" for row in result.languages):
        yield (
            f"Of these, {bare:,} had no single answers and {'was' if bare == 1 else 'were'} scored as a "
            "partition."
        )
    if any(row.equated for row in result.languages):
        intervals = any(each.low is not None for row in result.languages for each in row.equated.values())
        jackknife = f", with {percent(result.level)} jackknife intervals over speakers" * intervals
        yield f"Scores were equated to {result.speakers} speakers for each color{jackknife}."
    if fewer := [row.name for row in result.languages if row.equated and row.speakers < result.speakers]:
        yield (
            f"{listed(fewer, 6)} had fewer speakers than that, so those scores are extrapolated along "
            "a + b/√n."
        )


def _optimal_system(used: Used) -> Iterator[str]:
    # The result does not hold its prior, and an inferred one takes long to find again.
    prior = set_up(used.data["language"] or (), used.data["prior"], used.data["colors"], optima=False).prior
    yield from _bottleneck(used, None if isinstance(prior, list) else prior)
    fitted = (
        f", the value fitted to {used.result.score.name}"
        if used["beta"] is None and used.result.score
        else ""
    )
    yield f"The optimal system is that at β = {used.result.optimal.beta:.5g}{fitted}."


WRITERS: dict[str, Writer] = {
    "optimize": _optimize,
    "certify": _certify,
    "sweep": _sweep,
    "language": _scored_map,
    "rotations": lambda used: chain(_scored_map(used), _rotations(used, used.result)),
    "baseline": lambda used: chain(_scored_map(used), _baseline(used, used.result)),
    "language-optimum": lambda used: chain(_scored_map(used), _baseline(used, used.result)),
    "rank": lambda used: chain(_scored_map(used), _rank(used, used.result)),
    "nearest": lambda used: chain(mode_map(used), _nearest(used, used.result)),
    "assess": _assess,
    "resample": _resample,
    "compare": _compare,
    "efficiency": _efficiency,
    "frontier": _efficiency,
    "optimal-system": _optimal_system,
}
