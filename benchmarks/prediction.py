"""Predicted bias, the experiment designer and the power simulation."""

from pathlib import Path

import numpy as np

import chromalex
from benchmarks.harness import Report, command_line, job_result, median_time, missed, scratch_server
from tests.prediction.simulated import DESIGNS, DIFFERENCES, GROUP_SIZES, group, planned, rejection_rate

BLUES = {"a": "marjieh-russian", "b": "marjieh-english"}
SCREENING_STUDIES, STUDIES = 2000, 100_000


def random_design(rng: np.random.Generator) -> dict[str, object]:
    """A design for two WCS languages, which the choice of pairs was not tuned to."""
    a, b = rng.choice(110, 2, replace=False) + 1
    return {
        "a": f"wcs-{a}",
        "b": f"wcs-{b}",
        "pairs": int(rng.choice([4, 8, 16, 32])),
        "delta_e": float(rng.choice([10, 15, 25])),
        "srgb_only": bool(rng.integers(2)),
    }


def false_positives(report: Report, home: Path) -> None:
    """The worst rate over designs, languages and group sizes, simulated afresh to take out its luck."""
    rng = np.random.default_rng(2)
    plans = [planned(home, **fields) for fields in [*DESIGNS, *(random_design(rng) for _ in range(40))]]
    exact = {f"a memory SD of {sd} ΔE against 16": [{"memory_sd": sd}] for sd in (4, 2)}
    for name, changes in (DIFFERENCES | exact).items():
        groups = [
            (group(plan, language), group(plan, language, **change))
            for plan in plans
            for language in (0, 1)
            for change in changes
        ]
        cases = [(*pair, sizes) for pair in groups for sizes in GROUP_SIZES]
        worst = max(cases, key=lambda case: rejection_rate(*case, SCREENING_STUDIES, rng))
        rate = rejection_rate(*worst, STUDIES, rng)
        report.row(
            f"Significant with one language, groups differing by {name}",
            f"{rate:.4f} (SE {np.sqrt(rate * (1 - rate) / STUDIES):.4f})",
            "0.05",
            f"{rate / 0.05:.2f}" + missed(rate > 0.05),
        )


def main() -> None:
    report = Report("Prediction and design")
    with scratch_server(with_sources=True) as server:

        def post(path: str, **body: object) -> float:
            return median_time(lambda: server.client.post(path, json=body).raise_for_status())

        def power(**fields: object) -> float:
            return median_time(lambda: job_result(server, kind="power", **BLUES, **fields), 1)

        report.time("HTTP: predict, 14 categories", post("/predict", language="marjieh-english"), 0.1)
        report.time("HTTP: predict, 330 categories", post("/predict", labels=list(range(330))), 0.1)
        report.time("HTTP: design, 16 pairs", post("/design", **BLUES), 0.1)
        report.time(
            "HTTP: design, 100 of all 54,285 pairs", post("/design", **BLUES, pairs=100, tolerance=200), 0.1
        )
        report.time("HTTP: power, 68 cells of 2,000 studies", power())
        report.time("HTTP: power, 100 pairs and up to 10,000 trials", power(pairs=100, repetitions=50))
        report.time("Python: design", median_time(lambda: chromalex.run("design", **BLUES)))
        report.time(
            "CLI: design",
            median_time(lambda: command_line("run", "-", request={"kind": "design", **BLUES}), 1),
        )
        false_positives(report, server.home)


if __name__ == "__main__":
    main()
