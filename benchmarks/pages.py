"""Times a page of the dashboard: its cold load, and its redraw after a slider moves."""

from benchmarks.harness import Report, median_time
from tests.browser.driving import open_browser, wait_until_drawn
from tests.servers import Server


def time_page(report: Report, server: Server, route: str, slider: str | None = None) -> None:
    """Both include the three frames that it takes to see that the page is idle."""
    with open_browser() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})

        def load() -> None:
            page.goto(f"{server.url}/#{route}")
            wait_until_drawn(page)

        def move() -> None:
            page.keyboard.press("ArrowRight")
            wait_until_drawn(page)

        name = route.partition("?")[0]
        report.time(f"Dashboard: {name}, cold load", median_time(load, 1, 0), 1)
        if slider:
            page.get_by_role("slider", name=slider).focus()
            report.time(f"Dashboard: {name}, a slider moves", median_time(move), 0.1)
