"""Takes the manual's picture of the dashboard: `python -m scripts.screenshot`."""

import tempfile
from pathlib import Path

from tests.browser.driving import open_browser, wait_until_drawn
from tests.servers import Server

TARGET = Path(__file__).parents[1] / "docs" / "images" / "dashboard.png"
ROUTE = "/partitions?k=6"


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Server(home) as server, open_browser() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 772}, device_scale_factor=1.5)
        page.goto(f"{server.url}/#{ROUTE}")
        wait_until_drawn(page)
        page.screenshot(path=TARGET)


if __name__ == "__main__":
    main()
