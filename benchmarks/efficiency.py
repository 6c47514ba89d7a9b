"""The efficiency frontier and its queries, and the solver beside the Blahut-Arimoto of the package dit."""

import time
from functools import partial
from importlib import import_module
from unittest import mock

import numpy as np

import chromalex
from benchmarks.harness import (
    Report,
    command_line,
    duration,
    job_result,
    median_time,
    scratch_server,
    source_data,
)
from chromalex.arrays import Floats
from chromalex.color.chips import chips
from chromalex.naming.information.bottleneck import solve
from chromalex.naming.information.measures import Meanings
from chromalex.naming.information.shipped import shipped_frontier
from tests.efficiency.public import gibson_open, heer


def solve_with_dit(meanings: Meanings, start: Floats, beta: float, max_iterations: int) -> Floats:
    """From our start. dit takes none, and from its own starts it returns a single word on these problems."""
    module = import_module("dit.rate_distortion.blahut_arimoto")

    def from_start(restarts: int, **problem: object) -> object:
        return module._blahut_arimoto(q_y_x=start.T, **problem)

    with mock.patch.object(module, "blahut_arimoto", from_start):
        _, joint = module.blahut_arimoto_ib(meanings.joint, beta, max_iters=max_iterations)
    return joint.sum(axis=1).T / meanings.prior


def beside_dit() -> None:
    columns = ("Problem", "Chromalex", "F", "dit", "F", "dit / Chromalex")
    report = Report("One solve from a word for every chip, beside dit", columns)
    row = Meanings(chips().lab[chips().grid[4, 1:]], np.full(40, 1 / 40))
    import_module("dit")
    for name, meanings, beta, limit in (
        ("40 chips, β = 1.2", row, 1.2, 1000),
        ("40 chips, β = 4", row, 4.0, 1000),
        ("330 chips, β = 1.1; dit stopped after 1 iteration", shipped_frontier().meanings, 1.1, 1),
    ):
        # Slightly blurred: dit takes a distortion of 0 at the start for convergence.
        blurred = 0.99 * np.eye(len(meanings.prior)) + 0.01 / len(meanings.prior)
        start = time.perf_counter()
        ours = solve(meanings, blurred, beta).encoder
        middle = time.perf_counter()
        theirs = solve_with_dit(meanings, blurred, beta, limit)
        own, other = middle - start, time.perf_counter() - middle
        f = [f"{meanings.complexity(each) - beta * meanings.accuracy(each):.4f}" for each in (ours, theirs)]
        report.row(name, duration(own), f[0], duration(other), f[1], f"{other / own:,.0f}")


def on_other_colors() -> None:
    report = Report("Efficiency on other colors")
    gibson, english = gibson_open(source_data()), heer(source_data())
    for what, languages, target in (
        ("Gibson et al.'s 80 chips: frontier (1,500 steps) and 3 languages", gibson, 2),
        ("Heer and Stone's 8,325 colors: coarsened frontier (300 steps) and their English", english, 120),
    ):
        report.time(what, median_time(partial(chromalex.naming.frontier, languages), 1, 0), target)


def main() -> None:
    report = Report("Efficiency")
    with scratch_server(with_sources=True) as server:

        def post(path: str, repeats: int = 5, warm_ups: int = 1, **body: object) -> float:
            return median_time(
                lambda: server.client.post(path, json=body).raise_for_status(), repeats, warm_ups
            )

        report.time("HTTP: 112 languages, first call", post("/efficiency", 1, 0), 1)
        report.time("HTTP: 112 languages", post("/efficiency"))
        report.time("HTTP: one language", post("/efficiency", languages=["wcs-16"]), 0.1)
        for beta in (1.037, 2.5, 300.0):
            report.time(
                f"HTTP: the system at β = {beta:g}, first call",
                post("/efficiency/system", 1, 0, beta=beta),
                0.1,
            )
        inferred = median_time(lambda: job_result(server, kind="frontier", prior="inferred"), 1, 0)
        report.time("HTTP: infer the prior, whose frontier is shipped, and score 112 languages", inferred)
        report.time("Python: 112 languages", median_time(lambda: chromalex.run("efficiency"), 3))
        uniform = {"kind": "frontier", "prior": "uniform"}
        report.time(
            "CLI: whole frontier, uniform prior",
            median_time(lambda: command_line("run", "-", request=uniform), 1, 0),
            30,
        )
    on_other_colors()
    beside_dit()


if __name__ == "__main__":
    main()
