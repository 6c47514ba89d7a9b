"""The dashboard in Chromium: a cold load of every page, and from a control's move to the redrawn figure."""

import json
import statistics

import numpy as np
from playwright.sync_api import Browser

from benchmarks.harness import Report, scratch_server
from tests.browser.driving import open_browser, routes, wait_until_drawn
from tests.servers import finished_job

LOAD_TARGET, REDRAW_TARGET = 1.0, 0.1
MOVES = 7
BETWEEN_MOVES_MS = 100

# Milliseconds from the start of navigation to the first frame with a figure, and to the last loading.
WATCH_LOADING = """
const seen = (window.timing = {});
(function look() {
    const idle = document.querySelector("main .view") && !document.querySelector("[aria-busy=true]");
    if (document.querySelector("main .chart svg")) seen.drawn ??= performance.now();
    seen.complete = idle ? (seen.complete ?? performance.now()) : undefined;
    requestAnimationFrame(look);
})();"""

# Milliseconds from the control's event to the end of the first frame that has a new chart.
TIME_REDRAW = """(control, value) => new Promise((resolve) => {
    const old = new Set(document.querySelectorAll(".chart > svg"));
    const start = performance.now();
    // The 3D view draws for itself, sooner than the figures that a slider is moved for.
    const counts = (svg) => control.type !== "range" || !svg.closest("[role=application]");
    if (control.type === "range") {
        control.value = value;
        control.dispatchEvent(new Event("input"));
    } else control.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    requestAnimationFrame(function look() {
        const drawn = [...document.querySelectorAll(".chart > svg")].filter(counts);
        const redrawn = drawn.some((svg) => !old.has(svg));
        if (redrawn) setTimeout(() => resolve(performance.now() - start));
        else requestAnimationFrame(look);
    });
})"""


def cold_loads(browser: Browser, url: str) -> None:
    report = Report("Dashboard: cold load (empty browser cache, warm server)")
    for route in routes():
        with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
            page = context.new_page()
            page.add_init_script(WATCH_LOADING)
            page.goto(f"{url}/#{route}")
            wait_until_drawn(page)
            timing = page.evaluate("timing")
        drawn, complete = timing.get("drawn", timing["complete"]) / 1000, timing["complete"] / 1000
        rest = f" (every figure after {complete:.1f} s)" if complete > max(drawn, LOAD_TARGET) else ""
        report.time(f"`#{route}`{rest}", drawn, LOAD_TARGET)


def redraws(browser: Browser, url: str, large_job: str) -> None:
    report = Report(f"Dashboard: from a control's move to the redrawn figure (median of {MOVES})")
    many = json.dumps([{"name": f"c{n}", "mean": n / 19, "sd": 0.03, "prior": 1} for n in range(20)])
    cases = [
        ("Reconstruction, memory SD", "/memory", "Memory SD", 100),
        ("Reconstruction with 20 categories, memory SD", f"/memory?categories={many}", "Memory SD", 100),
        ("Discrimination, memory SD", "/discrimination", "Memory SD", 100),
        ("Predict, memory SD", "/predict", "Memory SD", 20),
        ("Design, memory SD", "/design", "Memory SD", 20),
        ("Efficiency, β", "/efficiency", "Trade-off", 50),
        ("Language, rotation", "/languages/wcs-16", "Rotation", 1),
        ("Partitions, k", "/partitions", "Categories, k", 8),
        ("Partitions, weight of S (a new search)", "/partitions", "Weight of S", 110),
        ("Proved optima, k", "/optima", "Categories, k", 8),
        ("Partitions, rotating the 330 chips", "/partitions", None, 0),
        ("Partitions, rotating 10,000 points", f"/partitions?job={large_job}", None, 0),
    ]
    for what, route, slider, first in cases:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"{url}/#{route}")
        wait_until_drawn(page)
        found = page.get_by_role("slider", name=slider).last if slider else page.get_by_role("application")
        control = found.element_handle()
        control.scroll_into_view_if_needed()
        times = []
        for move in range(MOVES):
            times.append(control.evaluate(TIME_REDRAW, first + move) / 1000)
            wait_until_drawn(page)
            page.wait_for_timeout(BETWEEN_MOVES_MS)
        report.time(what, statistics.median(times), REDRAW_TARGET)
        page.close()


def main() -> None:
    points = np.random.default_rng(0).uniform([10, -70, -70], [95, 70, 70], (10_000, 3)).tolist()
    with scratch_server(with_sources=True) as server, open_browser() as browser:
        cold_loads(browser, server.url)
        large = finished_job(server.client, kind="optimize", k=11, points=points, starts=2)
        redraws(browser, server.url, large["id"])


if __name__ == "__main__":
    main()
