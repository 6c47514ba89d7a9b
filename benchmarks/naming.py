"""Languages: importing the WCS, the analyses on all of it, and one language through each interface."""

import itertools
import statistics
import tempfile
from pathlib import Path

import numpy as np

import chromalex
from benchmarks.dashboard import TIME_REDRAW
from benchmarks.harness import Report, command_line, job_result, median_time, scratch_server, source_data
from chromalex.color.chips import chips
from chromalex.naming.shipped import shipped_languages
from chromalex.partitions.baselines import random_baseline
from chromalex.partitions.bounds.optima import stored_optima
from chromalex.partitions.indices import compare
from chromalex.partitions.objective import Objective
from chromalex.partitions.rotations import score_rotations
from chromalex.service.store.database import Database
from chromalex.service.store.library import Library
from tests.browser.driving import open_browser, wait_until_drawn
from tests.servers import Server

# Baselines are kept by seed, so a new seed for each repeat measures the full work.
SEEDS = itertools.count(1)
# From following a link until nothing is loading and the frame that shows it has been painted.
TIME_TO_DRAW = """async (route) => {
    const start = performance.now();
    location.hash = route;
    await new Promise((done) => addEventListener("hashchange", done, {once: true}));
    do await new Promise(requestAnimationFrame); while (document.querySelector("[aria-busy=true]"));
    await new Promise((done) => setTimeout(done));
    return (performance.now() - start) / 1000;
}"""


def import_wcs() -> None:
    with tempfile.TemporaryDirectory() as folder:
        library = Library(Database(Path(folder)), Path(folder))
        library.sources.add(next(source_data().rglob("WCS-Data-*.zip")))
        assert len(library.survey("wcs")) == 110


def rotations_and_baselines() -> None:
    objective = Objective(chips().lab)
    wcs = np.array([one.labels for one in shipped_languages().values() if one.source == "wcs"])
    assert score_rotations(objective, wcs).w.shape == (110, 40)
    for k in range(6, 12):
        baseline = random_baseline(objective, np.ones(330, dtype=bool), k, 1000, next(SEEDS))
        assert baseline.w.shape == compare(baseline.labels, stored_optima()[k].labels)["ari"].shape


def upload_large_language(server: Server) -> str:
    """1,000 simulated speakers: the optimum for k = 11, or a tenth of the time any of 200 terms."""
    rng = np.random.default_rng(0)
    terms = np.where(
        rng.random((1000, 330)) < 0.9, stored_optima()[11].labels, rng.integers(200, size=(1000, 330))
    )
    rows = (f"Simulated,{speaker},{chip + 1},t{term}" for (speaker, chip), term in np.ndenumerate(terms))
    file = ("large.csv", "\n".join(["language,speaker,chip,term", *rows]).encode())
    return server.client.post("/datasets", files={"file": file}, data={"kind": "naming"}).json()["languages"][
        0
    ]


def time_interfaces(report: Report, server: Server, name: str, language: str) -> None:
    def request() -> dict[str, object]:
        return {"language": language, "seed": next(SEEDS)}

    what = f"Every analysis of {name}"
    report.time(
        f"{what}: HTTP",
        median_time(lambda: server.client.post("/assess", json=request()).raise_for_status()),
        0.2,
    )
    report.time(f"{what}: Python", median_time(lambda: chromalex.run("assess", **request())))
    report.time(
        f"{what}: command line",
        median_time(lambda: command_line("run", "-", request={"kind": "assess", **request()}), 1, 0),
    )
    report.time(
        f"1,000 resamples of {name}: HTTP",
        median_time(lambda: job_result(server, kind="resample", **request()), 1, 0),
    )


def time_pages(report: Report, server: Server, large: str) -> None:
    with open_browser() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})

        def seconds_to_draw(route: str) -> float:
            return page.evaluate(TIME_TO_DRAW, f"{route}?seed={next(SEEDS)}")

        def cold_load() -> None:
            page.goto(f"{server.url}/#/languages/wcs-9")
            wait_until_drawn(page)

        report.time("A language's page, from a cold load", median_time(cold_load, 1, 0), 1)
        for name, routes, target in [
            ("A WCS language's page", [f"/languages/wcs-{number}" for number in range(1, 111, 4)], 0.2),
            ("The page of 1,000 simulated speakers", [f"/languages/{large}"] * 3, None),
            ("The gallery", ["/languages"] * 3, 1),
            ("Compare", ["/compare"] * 3, 1),
            ("The paper's page", ["/papers/jraissati-douven"] * 3, 1),
        ]:
            report.time(name, statistics.median(map(seconds_to_draw, routes)), target)
        for slider, values in [("Fewest chips", range(2, 9)), ("Weight of S", range(101, 108))]:
            page.goto(f"{server.url}/#/languages/wcs-16")
            wait_until_drawn(page)
            control, times = page.get_by_role("slider", name=slider), []
            for value in values:
                times.append(control.evaluate(TIME_REDRAW, value))
                wait_until_drawn(page)
            report.time(f"A language's map after moving “{slider}”", statistics.median(times) / 1000, 0.1)


def main() -> None:
    report = Report("Color naming")
    report.time("Import the WCS archive (863,280 rows)", median_time(import_wcs, 3, 0), 3)
    report.time(
        "110 languages by 40 rotations, and 1,000 baselines with W and all indices for each k in 6..11",
        median_time(rotations_and_baselines, 3),
        1,
    )
    with scratch_server(with_sources=True) as server:
        large = upload_large_language(server)
        time_interfaces(report, server, "Buglere (25 speakers)", "wcs-16")
        time_interfaces(report, server, "1,000 simulated speakers", large)

        def study() -> None:
            server.client.get("/studies/jraissati-douven", params={"seed": next(SEEDS)}).raise_for_status()

        report.time("The paper, recomputed: HTTP", median_time(study, 3))
        time_pages(report, server, large)


if __name__ == "__main__":
    main()
