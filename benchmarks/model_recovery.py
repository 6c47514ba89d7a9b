"""Which model is best on trials simulated from each, and what each gains on the trials of Bae et al."""

import chromalex as cx
from benchmarks.harness import Report, missed, source_data
from chromalex.memory.models import MODELS
from tests.memory.real import bae
from tests.memory.truths import simulated_trials, typed

# Held-out gains over the null model, undelayed and delayed, from an independent implementation.
TO_REACH = {
    "drift": (29, 8),
    "named": (116, 113),
    "learned": (224, 480),
    "attractor": (212, 604),
    "observer": (324, 655),
    "smooth": (346, 674),
}


def real_gains() -> None:
    report = Report("Held-out gains on Bae et al.", ("Model", "Undelayed", "To reach", "Delayed", "To reach"))
    fits = cx.memory.fit(*bae(source_data()), models=list(TO_REACH), by_subject=False).fits
    for name, floors in TO_REACH.items():
        gains = (round(fit.cv_gain) for fit in fits if fit.model == name)
        pairs = [(f"{gain}" + missed(gain < floor), floor) for gain, floor in zip(gains, floors, strict=True)]
        report.row(f"`{name}`", *pairs[0], *pairs[1])


def recovery() -> None:
    """A model that chooses its number of categories is slow, so it competes only on its own trials."""
    report = Report("Model recovery", ("Simulated from", "Best", "Cannot be told from the best", "Recovered"))
    for name in MODELS:
        trials = simulated_trials(name, "circle", seed=100, trials=2880)[0]
        models = [each for each, model in MODELS.items() if each == name or not model.grows]
        (verdict,) = cx.memory.fit(trials, typed("circle"), models=models, by_subject=False).verdicts
        recovered = name in (verdict.winner, *verdict.indistinguishable)
        rivals = ", ".join(f"`{each}`" for each in verdict.indistinguishable)
        report.row(f"`{name}`", f"`{verdict.winner}`", rivals, "yes" if recovered else "**missed**")


if __name__ == "__main__":
    real_gains()
    recovery()
