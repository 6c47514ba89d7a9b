"""Color memory: the model's routes, the recomputed paper, and fits of small and large files."""

from functools import partial

import numpy as np
from playwright.sync_api import Page

import chromalex
from benchmarks.harness import (
    Report,
    command_line,
    job_result,
    median_time,
    scratch_server,
    source_data,
)
from tests.browser.driving import open_browser, wait_until_drawn
from tests.memory.simulated import (
    LINE,
    csv_of,
    line_responses,
    upload,
    upload_bae,
    upload_trials,
    wheel_responses,
)
from tests.servers import Server

SIX_TERMS = [{"name": f"term {n}", "mean": 60 * n + 5, "sd": 20 + 2 * n} for n in range(6)]
ROUTES = {
    "reconstruct": {"preset": "english", "memory_sd": 0.1, "densities_at": ["5BG"]},
    "simulate-2afc": {"preset": "berinmo"},
}


def time_routes(report: Report, server: Server) -> None:
    for kind, fields in ROUTES.items():
        report.time(f"{kind}: Python", median_time(partial(chromalex.run, kind, **fields), 21))
    large = {"preset": "english", "stimuli": np.linspace(0, 1, 10_000).tolist()}
    report.time(
        "reconstruct, 10,000 stimuli: HTTP",
        median_time(lambda: server.client.post("/reconstruct", json=large).raise_for_status()),
    )


def time_paper(report: Report, server: Server) -> None:
    kinds = [f"cibelli-{number}" for number in (1, 2, 3)]
    over_http = median_time(
        lambda: [server.client.get(f"/studies/{kind}").raise_for_status() for kind in kinds]
    )
    report.time("All three studies: HTTP", over_http, 0.1)
    report.time(
        "All three studies: Python", median_time(lambda: [chromalex.run(kind) for kind in kinds]), 0.1
    )
    report.time(
        "Study 1: command line",
        median_time(lambda: command_line("run", "-", request={"kind": kinds[0]}), 1, 0),
    )


def simulated_fit(server: Server, trials: int, circular: bool, distinct: bool = False) -> dict[str, object]:
    """Twenty subjects who differ in precision. With `distinct`, no target is shown twice."""
    rng = np.random.default_rng(trials)
    target = rng.uniform(0, 360 if circular else 100, trials).round(6 if distinct else 0)
    spread = rng.lognormal(0, 0.3, 20).repeat(trials // 20)
    if circular:
        response, space = (
            wheel_responses(rng, target, 14 * spread, 0.6, 0.03, SIX_TERMS),
            {"space": "circle", "period": 360},
        )
    else:
        response, space = line_responses(rng, target, 8 * spread), {"space": "line"}
    dataset = upload_trials(server.client, target, response.round(2), 20, **space)
    return {"kind": "fit", "dataset": dataset, "categories": {"typed": SIX_TERMS if circular else LINE}}


def simulated_choices(server: Server, trials: int) -> dict[str, object]:
    """Twenty subjects, and no pair shown twice."""
    rng = np.random.default_rng(trials)
    target, step = rng.uniform(0, 100, trials), rng.uniform(2, 15, trials) * rng.choice([-1, 1], trials)
    error = line_responses(rng, target, 8.0) - target
    correct = (np.abs(error) < np.abs(error - step)).astype(int)
    file = csv_of(subject=np.arange(trials) % 20, target=target, distractor=target + step, correct=correct)
    dataset = upload(server.client, file, kind="choices", space="line")
    return {"kind": "fit-choices", "dataset": dataset, "categories": {"typed": LINE}}


def time_fits(report: Report, server: Server, bae: dict[str, object]) -> None:
    def seconds(request: dict[str, object], repeats: int = 1) -> float:
        return median_time(lambda: job_result(server, **request), repeats, 0)

    what = "Bae et al., 19,440 trials, 9 models in 2 conditions"
    report.time(f"{what}: HTTP", seconds(bae, 3), 1)
    report.time(f"{what}: Python", median_time(lambda: chromalex.run(**bae), 1), 1)
    report.time(f"{what}: command line", median_time(lambda: command_line("run", "-", request=bae), 1, 0))
    report.time(f"{what}, with 1,000 bootstrap refits of each: HTTP", seconds(bae | {"bootstrap": 1000}), 10)

    for name, circular in (("a line, 4 models", False), ("the circle, 9 models", True)):
        usual, large = (simulated_fit(server, trials, circular) for trials in (20_000, 200_000))
        base, tenfold = seconds(usual, 3), seconds(large)
        report.time(f"20,000 simulated trials on {name}: HTTP", base, 1)
        report.time(f"200,000 on {name}, against ten times that", tenfold, 10 * base)
        if not circular:
            report.time(
                f"20,000 on {name}, with 1,000 bootstrap refits", seconds(usual | {"bootstrap": 1000}), 10
            )
    report.time(
        "20,000 trials on the circle, each with its own target",
        seconds(simulated_fit(server, 20_000, True, True)),
        1,
    )

    (winawer,) = server.client.post("/sources/winawer/datasets").json()["datasets"]
    blues = {"prototypes": [{"name": "light", "mean": 1}, {"name": "dark", "mean": 20}], "boundaries": [8.5]}
    choices = {"kind": "fit-choices", "dataset": winawer["id"], "categories": blues}
    report.time("Winawer et al., 20,400 choices, 4 models in 6 parts: HTTP", seconds(choices), 1)
    report.time("The same, with 1,000 bootstrap refits of each", seconds(choices | {"bootstrap": 1000}), 10)
    distinct = simulated_choices(server, 20_000)
    report.time("20,000 choices, each with its own pair, 4 models: HTTP", seconds(distinct), 1)
    report.time("Those, with 1,000 bootstrap refits of each", seconds(distinct | {"bootstrap": 1000}), 10)


def time_page(report: Report, server: Server, trials: str) -> None:
    def load(page: Page) -> None:
        page.goto(f"{server.url}/#/fit?dataset={trials}")
        wait_until_drawn(page)

    with open_browser() as browser:
        seconds = median_time(partial(load, browser.new_page()), 1, 0)
    report.time("Bae et al.: dashboard, from a cold load through the fit to every figure", seconds)


def main() -> None:
    report = Report("Color memory")
    with scratch_server(with_sources=True) as server:
        trials, naming = upload_bae(server.client, source_data())
        bae = {"kind": "fit", "dataset": trials, "categories": {"naming": naming}}
        time_paper(report, server)
        time_fits(report, server, bae)
        time_page(report, server, trials)
        time_routes(report, server)


if __name__ == "__main__":
    main()
