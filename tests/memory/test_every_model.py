"""What every model must do. A model that is added to MODELS is tested here, given its values in truths.py."""

import numpy as np
import pytest

import chromalex as cx
from chromalex.memory.models import DEFAULT_MODELS, MODELS
from tests.memory.truths import TRUTHS, simulated_trials, true_likelihood, typed

CASES = [(name, space) for name, model in MODELS.items() for space in model.spaces]


@pytest.mark.parametrize(("name", "space"), CASES)
def test_the_density_integrates_to_one(name, space):
    likelihood, values = true_likelihood(name, space)
    layout, rng = likelihood.layout, np.random.default_rng(1)
    low, high = (0, 2 * np.pi) if space == "circle" else (-4, 5)
    response, step = np.linspace(low, high, 6000, endpoint=False, retstep=True)
    stimuli = rng.uniform(*likelihood.condition.span, (7, 1, 1))
    arrays = {"stimuli": stimuli, "response": response[None, None], "flat": 1 / (high - low), "log_unit": 0.0}
    for reach in (0, 0.3, 0.6):
        point = (layout.start(values) + reach * rng.uniform(-1, 1, len(layout))).clip(layout.low, layout.high)
        totals = np.exp(likelihood.evaluate(layout.named(point), arrays)).sum(axis=1) * step
        assert totals == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(("name", "space"), CASES)
def test_a_model_recovers_its_parameters_and_is_not_beaten_on_its_own_data(name, space, monkeypatch):
    if MODELS[name].grows:  # choosing the number of categories is slow, and has tests of its own
        monkeypatch.setitem(MODELS, name, TRUTHS[name].model)
        monkeypatch.setattr(type(MODELS[name]), "grows", False)
        monkeypatch.setattr(type(MODELS[name]), "starts", lambda *_: [true_likelihood(name, space)[1]])
    trials, values = simulated_trials(name, space, trials=2880)
    result = cx.memory.fit(
        trials, typed(space), models=[*DEFAULT_MODELS, name], by_subject=False, confidence=0.999
    )
    (fit,), (verdict,) = (each for each in result.fits if each.model == name), result.verdicts
    assert fit.converged
    assert name in (verdict.best["cv_ll"], *verdict.indistinguishable)

    layout = true_likelihood(name, space, 2880)[0].layout
    true = layout.values(layout.start(values))
    assert {*layout.columns} <= {*fit.intervals, *fit.on_bound}
    for column, (low, high) in fit.intervals.items():
        if column in layout.columns:
            assert low <= true[layout.columns[column]] <= high, column
    assert fit.lapse == pytest.approx(values["lapse"], abs=0.03)
