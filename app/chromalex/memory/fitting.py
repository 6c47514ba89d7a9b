"""Fits models of color memory to reconstruction trials, and answers the three questions about bias."""

from functools import partial

import numpy as np

from chromalex.analysis import analysis
from chromalex.errors import InputError
from chromalex.memory.category_fits import NamedCategories
from chromalex.memory.category_sources import CategoriesLike, place_categories
from chromalex.memory.checks import describe
from chromalex.memory.data import Trials
from chromalex.memory.finding_records import Findings
from chromalex.memory.findings.asking import find, models_behind_findings
from chromalex.memory.fit_result import FitResult, check_fields
from chromalex.memory.fitter.comparison import Comparison, Confidence, Refits, fit_models
from chromalex.memory.fitter.tabulation import tabulate
from chromalex.memory.geometry import HueCategories
from chromalex.memory.magnitude_tests import NO_TESTS, magnitude_tests
from chromalex.memory.model_choice import ModelChoice, chosen_models
from chromalex.memory.models import Model
from chromalex.memory.models.paper import Form, PaperModel
from chromalex.memory.responses import ResponseLikelihood
from chromalex.memory.selection import Conditions, check_conditions, check_size, in_conditions
from chromalex.memory.stimuli import HueRange, Stimulus
from chromalex.memory.trial_checks import trial_notes
from chromalex.memory.trial_rows import by_condition, chosen_trials, on_axis, response_scale
from chromalex.running import working
from chromalex.schema import Seed

_FEWEST_TARGETS = 3  # with fewer, even the drift is not determined


