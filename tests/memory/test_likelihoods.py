"""The fitter against plain densities and scipy's optimizers."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import i0e, i1e, softmax
from scipy.stats import norm, vonmises

import chromalex as cx
from chromalex.memory import traced
from chromalex.memory.category_fits import RatingCurve, fit_goodness, naming_moments, sds_from_boundaries
from chromalex.memory.geometry import CIRCLE, LINE, HueCategories
from chromalex.memory.traced import Space, in_float64, jax
from tests.memory.simulated import line_responses, wheel_responses

MEAN, SD = np.array([0.3, 2.0, 4.4]), np.array([0.4, 0.5, 0.7])
TYPED = [{"name": str(mean), "mean": mean, "sd": sd} for mean, sd in zip(MEAN, SD, strict=True)]


def problem(circular, seed, trials=240, targets=30):
    rng = np.random.default_rng(seed)
    target = rng.integers(targets, size=trials) * 6 / targets
    memory_sd, weight, scale = rng.uniform(0.1, 0.6), rng.uniform(0, 1.5), np.degrees(1)
    if circular:
        listed = [{"mean": each["mean"] * scale, "sd": each["sd"] * scale} for each in TYPED]
        response = wheel_responses(rng, target * scale, memory_sd * scale, weight, 0.05, listed) / scale
    else:
        response = line_responses(rng, target, memory_sd, weight, TYPED)
    frame = pd.DataFrame({"subject": rng.permutation(trials) % 6, "target": target, "response": response})
    return (
        cx.Trials(frame, cx.Circle(2 * np.pi) if circular else cx.Line()),
        target[:, None],
        response[:, None],
    )


def weighted(trials, **settings):
    """The pooled fit and the subjects' of the paper's model with a fitted weight."""
    result = cx.memory.fit(trials, TYPED, models="paper", category_weight=True, **settings)
    return [fit for fit in result.fits + result.subjects if fit.model == "all weighted"]


def values_of(fit):
    return [fit.memory_sd**-2, fit.category_weight, *([] if fit.lapse is None else [fit.lapse])]


def plain_log_densities(form, target, response, memory, weight, lapse=None):
    if lapse is not None:
        share = softmax((np.cos(target - MEAN) - 1) / SD**2, axis=1)
        resultant = memory * np.exp(1j * target) + weight * np.exp(1j * MEAN) / SD**2
        mixture = (share * vonmises.pdf(response, np.abs(resultant), np.angle(resultant))).sum(axis=1)
        return np.log((1 - lapse) * mixture + lapse / (2 * np.pi))
    share, variance = softmax(-0.5 * ((target - MEAN) / SD) ** 2, axis=1), 1 / (memory + weight / SD**2)
    mean = variance * (memory * target + weight * MEAN / SD**2)
    if form == "paper":
        return norm.logpdf(
            response[:, 0], (share * mean).sum(axis=1), np.sqrt((share**2 * variance).sum(axis=1))
        )
    return np.log((share * norm.pdf(response, mean, np.sqrt(variance))).sum(axis=1))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("circular", "form"), [(False, "mixture"), (False, "paper"), (True, "mixture")])
def test_fits_reach_the_maximum_that_scipy_finds(circular, form, seed):
    trials, target, response = problem(circular, seed)
    (fit,) = weighted(trials, likelihood=form, by_subject=False)

    def loss(values):
        return -plain_log_densities(form, target, response, *values).sum()

    bounds = [(0.5, 500), (0, 100), (1e-9, 0.9)][: 2 + circular]
    theirs = minimize(loss, [10, 0.5, 0.05][: 2 + circular], bounds=bounds, tol=1e-12)
    assert fit.converged
    assert fit.ll == pytest.approx(-loss(values_of(fit)), abs=1e-5)
    assert fit.ll >= -theirs.fun - 1e-6


@pytest.mark.parametrize("targets", [30, 10**9])
def test_subjects_and_folds_equal_fits_made_one_by_one(targets):
    trials, target, response = problem(True, 4, trials=1500, targets=targets)
    own = (trials.frame["subject"] == "2").to_numpy()
    subject = next(fit for fit in weighted(trials)[1:] if fit.subject == "2")
    assert subject.ll == pytest.approx(weighted(trials[own])[0].ll, abs=1e-5)
    held_out = plain_log_densities("mixture", target, response, *values_of(weighted(trials[~own])[0]))
    assert subject.cv_ll == pytest.approx(held_out[own].sum(), abs=0.01)


def test_the_jackknife_and_the_bootstrap_give_like_intervals():
    trials = problem(True, 4, trials=1500)[0]
    (quick,), (refitted,) = (weighted(trials, by_subject=False, bootstrap=refits) for refits in (0, 300))
    for name in ("memory_sd", "category_weight"):
        width = np.ptp(quick.intervals[name])
        assert refitted.intervals[name] == pytest.approx(quick.intervals[name], abs=0.25 * width)


def test_the_fast_cosine_is_a_cosine():
    angles = np.random.default_rng(0).uniform(-30, 30, 1000)
    with traced.in_float64():
        assert np.asarray(traced.cos(angles)) == pytest.approx(np.cos(angles), abs=1e-14)
        assert float(traced.Space(True).closeness(1e-6)) == pytest.approx(-0.5e-12, rel=1e-9)


def test_the_circle_bias_is_the_mean_direction_of_responses():
    rng, listed = np.random.default_rng(0), [{"mean": 350, "sd": 20}, {"mean": 60, "sd": 30}]
    errors = np.radians(wheel_responses(rng, np.full(100_000, 12.0), 25, 0.7, 0.1, listed) - 12)
    categories = HueCategories.of(CIRCLE, np.radians([350, 60]), np.radians([20, 30]))
    bias = categories.encode(np.radians([12.0])).bias(np.radians(25) ** -2, 0.7)
    assert bias[0] == pytest.approx(np.angle(np.exp(1j * errors).mean()), abs=0.005)


def test_categories_are_recovered_across_the_wrap_point_and_from_uneven_stimuli():
    angle = np.sort(np.concatenate([np.linspace(0, 6.2, 63), np.linspace(0.03, 0.53, 11)]))
    bell = np.exp((np.cos(angle - 6.2) - 1) / 0.4**2)
    fitted = fit_goodness(RatingCurve(angle, bell, np.zeros(74), np.full(74, 5.0)), CIRCLE)
    assert (fitted.mean, fitted.sd, fitted.settled) == pytest.approx((6.2, 0.4, True), abs=1e-3)
    assert np.ravel(naming_moments(angle, bell[:, None], CIRCLE)[:2]) == pytest.approx([6.2, 0.4], abs=2e-3)


@pytest.mark.parametrize(
    ("geometry", "prototypes", "edges"),
    [(LINE, [5.0, 0.0, 2.0], [0.5, 4.0]), (CIRCLE, [1.0, 1 + np.pi], [2.0, 0.0])],
)
def test_categories_from_boundaries_cross_there(geometry, prototypes, edges):
    sd = sds_from_boundaries(np.array(prototypes), np.array(edges), 0.4, geometry)
    rivals = np.sort(HueCategories.of(geometry, prototypes, sd).log_applicability(edges))[:, -2:]
    assert rivals[:, 0] == pytest.approx(rivals[:, 1])


@pytest.mark.parametrize("memory", np.geomspace(1e-3, 1e7, 11))
def test_the_circle_bias_agrees_with_bessel_functions_at_any_precision(memory):
    categories, stimuli = HueCategories.of(CIRCLE, MEAN, SD), np.linspace(0, 6, 50)
    parts = memory + np.exp(1j * (MEAN - stimuli[:, None])) / SD**2
    means = (
        np.exp(categories.log_applicability(stimuli)) * parts / abs(parts) * i1e(abs(parts)) / i0e(abs(parts))
    )
    assert categories.encode(stimuli).bias(memory) == pytest.approx(np.angle(means.sum(axis=1)), abs=1e-8)


def test_the_quick_cosine_and_its_slope_are_exact():
    angles = np.append(np.random.default_rng(0).uniform(-20, 20, 500), [0, 1e-9, np.pi, -np.pi, 2 * np.pi])
    with in_float64():
        closeness, slope = jax.vmap(jax.value_and_grad(Space(True).closeness))(angles)
    assert np.asarray(closeness) == pytest.approx(-2 * np.sin(angles / 2) ** 2, rel=1e-12, abs=1e-28)
    assert np.asarray(slope) == pytest.approx(-np.sin(angles), abs=1e-14)


def test_the_quick_area_of_a_von_mises_and_its_slope_are_scipys():
    kappa = np.append(0, np.geomspace(1e-9, 1e12, 2000))
    with in_float64():
        area, slope = map(np.asarray, jax.vmap(jax.value_and_grad(Space(True).log_area))(kappa))
    i0, i1 = i0e(kappa), i1e(kappa)
    assert area == pytest.approx(np.log(2 * np.pi * i0), rel=0, abs=1e-12)
    assert slope == pytest.approx(i1 / i0 - 1, rel=0, abs=1e-11)
    # There the difference of Bessel functions has lost its digits.
    assert slope[kappa > 1e9] == pytest.approx(-0.5 / kappa[kappa > 1e9], rel=1e-8, abs=0)
