"""What a page says when its server wants a token, lacks a data set or goes away."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.driving import figure, wait_until_drawn
from tests.mirror import local_mirror
from tests.servers import Server

TOKEN = "a-token-for-this-test-only"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """A server with a token and no public data, whose mirror serves what is put in `guarded.mirrored`."""
    folder = tmp_path_factory.mktemp("mirror")
    with (
        local_mirror(folder) as mirror,
        Server(tmp_path_factory.mktemp("guarded"), token=TOKEN, source_mirror=mirror) as server,
    ):
        server.mirrored = folder
        yield server


@pytest.fixture
def tab(browser, guarded):
    """Not `page`, which fails on what the browser logs about a refused connection."""
    with browser.new_context(base_url=guarded.url) as context:
        uncaught = []
        context.on("weberror", lambda problem: uncaught.append(problem.error.stack))
        yield context.new_page()
    assert not uncaught


def test_the_token_is_asked_for_and_leads_back_to_the_page(tab):
    tab.goto("/#/optima?k=4")
    for token in ("not the token", TOKEN):
        expect(tab.get_by_role("alert").first).to_contain_text("is wrong" if token == TOKEN else "needs its")
        tab.get_by_label("Token").fill(token)
        with tab.expect_navigation():
            tab.get_by_role("button", name="Continue").click()
    expect(figure(tab, "The optimal partition, k = 4")).to_be_visible()
    assert TOKEN not in tab.url


def test_a_missing_data_set_is_downloaded_and_the_request_repeated(tab, guarded, source_data):
    tab.goto(f"/?token={TOKEN}#/partitions?k=2&palette=wcs-table")
    expect(tab.get_by_role("link", name="Add it on Datasets")).to_be_visible()
    tab.get_by_role("button", name="Download it").click()
    expect(tab.locator(".notice")).to_contain_text("cnum-vhcm-lab-new.txt could not be downloaded")

    shutil.copy(next(source_data.rglob("cnum-vhcm-lab-new.txt")), guarded.mirrored)
    tab.get_by_role("button", name="Download it").click()
    expect(figure(tab, "the chips, k = 2")).to_be_visible()


@pytest.mark.slow
def test_pages_say_that_the_server_is_away_and_go_on_when_it_is_back(tab, guarded):
    tab.goto(f"/?token={TOKEN}#/memory")
    other = tab.context.new_page()
    other.goto("/#/partitions?k=12&method=rkk&starts=1000000")
    expect(other).to_have_url(re.compile("job="))
    wait_until_drawn(tab)

    guarded.kill()
    expect(other.locator(".job-progress")).to_contain_text("The server is not answering")
    tab.get_by_label("Language").select_option("himba")
    expect(tab.get_by_role("alert").first).to_contain_text("The server did not answer")
    expect(figure(tab, "Memory bias")).to_be_hidden()
    tab.get_by_role("link", name="Partitions").click()
    expect(tab.get_by_role("alert")).to_contain_text("The server did not answer")

    guarded.start()
    tab.get_by_role("button", name="Try again").click()
    expect(figure(tab, "the chips, k = 6")).to_be_visible()
    other.get_by_role("button", name="Cancel").click()
    expect(other.get_by_text("The job was cancelled.")).to_be_visible()


def test_figures_outlast_a_resize_without_the_server_and_one_retry_restores_all(tab, guarded):
    tab.goto(f"/?token={TOKEN}#/memory")
    wait_until_drawn(tab)
    count = tab.locator(".chart svg").count()

    tab.route("**/figures", lambda route: route.abort())
    with tab.expect_event("requestfailed"):
        tab.set_viewport_size({"width": 1000, "height": 900})
    wait_until_drawn(tab)
    assert (tab.locator(".chart svg").count(), tab.get_by_role("alert").count()) == (count, 0)

    tab.get_by_label("Language").select_option("himba")
    expect(tab.locator(".chart [role=alert]").nth(1)).to_be_visible()
    wait_until_drawn(tab)
    tab.unroute("**/figures")
    tab.get_by_role("button", name="Try again").first.click()
    expect(tab.locator(".chart svg")).to_have_count(count)