@analysis
def fit(
    trials: Trials,
    categories: CategoriesLike | None = None,
    *,
    models: ModelChoice | None = None,
    spectrum: HueRange | None = None,
    conditions: Conditions | None = None,
    order: Conditions | None = None,
    target_range: tuple[Stimulus, Stimulus] | None = None,
    lapse: bool | None = None,
    swaps: bool | None = None,
    censoring: bool | None = None,
    category_weight: bool | None = None,
    likelihood: Form = "mixture",
    by_subject: bool = True,
    bootstrap: Refits = 0,
    confidence: Confidence = 0.95,
    seed: Seed = 0,
) -> FitResult:
    """Find whether bias depends on hue, follows categories and grows, and compare models of memory.

    Each condition is fitted by maximum likelihood, and judged on held-out subjects. Biases and SDs are in the
    trials' units or, for Munsell hues on a spectrum, in its lengths.

    The table `findings` has each `question` and `condition` with its `answer`, a `text`, and an `effect` from
    `lower` to `upper`. Behind them lie `attractors`, `smooth_bias`, `category_bias`, `placements` and
    `growth`. `fits` has each `condition` and `model` with its parameters and their intervals, its `ll`, and
    its held-out `cv_ll` and `cv_gain`; `subjects` has each subject's own fits. `observed` and `curves` have
    the data's and the models' `bias` by `target`, and `spread` and `histogram` check the fits. `categories`
    has each `mean` and `sd`, and `naming` the answers behind them. With the paper's models, `magnitudes`,
    `anova` and `t_tests` are its tests of |mean bias|.

    Args:
        trials: The targets and the responses, or the errors alone.
        categories: `Ratings`, `Naming`, a preset's name, a list of categories, or `Categories` for one of
            those with settings.
        models: Those to compare with `null`, by name; `paper` is the set of Cibelli et al. (2016). From
            Python, also a `Model` of your own. Default: `drift`, `named` and `smooth`, where they apply.
        spectrum: The hues laid from 0 to 1. Default for Munsell data: the shortest run that holds the
            stimuli.
        conditions: The conditions to fit, each on its own. Default: all.
        order: The conditions to test for growth, from the shortest delay or least load to the most. Default:
            by the numbers in their names, or else by the memory SD.
        target_range: Fit only the trials with targets from the first to the second.
        lapse: Fit a rate of random guesses. Default: yes, except with the paper's models on a line.
        swaps: Fit a rate of responses to non-targets. Default: where the trials have any.
        censoring: On a line, take responses that pile up at an end to have been stopped there. Default: yes,
            except with the paper's models.
        category_weight: Fit a factor on the named categories' precision. Default: yes, except with the
            paper's models on a line.
        likelihood: `paper` fits the paper's models as the single Gaussian behind its Table 1, on a line only.
        by_subject: Also fit each subject alone.
        bootstrap: Take the parameters' intervals from so many refits, and not from the jackknife.
        confidence: The level of every interval and test.

    >>> import pandas as pd
    >>> from chromalex import Circle
    >>> rng = np.random.default_rng(0)
    >>> target = rng.uniform(0, 360, 2000)
    >>> response = target - 4 * np.sin(np.radians(3 * target)) + rng.normal(0, 12, 2000)
    >>> simulated = {"subject": np.arange(2000) % 8, "target": target, "response": response % 360}
    >>> result = fit(Trials(pd.DataFrame(simulated), Circle(360)))
    >>> result.findings[0].answer, len(result.attractors)
    ('yes', 3)
    """
    if not trials.has_targets and (categories is not None or target_range):
        field = "target_range" if target_range else "categories"
        raise InputError(f"{field}: these trials have errors only, and this needs the target of each trial.")
    check_conditions(trials.frame, conditions, "conditions")
    models = models or (["paper"] if likelihood == "paper" else None)
    as_published, chosen = "paper" in (models or []), partial(chosen_trials, trials, conditions, target_range)
    targets = trials.stimuli("target") if trials.has_targets else np.zeros(len(trials))
    sources = {} if categories is None else {"categories": categories}
    axis, found = place_categories(sources, trials.space, targets, spectrum, as_published, chosen)
    named = found.get("categories") or NamedCategories((), HueCategories.of(axis.geometry, [], []))
    circular = axis.geometry.circular

    if likelihood == "paper" and (circular or not as_published):
        raise InputError("likelihood: the paper's is for the paper's models on a line. Here, use `mixture`.")
    if censoring and (circular or not trials.has_targets):
        raise InputError("censoring: only responses on a line have ends to stop at. Leave it out.")
    if swaps and np.isnan(trials.non_targets()).all():
        raise InputError("swaps: these trials have no non-targets. Import them with the role `non_targets`.")
    lapses = (circular or not as_published) if lapse is None else lapse
    censored = trials.has_targets and (not as_published if censoring is None else censoring)

    suited = circular, trials.has_targets, named.names, category_weight, likelihood
    shown = chosen_models(models, *suited)
    asks = any(model.needs_targets for model in shown.values())
    fitted = chosen_models(models_behind_findings(bool(named.names)), *suited) | shown if asks else shown

    everything = on_axis(trials, axis, with_non_targets=swaps is not False)
    rows, notes = everything[chosen(axis)], axis.notes() + named.notes
    if left_out := len(in_conditions(everything, conditions)) - len(rows):
        notes.append(f"The target range leaves out {left_out:,} of {left_out + len(rows):,} trials.")
    check_conditions(rows, order, "order")
    items = 1 + rows.filter(like="item_").shape[1]
    check_size(rows["condition"].nunique(), len(rows), len(named.names), items)

    with working("Fitting") as work:
        (ruler, ends), comparisons = response_scale(everything, axis, censored), []
        for name, subjects, own in by_condition(rows, ruler, named.categories, seed):
            usable = fitted if len(np.unique(own.target)) >= _FEWEST_TARGETS else _without_drift(fitted)
            likelihoods = {key: ResponseLikelihood(model, own, ends, lapses) for key, model in usable.items()}
            tabled = [key for key in shown if key in usable]
            if len(tabled) < len(shown):
                notes.append(f"“{name}” has under {_FEWEST_TARGETS} targets, too few for a model of bias.")
            comparisons.append(Comparison(None, name, subjects, likelihoods, tabled, named))
        notes += trial_notes(rows, ruler, ends, lapses, trials.has_targets)
        notes += fit_models(comparisons, describe, by_subject, bootstrap, work)
        domain = axis.domain(rows["target"].to_numpy(), named.stimuli)
        view = axis.view(domain)
        findings = find(comparisons, confidence, view.unit, order, work) if asks else Findings()
    tests = magnitude_tests(rows, axis.geometry, axis.unit) if as_published else NO_TESTS
    return FitResult(
        **dict(findings),
        **tabulate(comparisons, confidence),
        **check_fields(comparisons, trials.has_targets),
        **dict(tests),
        axis=view,
        notes=notes + tests.noise_notes(),
        categories=named.view(axis),
        category_curves=named.curves(axis, domain),
    )


def _without_drift(models: dict[str, Model]) -> dict[str, Model]:
    """Gives the models that one or two targets can determine."""
    return {
        name: each for name, each in models.items() if isinstance(each, PaperModel) or not each.needs_targets
    }
