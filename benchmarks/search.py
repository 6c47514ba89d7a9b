"""The default search: how reliably it reaches the best known W, and how much sooner than greedy restarts."""

import json
import math
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.harness import Report, duration, missed
from chromalex.color.chips import chips
from chromalex.partitions import optimize
from chromalex.partitions.finds import Finds
from chromalex.partitions.objective import Objective
from chromalex.partitions.search import greedy_restarts, search

REFERENCE = json.loads((Path(__file__).parents[1] / "tests" / "reference.json").read_text(encoding="utf-8"))
BEST_KNOWN = {int(k): w for k, w in REFERENCE["best_known_w"]["on_renotation_chips"].items()}
# The best known values are given to three decimals.
ROUNDING = 0.0006

Optimizer = Callable[[Objective, int, np.random.Generator, int], Finds]


def reliability() -> None:
    report = Report(
        "Seeds, of 100, from which the default job reaches the best known W", ("k", "Seeds", "Mean time")
    )
    for k, best in BEST_KNOWN.items():
        start = time.perf_counter()
        reached = sum(optimize(k=k, seed=seed).w >= best - ROUNDING for seed in range(100))
        report.row(k, f"{reached}{missed(reached < 99)}", duration((time.perf_counter() - start) / 100))


def hits(
    optimizer: Optimizer, objective: Objective, k: int, goal: float, seed: int, descents: int
) -> np.ndarray:
    """Whether each descent of one run reached the goal, which the optimizer is not told."""
    found = optimizer(objective, k, np.random.default_rng(seed), descents)
    # The fixed-point values are good to about 0.001; the next best partitions are 0.05 or more below.
    return objective.constant + found.within >= goal - 0.01


def race(report: Report, name: str, objective: Objective, k: int, goal: float, seeds: int) -> None:
    """Find each method's budget for 99% success, then time that budget on seeds not used to find it."""
    first_hits = []
    for seed in range(seeds):
        descents = next(
            n for n in (200 * 4**step for step in count()) if hits(search, objective, k, goal, seed, n).any()
        )
        first_hits.append(hits(search, objective, k, goal, seed, descents).argmax() + 1)
    # Restarts are independent, so their budget follows from the rate of success.
    rate = np.mean([hits(greedy_restarts, objective, k, goal, seed, 10_000).mean() for seed in range(6)])
    budgets = {
        search: math.ceil(np.quantile(first_hits, 0.995)),  # with room for the error of this estimate
        greedy_restarts: math.ceil(math.log(0.01) / math.log1p(-rate)),
    }
    seconds, cells = [], []
    for optimizer, descents in budgets.items():
        runs = seeds if optimizer is search else min(300, 300_000 // descents)
        start = time.perf_counter()
        reached = sum(hits(optimizer, objective, k, goal, 10**6 + run, descents).any() for run in range(runs))
        seconds.append((time.perf_counter() - start) / runs)
        cells.append(f"{duration(seconds[-1])} ({descents:,} descents; {reached} of {runs} runs)")
    report.row(name, *cells, f"{seconds[1] / seconds[0]:.0f}x")


def time_to_success() -> None:
    report = Report("Time to 99% success, on one core", ("Problem", "`search`", "`rkk`", "Ratio"))
    on_chips = Objective(chips().lab)
    race(report, "Chips, k = 11 (target: 30x)", on_chips, 11, BEST_KNOWN[11], 2000)
    for k in (3, 6, 16):
        race(report, f"Chips, k = {k}", on_chips, k, BEST_KNOWN[k], 300)
    untuned = Objective(np.random.default_rng(7).uniform([15, -50, -50], [95, 50, 50], (400, 3)))
    best = untuned.constant + search(untuned, 11, np.random.default_rng(0), 100_000).within.max()
    race(report, "400 random colors, k = 11 (not tuned to)", untuned, 11, best, 300)


if __name__ == "__main__":
    time_to_success()
    reliability()
