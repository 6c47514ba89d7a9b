"""Simulation-based calibration: how often the 95% intervals hold values that were drawn from the priors.

python -m benchmarks.posterior_calibration [RUNS]
"""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import pandas as pd

from benchmarks.harness import Report, missed
from chromalex.running import default_workers, on_threads, using
from tests.memory.hierarchies import covered

TABLES = ("posterior", "contrasts", "between_subjects", "subject_estimates")
FIRST_SEED = 10_000


def one_run(model: str, seed: int) -> Any:
    with on_threads(1) as work, using(work):
        return covered(model, seed)


def main(count: int) -> None:
    report = Report(
        "Coverage of the posterior's intervals",
        ("Model", "Studies", *(f"`{each}`" for each in TABLES), "Refused"),
    )
    with ProcessPoolExecutor(default_workers(), multiprocessing.get_context("spawn")) as pool:
        for model in ("null", "named"):
            runs = list(pool.map(partial(one_run, model), range(FIRST_SEED, FIRST_SEED + count)))
            rows = pd.DataFrame(
                [row for run in runs for row in run or ()], columns=["table", "parameter", "held"]
            )
            shares = rows.groupby("table")["held"].agg(["mean", "size"]).loc[list(TABLES)].to_numpy()
            cells = [
                f"{share:.1%} of {size:,.0f}" + missed(not 0.93 <= share <= 0.97) for share, size in shares
            ]
            report.row(f"`{model}`", count, *cells, runs.count(None))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
