"""The dashboard in real Chromium, against one shared server."""

from importlib.resources import files
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from chromalex.service.store.sources import Sources
from tests.browser.driving import open_browser, wait_until_drawn
from tests.servers import Server

AXE = files("axe_playwright_python") / "axe.min.js"
# What is inside an image is not exposed to assistive technology, and axe would spend most of its time there.
RUN_AXE = """async () => {
    const drawings = [...document.querySelectorAll("svg[role=img]")].map((svg) => [svg, [...svg.children]]);
    for (const [svg] of drawings) svg.replaceChildren();
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
    for (const [svg, shapes] of drawings) svg.replaceChildren(...shapes);
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id}: ${nodes.slice(0, 3).map(({ html }) => html.slice(0, 160))}`);
}"""
CLIPPED_TABLES = """[...document.querySelectorAll(".table:not(.wide) > .table-scroll")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.querySelector("tr").innerText)"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("dashboard")) as running:
        yield running


@pytest.fixture(scope="session")
def sourced_server(server, source_data):
    """The same server, from now on with every public source added."""
    Sources(server.home).add(source_data)
    return server


@pytest.fixture(scope="session")
def browser():
    with open_browser() as running:
        yield running


@pytest.fixture
def page(browser, server):
    """Fails its test on a console error, an uncaught exception or a request to another host."""
    context = browser.new_context(base_url=server.url, viewport={"width": 1440, "height": 900})
    faults = []

    def on_console(message):
        # Chromium logs every 4xx, but the API's refusals are answers, and the page shows them.
        refusal = "status of 4" in message.text and "/api/v1/" in message.location["url"]
        if message.type == "error" and not refusal:
            faults.append(f"console: {message.text} ({message.location['url']})")

    def on_request(request):
        address = urlsplit(request.url)
        if address.scheme not in ("blob", "data") and address.hostname != "127.0.0.1":
            faults.append(f"another host: {request.url}")

    context.on("console", on_console)
    context.on("request", on_request)
    context.on("weberror", lambda problem: faults.append(f"uncaught: {problem.error.stack}"))
    yield context.new_page()
    context.close()
    assert not faults


@pytest.fixture
def settle(page):
    """Waits until nothing on the page is loading."""
    return lambda: wait_until_drawn(page)


@pytest.fixture
def visit(page, settle):
    """`visit("/memory?memory_sd=0.2")` opens that route and waits until it is drawn."""

    def go(route):
        page.goto(f"/#{route}")
        settle()
        return page

    return go


@pytest.fixture
def check_page(page):
    """Asserts that the page has no serious accessibility fault, and nothing out of sight to the side."""

    def check():
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text(encoding="utf-8"))
        assert page.evaluate(RUN_AXE) == []
        assert page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0
        assert page.viewport_size["width"] < 1280 or page.evaluate(CLIPPED_TABLES) == []

    return check
