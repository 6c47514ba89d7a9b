"""Fits models of color memory to reconstruction trials, and answers the three questions about bias."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.errors import InputError
from chromalex.memory.category_sources import CategoriesLike
from chromalex.memory.checks import describe
from chromalex.memory.data import Trials
from chromalex.memory.factors import usual_demands, usual_factor
from chromalex.memory.finding_records import Findings
from chromalex.memory.findings.asking import find
from chromalex.memory.fit_result import FitResult, check_fields
from chromalex.memory.fitter.comparison import Confidence, Refits, fit_models
from chromalex.memory.fitter.tabulation import tabulate
from chromalex.memory.joint.cells import Cells
from chromalex.memory.joint.fitting import compared, fit_maxima, fit_posteriors, prepare
from chromalex.memory.joint.formulas import Varies, parse_all
from chromalex.memory.joint.priors import Prior
from chromalex.memory.joint.request import joint_models
from chromalex.memory.magnitude_tests import NO_TESTS, magnitude_tests
from chromalex.memory.model_choice import (
    ModelChoice,
    implied_models,
    sampled_by_default,
    usual_censoring,
    usual_lapse,
)
from chromalex.memory.models.paper import Form
from chromalex.memory.selection import Conditions
from chromalex.memory.stimuli import HueRange, Stimulus
from chromalex.memory.study import Study
from chromalex.memory.study_models import Fitting
from chromalex.running import working
from chromalex.schema import Name, Seed


@analysis
def fit(
    trials: Trials,
    categories: CategoriesLike | None = None,
    group_categories: Mapping[str, CategoriesLike] | None = None,
    *,
    models: ModelChoice | None = None,
    method: Literal["ml", "bayes"] = "ml",
    factors: Annotated[list[Name], Field(max_length=6)] | None = None,
    group: Name | None = None,
    vary: Annotated[dict[Name, Varies], Field(max_length=40)] | None = None,
    priors: Annotated[dict[Name, Prior], Field(max_length=40)] | None = None,
    ess: Annotated[int, Field(ge=400, le=4000)] = 400,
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

    One model across conditions adds `estimates` or, with `method="bayes"`, `posterior`: each `parameter` and
    `condition` with its `mean`, `lower`, `upper`, `rhat` and `ess`. Both add `contrasts` and `joint_fits`,
    which compares the models. A posterior also has `subject_estimates`, `between_subjects`, `subject_fits`,
    `priors` and `predictive`, and `save_draws` writes it for ArviZ.

    Args:
        trials: The targets and the responses, or the errors alone.
        categories: `Ratings`, `Naming`, a preset's name, a list of categories, or `Categories` for one of
            those with settings.
        group_categories: Each group's own. Two groups are then asked whose categories explain their bias.
        models: Those to compare with `null`, by name; `paper` is the set of Cibelli et al. (2016). From
            Python, also a `Model` of your own. Default: `drift`, `named` and `smooth`, where they apply; a
            posterior is of `null` and, with categories, `drift` and `named`.
        method: `bayes` adds a hierarchical posterior of each model, across conditions and subjects.
        factors: The columns whose levels, crossed, are the conditions. Default: `condition`. If that is only
            a delay, a set size or one level, and the import did not declare it, the columns headed as delays
            or loads are crossed, except with the paper's models.
        group: The column of the groups, which are fitted apart. Default: with `group_categories`, `group` or
            `language`.
        vary: Fits one model across conditions. Each parameter is `shared`, `free` in every condition (the
            default), free by a list of factors, or follows a formula such as `C(set_size) + log(delay)`. The
            key `*` is for those not named.
        priors: Changes to the parameters' default priors.
        ess: The least effective sample size at which the chains stop.
        spectrum: The hues laid from 0 to 1. Default for Munsell data: the shortest run that holds the
            stimuli.
        conditions: The values of the column `condition` to keep. Default: all.
        order: A factor's levels to test for growth, from the shortest delay or least load to the most.
            Default: by the numbers in their names, or else by the memory SD.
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
    if not trials.has_targets and (categories is not None or group_categories or target_range):
        field = "target_range" if target_range else "categories"
        raise InputError(f"{field}: these trials have errors only, and this needs the target of each trial.")
    if priors and method != "bayes":
        raise InputError('priors: these are for `method="bayes"`. Ask for it, or leave them out.')
    if swaps and np.isnan(trials.non_targets()).all():
        raise InputError("swaps: these trials have no non-targets. Import them with the role `non_targets`.")
    models = models or implied_models(likelihood)
    as_published, variations = "paper" in (models or []), parse_all(vary or {})
    usual = usual_factor(trials.frame)
    demands = [] if as_published else usual_demands(trials, usual)
    cells = partial(
        Cells.of, factors, group, bool(group_categories), variations, usual=usual, demands=demands
    )
    chosen = spectrum, conditions, target_range
    study = Study.of(
        trials, categories, group_categories or {}, cells, *chosen, as_published, swaps is not False
    )
    study.cells.check_order(order)
    circular = study.axis.geometry.circular
    if likelihood == "paper" and (circular or not as_published):
        raise InputError("likelihood: the paper's is for the paper's models on a line. Here, use `mixture`.")
    if censoring and (circular or not trials.has_targets):
        raise InputError("censoring: only responses on a line have ends to stop at. Leave it out.")
    censored = trials.has_targets and (usual_censoring(as_published) if censoring is None else censoring)
    lapses = usual_lapse(circular, as_published) if lapse is None else lapse
    fitting = Fitting(study, lapses, censored, category_weight, likelihood, seed)
    asks, joint = fitting.asks_findings(models), []
    if (bayes := method == "bayes") or variations:
        sampled = sampled_by_default(study.has_categories) if bayes else None
        subjects, likelihoods = fitting.of_all_trials(models or sampled)
        joint = joint_models(likelihoods, study.cells, variations, (priors or {}) if bayes else None)

    with working("Fitting") as work:
        preparing = work.ahead(partial(prepare, each, priors or {}) for each in joint) if bayes else ()
        comparisons, notes = fitting.comparisons(models)
        notes += study.pooling_notes() if factors is None else []
        share = 0.2 if bayes else 0.6 if joint else 1
        notes += fit_models(comparisons, describe, by_subject, bootstrap, work, share)
        view = study.axis.view(study.domain)
        findings = find(comparisons, confidence, view, order, work) if asks else Findings()

        def report(done: float, stage: str = "Fitting across conditions") -> None:
            work.report(share + (1 - share) * done, stage=stage)

        if bayes:
            reported = fit_posteriors(preparing, subjects, ess, confidence, seed, work, report)
        else:
            reported = fit_maxima(joint, confidence, work, report)
    tables, files = compared(reported, confidence)
    tests = (
        magnitude_tests(study.labeled_rows(), study.axis.geometry, study.axis.unit)
        if as_published
        else NO_TESTS
    )
    result = FitResult(
        **dict(findings),
        **dict(tables),
        **dict(tests),
        **tabulate(comparisons, confidence),
        **check_fields(comparisons, trials.has_targets),
        **study.category_fields(),
        axis=view,
        factor=study.cells.lone_factor,
        crossed=study.cells.factors if study.cells.factors[1:] else [],
        predictor_means=joint[0].plan.predictor_means if joint else {},
        notes=[*(fit.refused for fit in tables.joint_fits if fit.refused), *notes, *tests.noise_notes()],
    )
    result.files.update(files)
    return result
