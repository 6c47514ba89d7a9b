"""Durations shown in Chromium against those requested, and the speed of the experiment endpoints and view."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, pairwise
from typing import Any

from playwright.sync_api import Page

from benchmarks.harness import Report, median_time, missed, scratch_server
from tests.browser.driving import open_browser
from tests.experiments.hands import Keyboard, answer_on_page, begin_session
from tests.experiments.participant import SimulatedParticipant
from tests.servers import Server

# Watches the page from outside its own bookkeeping: the clock time of each change of phase.
_WATCH_PHASES = """() => {
  window.phases = [];
  new MutationObserver(() => phases.push([document.querySelector(".stage").dataset.phase, performance.now()]))
    .observe(document.body, { subtree: true, attributeFilter: ["data-phase"] });
}"""
_PAPERS_TIMING = {"interval": 500, "stimulus": 500, "delay": 1000}
_TIMING_OFF_THE_FRAME_GRID = {"interval": 130, "stimulus": 207, "delay": 342}


def create(server: Server, **design: Any) -> Any:
    return server.client.post("/experiments", json=design).raise_for_status().json()


def shown_durations(server: Server, page: Page, wanted: dict[str, int]) -> Iterator[tuple[object, ...]]:
    experiment = create(
        server,
        preset="demo",
        repetitions=1,
        target_stride=3,
        interval_ms=wanted["interval"],
        stimulus_ms=wanted["stimulus"],
        delays_ms=[wanted["delay"]],
    )
    participant, keyboard = SimulatedParticipant(experiment, 0), Keyboard(page)
    page.goto(experiment["url"])
    session = begin_session(keyboard, participant)
    page.evaluate(_WATCH_PHASES)
    answer_on_page(keyboard, participant, session, range(len(session["trials"])))
    page.get_by_text("Your answers are saved").wait_for()

    trials = server.client.get(f"/experiments/{experiment['id']}/trials").json()["trials"]
    frame = statistics.median(trial["frame_ms"] for trial in trials)
    changes = list(pairwise(page.evaluate("phases")))
    for phase, ms in wanted.items():
        recorded = max(abs(trial[f"shown_{phase}_ms"] - ms) for trial in trials)
        observed = max(abs(end - start - ms) for (name, start), (_, end) in changes if name == phase)
        frames = max(recorded, observed) / frame
        verdict = f"{frames:.2f}" + missed(frames > 1)
        yield f"{phase}, {ms} ms", f"{recorded:.1f} ms", f"{observed:.1f} ms", f"{frame:.1f} ms", verdict


def time_setup(server: Server, report: Report) -> None:
    values = (4 + step / 10 for step in count(1))

    def preview(**design: Any) -> None:
        server.client.post("/experiments/preview", json=design).raise_for_status()

    report.time("HTTP: preview the default design", median_time(preview))
    report.time(
        "HTTP: preview a Munsell value not seen before", median_time(lambda: preview(value=next(values)))
    )
    report.time(
        "HTTP: preview a CIELAB wheel not seen before, with naming",
        median_time(lambda: preview(preset="wheel", lightness=10 * next(values))),
    )


def time_study(server: Server, page: Page, report: Report, participants: int) -> None:
    experiment = create(server)
    path, size = f"/experiments/{experiment['id']}", f"{participants} × 461 trials"
    start = time.perf_counter()
    with ThreadPoolExecutor(participants) as pool:
        people = [SimulatedParticipant(experiment, seed) for seed in range(participants)]
        list(pool.map(lambda each: each.take_part(server.client), people))
    each_answer = (time.perf_counter() - start) / (participants * 461)
    report.time(f"HTTP: each answer stored, {participants} at once without pausing", each_answer)

    def fit() -> None:
        job = server.client.post(f"{path}/fit").raise_for_status().json()["job"]
        assert server.client.get(f"/jobs/{job}", params={"wait": 60}).json()["status"] == "succeeded"

    def open_view() -> None:
        page.goto("about:blank")
        page.goto(f"{server.url}/#{path}")
        page.get_by_role("img", name="Reconstruction bias").wait_for()

    report.time(
        f"HTTP: progress and curves, {size}", median_time(lambda: server.client.get(f"{path}/results"))
    )
    report.time(
        f"HTTP: all trials as CSV, {size}",
        median_time(lambda: server.client.get(f"{path}/trials?format=csv"), 3, 0),
    )
    report.time(f"HTTP: answers to fitted model, {size}", median_time(fit, 3))
    report.time(f"Dashboard: the experiment's view, {size}", median_time(open_view, 3), 1)


def main() -> None:
    with scratch_server() as server, open_browser() as browser:
        page = browser.new_page()
        columns = ("Requested", "Worst recorded error", "Worst observed error", "One frame", "Error / frame")
        shown = Report("Durations shown to a participant (7 trials each, headless Chromium)", columns)
        for wanted in (_PAPERS_TIMING, _TIMING_OFF_THE_FRAME_GRID):
            for row in shown_durations(server, page, wanted):
                shown.row(*row)

        report = Report("Experiments (simulated participants)")
        time_setup(server, report)
        for participants in (1, 10):
            time_study(server, page, report, participants)


if __name__ == "__main__":
    main()
