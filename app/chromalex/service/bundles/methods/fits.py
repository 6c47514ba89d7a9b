"""The methods of fits to memory trials."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from chromalex.io.frames import Observations
from chromalex.io.rows import EVERYONE
from chromalex.memory.category_sources import Categories
from chromalex.memory.comparison_result import ComparisonResult
from chromalex.memory.data import Choices, Ratings
from chromalex.memory.design import ENOUGH_SUBJECTS
from chromalex.memory.selection import in_conditions
from chromalex.naming.data import Naming
from chromalex.service.bundles.methods.references import in_text
from chromalex.service.bundles.methods.wording import Used, Writer, counted, listed, percent

_QUESTIONS = {
    "hue-bias": "whether the bias depends on hue (an F test with the Huynh-Feldt correction)",
    "categories": "whether it follows the categories (against the same categories moved to other places)",
    "growth": "whether it grows across conditions",
    "language": "whether each group's own categories explain its bias better than the other group's",
}
# These have no paper to cite, so the paragraph says what they are.
_OF_CIRCLES = {
    "drift": "added a bias that needs no categories: a rotation and the first harmonic of hue",
    "smooth": "described the bias and the log of the noise's SD by Fourier series of the target",
}
_OF_LINES = {
    "drift": "added a bias that needs no categories: an offset and a slope",
    "smooth": "described the bias and the log of the noise's SD by smooth curves of the target",
}
_OF_CHOICES = {
    "drift": "let sensitivity vary smoothly with hue, and added a bias that needs no categories",
    "smooth": "described both sensitivity and bias by smooth curves of hue",
}


def _fit(used: Used) -> Iterator[str]:
    result, trials = used.result, used.data["trials"]
    paper, on_line = (
        "paper" in (used["models"] or []) or used["likelihood"] == "paper",
        result.axis.kind == "line",
    )
    yield _rows(result, "reconstruction trial", f"on a {result.axis.kind}", _subjects(used, trials))
    if factors := result.crossed or used["factors"] or [result.factor] * bool(result.factor):
        yield f"The conditions were the {'crossed ' * bool(factors[1:])}levels of {listed(factors)}."
    yield from _kept(used)
    if used["target_range"]:
        yield "Only targets from {} to {} were fitted.".format(*used["target_range"])
    yield f"We fitted {_models(result)} by maximum likelihood, {_separately(result)}."
    parts = [f"{'normal' if on_line else 'von Mises'} noise about the target"]
    if any(fit.lapse is not None for fit in result.fits):
        parts.append("a rate of uniform guesses (Zhang & Luck, 2008)")
    if any(fit.swap is not None for fit in result.fits):
        parts.append("a rate of responses to non-targets (Bays et al., 2009)")
    yield f"The null model had {listed(parts)}."
    if parts[1:] and result.models[1:]:
        yield f"The other models had {'those rates' if parts[2:] else 'that rate'} too."
    yield from _defined(result, _OF_LINES if on_line else _OF_CIRCLES)
    if on_line and trials.has_targets and (not paper if used["censoring"] is None else used["censoring"]):
        yield "An end of the response range that three or more responses equaled was treated as censoring."
    if used["likelihood"] == "paper":
        yield "The likelihood was the single Gaussian behind Table 1 of that paper (Cibelli et al., 2016)."
    yield from _categories(used)
    yield from _comparison(used)
    if result.anova:
        yield (
            "The absolute mean bias was also tested by analysis of variance and t tests (Cibelli et al., "
            "2016)."
        )
    yield from _across_conditions(used)


def _fit_choices(used: Used) -> Iterator[str]:
    result, choices = used.result, used.data["choices"]
    yield _rows(
        result,
        "two-alternative forced choice",
        f"on a {result.axis.kind}",
        _subjects(used, choices),
    )
    yield from _kept(used)
    yield "A choice was modeled as that of the stimulus nearer to a noisy memory (Cibelli et al., 2016)."
    if result.method == "range-matched":
        yield (
            f"We fitted {_models(result)} to the mean accuracies by least squares, after matching the range "
            "of the predictions to that of the data, as that paper did."
        )
        yield from _categories(used)
        return
    yield (
        f"We fitted {_models(result)} by binomial maximum likelihood, with no lapses, {_separately(result)}."
    )
    yield from _defined(result, _OF_CHOICES)
    yield from _categories(used)
    yield from _comparison(used)


def _rows(result: ComparisonResult, noun: str, where: str, subjects: int) -> str:
    cells = [", ".join(filter(None, (each.group, each.condition))) for each in result.verdicts]
    counts, sizes = [each.trials for each in result.verdicts], {each.subjects for each in result.verdicts}
    amount = f"{noun}s" if None in counts else counted(sum(filter(None, counts)), noun)
    sentence = f"We analyzed {amount} {where} (unit: {result.axis.unit})"
    if cells[1:]:
        sentence += f" in {len(cells)} conditions ({listed(f'“{cell}”' for cell in cells)})"
    if subjects:
        sentence += f", from {counted(subjects, 'subject')}"
    if subjects > 1 and cells[1:]:
        each = max(sizes) if len(sizes) == 1 else f"{min(sizes)} to {max(sizes)}"
        sentence += f", with {each} in each condition"
    return f"{sentence}."


def _subjects(used: Used, data: Observations) -> int:
    """Counts those who were fitted, or gives 0 if the data do not say who answered."""
    rows, result = in_conditions(data.frame, used["conditions"]), used.result
    if (rows["subject"] == EVERYONE).all():
        return 0
    if isinstance(data, Choices):  # a name that two groups share is two subjects
        return len(rows[["group", "subject"]].drop_duplicates())
    return len({fit.subject for fit in result.subjects}) or rows["subject"].nunique()


def _defined(result: ComparisonResult, definitions: Mapping[str, str]) -> Iterator[str]:
    fitted = {fit.model for fit in result.fits}
    for each in result.models:
        if each.name in fitted and not each.citation and each.name != "null":
            if each.name in definitions:
                yield f"“{each.title}” {definitions[each.name]}."
            elif each.about:
                yield f"“{each.title}” was a model of our own: {each.about[0].lower()}{each.about[1:]}"


def _kept(used: Used) -> Iterator[str]:
    if used["conditions"]:
        yield f"Only trials of {listed(f'“{name}”' for name in used['conditions'])} were kept."


def _models(result: ComparisonResult) -> str:
    fitted = {fit.model for fit in result.fits}
    # The null model's sources are cited with the parts of it that were used.
    cited = [
        (each.title, each.citation * (each.name != "null")) for each in result.models if each.name in fitted
    ]
    named = []
    for citation, alike in groupby(cited, key=lambda pair: pair[1]):
        named += [f"“{title}”" for title, _ in alike]
        named[-1] += f" ({in_text(citation)})" * bool(citation)
    return f"the model{'s' * (len(named) > 1)} {listed(named, most=40)}"


def _separately(result: ComparisonResult) -> str:
    where = "to each condition" if result.verdicts[1:] else "to all trials"
    return f"{where}, pooled over subjects" + " and for each subject" * bool(result.subjects)


def _categories(used: Used) -> Iterator[str]:
    given = {
        f"The categories of “{name}”": each for name, each in (used.data["group_categories"] or {}).items()
    }
    if used.data["categories"] is not None:
        given["The other groups' categories" if given else "The categories"] = used.data["categories"]
    for whose, each in given.items():
        source = each if isinstance(each, Categories) else Categories(each)
        yield f"{whose} {_category_source(source)}, and {_applicability(source, used)}."
    if given and any(fit.category_weight is not None for fit in used.result.fits):
        yield "A weight on the categories' precision was fitted."


def _applicability(source: Categories, used: Used) -> str:
    """The rule moves the boundaries between categories, and can change a finding."""
    if source.rule == "peak":
        return "each applied to a stimulus in proportion to its curve scaled to a height of 1"
    as_published = "trials" in used.data and "paper" in (used["models"] or [])
    by_extent = isinstance(source.answers, Naming) and not as_published
    weighted = ", weighted by the range that its term covers" * by_extent
    return f"each applied to a stimulus in proportion to its density{weighted}"


def _category_source(source: Categories) -> str:
    settings = source.settings
    terms = f" of {listed(settings.terms)}" if settings.terms else ""
    if isinstance(source.answers, Ratings):
        return f"were curves fitted to mean goodness ratings{terms}"
    if source.answers:
        return f"had the mean and spread of each term's share of the naming answers{terms}"
    if settings.preset:
        return f"were those of “{settings.preset}” (Cibelli et al., 2016)"
    names = listed(each.name for each in settings.typed or settings.prototypes or [])
    if settings.typed:
        return f"({names}) had fixed means and SDs"
    between = "given boundaries" if settings.boundaries else "boundaries halfway between them"
    return (
        f"({names}) had fixed prototypes and {between}, with SDs of about {settings.scale:g} of that distance"
    )


def _comparison(used: Used) -> Iterator[str]:
    result, level = used.result, percent(used["confidence"])
    if len({fit.model for fit in result.fits}) > 1 and any(fit.cv_ll is not None for fit in result.fits):
        held = _either({each.subjects > 1 for each in result.verdicts}, "where there was only one")
        yield f"Models were compared by their log likelihood on held-out {held}, in up to 20 folds."
    over = _either(
        {each.resampled == "subjects" for each in result.verdicts},
        f"with fewer than {ENOUGH_SUBJECTS} subjects",
    )
    if any(fit.intervals for fit in result.fits):
        how = f"{used['bootstrap']:,} bootstrap refits" if used["bootstrap"] else "a jackknife"
        yield f"Parameters have {level} intervals from {how} over {over}."
    if asked := dict.fromkeys(each.question for each in result.findings if each.effect is not None):
        yield (
            "From a smooth curve of the bias, less a drift that needs no categories and refitted with "
            f"{over} left out, we tested {listed(_QUESTIONS[each] for each in asked)}, with {level} "
            "intervals and no correction for the number of tests."
        )


def _either(by_subject: set[bool], when: str) -> str:
    return (
        f"subjects (trials {when})" if len(by_subject) > 1 else "subjects" if True in by_subject else "trials"
    )


def _across_conditions(used: Used) -> Iterator[str]:
    result, vary = used.result, used["vary"] or {}
    if not result.joint_fits:
        return
    titles = {model.name: model.title for model in result.models}
    models = listed(f"“{titles.get(each.model, each.model)}”" for each in result.joint_fits)
    stated = [f"{name} {_varies(how)}" for name, how in vary.items() if name != "*"]
    stated.append(f"every {'other ' * bool(stated)}parameter {_varies(vary.get('*', 'free'))}")
    if used["method"] != "bayes":
        yield f"We also fitted {models} across all conditions at once, with {listed(stated, 41)}."
        return
    yield f"We also fitted {models} hierarchically across conditions and subjects, with {listed(stated, 41)}."
    changed = f", changed for {listed(used['priors'])}" if used["priors"] else ""
    yield f"The priors were Chromalex's defaults{changed}; the table `priors` states them."
    yield "Four chains of the No-U-Turn sampler (Hoffman & Gelman, 2014) ran in NumPyro (Phan et al., 2019)."
    for each in result.joint_fits:
        title = titles.get(each.model, each.model)
        if each.refused:
            yield f"“{title}” did not converge, and is not reported."
        else:
            yield (
                f"“{title}” had {each.draws:,} draws, R-hat up to {each.rhat:.3f}, a bulk effective sample "
                f"size of at least {int(each.ess):,}, and {counted(each.divergences, 'divergence')}."
            )
    if sum(not each.refused for each in result.joint_fits) > 1:
        yield "They were compared by Pareto-smoothed leave-one-out cross-validation (Vehtari et al., 2017)."


def _varies(how: Any) -> str:
    if isinstance(how, list):
        return f"free by {listed(how)}" if how else "shared"
    return {"shared": "shared", "free": "free in each condition"}.get(how, f"following the formula {how}")


WRITERS: dict[str, Writer] = {"fit": _fit, "fit-choices": _fit_choices}
