"""Fits every model to trials simulated from each, and says which is best on held-out subjects."""

import chromalex as cx
from benchmarks.harness import Report
from chromalex.memory.models import MODELS
from tests.memory.truths import simulated_trials, typed


def main() -> None:
    report = Report("Model recovery", ("Simulated from", "Best", "Cannot be told from the best", "Recovered"))
    for name in MODELS:
        trials = simulated_trials(name, "circle", seed=100)[0]
        (verdict,) = cx.memory.fit(trials, typed("circle"), models=list(MODELS), by_subject=False).verdicts
        recovered = name in (verdict.winner, *verdict.indistinguishable)
        rivals = ", ".join(f"`{each}`" for each in verdict.indistinguishable)
        report.row(f"`{name}`", f"`{verdict.winner}`", rivals, "yes" if recovered else "**missed**")


if __name__ == "__main__":
    main()
