"""How often each finding says yes in simulated studies where it is false, and where it is true.

python -m benchmarks.calibration [RUNS]
"""

import multiprocessing
import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from benchmarks.harness import Report
from chromalex.running import default_workers, on_threads, using
from tests.memory.scenarios import (
    ON_A_LINE,
    ONLY_NOISE_GROWS,
    UNBIASED,
    UNRELATED,
    Study,
    TwoGroups,
    not_language,
    other_language,
)

MOST_FALSE = 0.07
FEW = {"subjects": 3, "trials": 960}
OWN = "each group follows its own categories"
# The tests use the seeds from 0.
FIRST_SEED = 10_000


def one_run(study: Study | TwoGroups, seed: int) -> dict[str, Any]:
    with on_threads(1) as work, using(work):
        return study.findings(seed)


def simulated(pool: Executor, count: int, study: Study | TwoGroups) -> list[dict[str, Any]]:
    return list(pool.map(partial(one_run, study), range(FIRST_SEED, FIRST_SEED + count), chunksize=5))


def share_yes(runs: list[dict[str, Any]], question: str, is_false: bool) -> str:
    share = np.mean([run[question].answer == "yes" for run in runs])
    return f"{share:.1%}" + " **missed**" * bool(is_false and share > MOST_FALSE)


def in_both_spaces(
    pool: Executor, count: int, cause: dict[str, Any]
) -> Iterator[list[dict[str, Any]] | None]:
    for circular in (True, False):
        yield None if circular and cause.get("clipped") else simulated(pool, count, Study(circular, **cause))


def main(count: int) -> None:
    with ProcessPoolExecutor(default_workers(), multiprocessing.get_context("spawn")) as pool:
        columns = [
            f"`{question}`, {space}" for space in ("wheel", "line") for question in ("hue-bias", "categories")
        ]
        report = Report(
            f"Share of {count} simulated studies in which the answer is yes", ("The truth", *columns)
        )
        studies = {name: (cause, True, True) for name, cause in (UNBIASED | ON_A_LINE).items()} | {
            "no bias, 3 subjects": (FEW, True, True),
            "a smooth bias of 4° unrelated to the categories": (UNRELATED, False, True),
            "a category bias of 3°": ({"category_bias": 3, "unequal": 0.2}, False, False),
            "a category bias of 1.5°": ({"category_bias": 1.5, "unequal": 0.2}, False, False),
        }
        for name, (cause, *are_false) in studies.items():
            cells = [
                share_yes(runs, question, is_false) if runs else ""
                for runs in in_both_spaces(pool, count, cause)
                for question, is_false in zip(("hue-bias", "categories"), are_false, strict=True)
            ]
            report.row(name.capitalize(), *cells)

        report = Report("The same for `growth`", ("The truth", "Wheel", "Line"))
        grows = {"category_bias": 3, "unequal": 0.2, "second": {"category_bias": 6, "sd": 22}}
        causes = {f"Only the noise grows, with {name}": cause for name, cause in ONLY_NOISE_GROWS.items()}
        for name, cause in (causes | {"A category bias grows from 3° to 6°": grows}).items():
            both = in_both_spaces(pool, count, cause)
            report.row(name, *(share_yes(runs, "growth", cause is not grows) for runs in both if runs))

        report = Report("The same for `language`", ("The truth", "Wheel", "Line"))
        truths = [
            not_language(circular) | {OWN: {"second": {"categories": other_language(circular)}}}
            for circular in (True, False)
        ]
        for name in truths[0]:
            both = (simulated(pool, count, TwoGroups(not line, **truths[line][name])) for line in (0, 1))
            report.row(name.capitalize(), *(share_yes(runs, "language", name != OWN) for runs in both))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
