"""The batched fits against plain densities and scipy's optimizers."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, i0e, i1e, softmax
from scipy.stats import norm, vonmises

from chromalex.memory.category_fits import RatingCurve, fit_goodness, naming_moments, sds_from_boundaries
from chromalex.memory.estimation import Design, Samples, bootstrap, cross_validate
from chromalex.memory.gaussian import GaussianCategories, posterior
from chromalex.memory.geometry import CIRCLE, LINE, HueCategories
from chromalex.memory.models.choice import ChoiceLikelihood
from chromalex.memory.models.reconstruction import Errors, ReconstructionLikelihood
from tests.memory.simulated import line_responses, wheel_responses

MEAN, SD = np.array([0.3, 2.0, 4.4]), np.array([0.4, 0.5, 0.7])


def problem(circular, seed, form="mixture", trials=240, targets=30):
    rng = np.random.default_rng(seed)
    target, memory_sd, weight = (
        np.sort(rng.integers(targets, size=trials) * 6 / targets),
        rng.uniform(0.1, 0.6),
        rng.uniform(0, 1.5),
    )
    scale = np.degrees(1) if circular else 1
    listed = [{"mean": mean * scale, "sd": sd * scale} for mean, sd in zip(MEAN, SD, strict=True)]
    if circular:
        response = wheel_responses(rng, target * scale, memory_sd * scale, weight, 0.05, listed) / scale
    else:
        response = line_responses(rng, target, memory_sd, weight, listed)
    geometry = CIRCLE if circular else LINE
    errors = Errors(*np.unique(target, return_inverse=True), geometry.difference(response, target))
    parameters = ("memory_precision", "category_weight", "lapse")[: 2 + circular]
    model = ReconstructionLikelihood(errors, HueCategories.of(geometry, MEAN, SD), form, parameters)
    return model, Design(rng.permutation(trials) % 6, np.ones(trials)), target[:, None], response[:, None]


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
    model, design, target, response = problem(circular, seed, form)
    fit = model.fit(design.pooled())

    def loss(values):
        return -plain_log_densities(form, target, response, *values).sum()

    bounds = [(0.5, 500), (0, 100), (1e-9, 0.9)][: 2 + circular]
    theirs = minimize(loss, [10, 0.5, 0.05][: 2 + circular], bounds=bounds, tol=1e-12)
    assert fit.converged[0]
    assert fit.ll[0] == pytest.approx(-loss(fit.values[0]), abs=1e-6)
    assert fit.ll[0] >= -theirs.fun - 1e-6


@pytest.mark.parametrize("targets", [30, 10**9])
def test_subjects_folds_and_resamples_equal_fits_made_one_by_one(targets):
    model, design, target, response = problem(True, 4, trials=1500, targets=targets)
    pooled = model.fit(design.pooled())

    def alone(weights):
        return model.fit(Samples.weighted(weights[None] * 1.0))

    each = model.fit(design.by_subject(), pooled)
    assert each.ll == pytest.approx([alone(design.subject == one).ll[0] for one in range(6)], abs=1e-5)
    held_out = plain_log_densities("mixture", target, response, *alone(design.subject != 2).values[0])
    assert cross_validate(model, design, pooled)[2] == pytest.approx(
        held_out[design.subject == 2].sum(), abs=0.01
    )
    (refits,) = bootstrap([(model, pooled)], design, (7,), range(3, 9))
    exact = np.array([alone(design.resample(np.random.default_rng([7, n]))).values[0] for n in range(3, 9)])
    assert (np.abs(refits.values - exact) < 0.05 * exact.std(axis=0)).all()


def test_the_circle_bias_is_the_mean_direction_of_responses():
    rng, listed = np.random.default_rng(0), [{"mean": 350, "sd": 20}, {"mean": 60, "sd": 30}]
    errors = np.radians(wheel_responses(rng, np.full(100_000, 12.0), 25, 0.7, 0.1, listed) - 12)
    categories = HueCategories.of(CIRCLE, np.radians([350, 60]), np.radians([20, 30]))
    bias = categories.encode(np.radians([12.0])).bias(np.radians(25) ** -2, 0.7)
    assert bias[0] == pytest.approx(np.angle(np.exp(1j * errors).mean()), abs=0.005)


def test_the_choice_fit_is_at_least_as_good_as_a_fine_grid():
    rng, target = np.random.default_rng(1), np.linspace(0, 5, 24)
    step, gaussians = np.tile([0.3, -0.3], 12), GaussianCategories.on_line(MEAN, SD)

    def lead(memory_sd):
        remembered = posterior(gaussians, target, memory_sd).mean
        return np.abs(remembered - target - step) - np.abs(remembered - target)

    right = rng.binomial(50, expit(4 * lead(0.3)))
    counts = np.column_stack([right, 50 - right]).ravel()
    pair, correct = np.arange(24).repeat(2), np.tile([True, False], 24)
    model = ChoiceLikelihood(HueCategories.from_gaussians(gaussians), target, step, pair, correct, 5.0)
    fit = model.fit(Samples.weighted(counts[None] * 1.0))

    def ll(scale, memory_sd):
        p = expit(np.multiply.outer(scale, lead(memory_sd)))
        return (right * np.log(p) + (50 - right) * np.log1p(-p)).sum(axis=-1)

    assert fit.ll[0] == pytest.approx(ll(*fit.values[0]))
    assert fit.ll[0] >= max(ll(np.linspace(1, 9, 200), sd).max() for sd in np.geomspace(0.01, 3, 200)) - 1e-4


def test_categories_are_recovered_across_the_wrap_point_and_from_uneven_stimuli():
    angle = np.sort(np.concatenate([np.linspace(0, 6.2, 63), np.linspace(0.03, 0.53, 11)]))
    bell = np.exp((np.cos(angle - 6.2) - 1) / 0.4**2)
    fitted = fit_goodness(RatingCurve(angle, bell, np.zeros(74), np.full(74, 5.0)), CIRCLE)
    assert (fitted.mean, fitted.sd, fitted.settled) == pytest.approx((6.2, 0.4, True), abs=1e-3)
    assert np.ravel(naming_moments(angle, bell[:, None], CIRCLE)) == pytest.approx([6.2, 0.4], abs=2e-3)


@pytest.mark.parametrize(
    ("geometry", "prototypes", "edges"),
    [(LINE, [5.0, 0.0, 2.0], [0.5, 4.0]), (CIRCLE, [1.0, 1 + np.pi], [2.0, 0.0])],
)
def test_categories_from_boundaries_cross_there(geometry, prototypes, edges):
    sd = sds_from_boundaries(np.array(prototypes), np.array(edges), 0.4, geometry)
    rivals = np.sort(HueCategories.of(geometry, prototypes, sd).log_applicability(edges))[:, -2:]
    assert rivals[:, 0] == pytest.approx(rivals[:, 1])


@pytest.mark.parametrize("geometry", [LINE, CIRCLE])
def test_resamples_of_many_pairs_agree_with_a_search_of_their_own(geometry):
    rng, pairs = np.random.default_rng(2), 2000
    target, step = (
        np.sort(rng.uniform(0, 6, pairs)),
        rng.uniform(0.1, 0.6, pairs) * rng.choice([-1, 1], pairs),
    )
    categories, design = HueCategories.of(geometry, MEAN, SD), Design(np.arange(pairs) % 8, np.ones(pairs))
    bias = categories.encode(target).bias(0.3**-2)
    correct = rng.random(pairs) < expit(5 * (np.abs(step - bias) - np.abs(bias)))
    model = ChoiceLikelihood(categories, target, step, np.arange(pairs), correct, 6.0)
    (quick,) = bootstrap([(model, model.fit(design.pooled()))], design, (7,), range(20))
    resamples = np.array([design.resample(np.random.default_rng([7, n])) for n in range(20)])
    exact = model.fit(Samples.weighted(resamples), quick)
    assert quick.ll == pytest.approx(exact.ll, abs=0.1)
    assert quick.values.std(axis=0) == pytest.approx(exact.values.std(axis=0), rel=0.1)
    assert (np.abs((quick.values - exact.values).mean(axis=0)) < 0.1 * exact.values.std(axis=0)).all()


@pytest.mark.parametrize("memory", np.geomspace(1e-3, 1e7, 11))
def test_the_circle_bias_agrees_with_bessel_functions_at_any_precision(memory):
    categories, stimuli = HueCategories.of(CIRCLE, MEAN, SD), np.linspace(0, 6, 50)
    parts = memory + np.exp(1j * (MEAN - stimuli[:, None])) / SD**2
    means = (
        np.exp(categories.log_applicability(stimuli)) * parts / abs(parts) * i1e(abs(parts)) / i0e(abs(parts))
    )
    assert categories.encode(stimuli).bias(memory) == pytest.approx(np.angle(means.sum(axis=1)), abs=1e-8)
