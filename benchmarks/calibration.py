"""How often each finding says yes in simulated studies where it is false, and where it is true.

python -m benchmarks.calibration [RUNS [WORDS_IN_A_ROW ...]]
"""

import multiprocessing
import sys
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from benchmarks.harness import Report, missed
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

Row = tuple[list[Any], tuple[bool, ...]]

MOST_FALSE = 0.07
FEW = {"subjects": 3, "trials": 960}
# The tests use the seeds from 0.
FIRST_SEED = 10_000


def one_run(study: Study | TwoGroups, seed: int) -> dict[str, Any]:
    with on_threads(1) as work, using(work):
        return study.findings(seed)


def simulated(pool: Executor, count: int, study: Study | TwoGroups) -> list[dict[str, Any]]:
    return list(pool.map(partial(one_run, study), range(FIRST_SEED, FIRST_SEED + count), chunksize=5))


def share_yes(runs: list[dict[str, Any]], question: str, is_false: bool) -> str:
    share = np.mean([run[question].answer == "yes" for run in runs])
    return f"{share:.1%}" + missed(is_false and share > MOST_FALSE)


def table(
    pool: Executor, count: int, questions: tuple[str, ...], rows: dict[str, Row], only: list[str]
) -> None:
    """Each row has a study on the wheel and one on a line, and says which questions are false in them."""
    columns = [f"`{question}`, {space}" for space in ("wheel", "line") for question in questions]
    report = Report(f"Share of {count} simulated studies in which the answer is yes", ("The truth", *columns))
    for name, (studies, are_false) in rows.items():
        if not only or any(text in name for text in only):
            both = (study and simulated(pool, count, study) for study in studies)
            asked = list(zip(questions, are_false, strict=True))
            cells = [share_yes(runs, *each) if runs else "" for runs in both for each in asked]
            report.row(name[0].upper() + name[1:], *cells)


def main(count: int, only: list[str]) -> None:
    def row(cause: dict[str, Any], *are_false: bool) -> Row:
        return [None if cause.get("clipped") else Study(True, **cause), Study(False, **cause)], are_false

    true = {"category_bias": 3, "unequal": 0.2}
    bias = {name: row(cause, True, True) for name, cause in (UNBIASED | ON_A_LINE).items()} | {
        "no bias, 3 subjects": row(FEW, True, True),
        "a smooth bias of 4° unrelated to the categories": row(UNRELATED, False, True),
        "a category bias of 3°": row(true, False, False),
    }
    growth = {
        f"only the noise grows, with {name}": row(each, True) for name, each in ONLY_NOISE_GROWS.items()
    }
    growth["a category bias grows from 3° to 6°"] = row(
        true | {"second": {"category_bias": 6, "sd": 22}}, False
    )
    own = "each group follows its own categories"
    truths = [
        not_language(each) | {own: {"second": {"categories": other_language(each)}}} for each in (True, False)
    ]
    language: dict[str, Row] = {
        name: ([TwoGroups(True, **truths[0][name]), TwoGroups(False, **truths[1][name])], (name != own,))
        for name in truths[0]
    }
    with ProcessPoolExecutor(default_workers(), multiprocessing.get_context("spawn")) as pool:
        table(pool, count, ("hue-bias", "categories"), bias, only)
        table(pool, count, ("growth",), growth, only)
        table(pool, count, ("language",), language, only)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200, sys.argv[2:])
