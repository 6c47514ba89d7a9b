from playwright.sync_api import expect

from tests.browser.driving import routes

COUNT_BROKEN = "all => all.filter(svg => /NaN|undefined/.test(svg.outerHTML)).length"


# One tab for all, as a user has: it is quicker, and a page that outlives its turn shows up as an error.
def test_every_page_is_sound_at_desktop_and_phone_width(page, visit, settle, check_page, subtests):
    for route in routes():
        with subtests.test(route):
            page.set_viewport_size({"width": 1280, "height": 800})
            visit(route)
            expect(page.locator("h1")).to_have_count(1)
            expect(page.locator(".page-header p").first).not_to_be_empty()
            expect(page.locator(".notice.error, .toast.error")).to_have_count(0)
            expect(page.locator("nav [aria-current=page]")).to_have_count(1)
            assert page.locator("svg").evaluate_all(COUNT_BROKEN) == 0
            check_page()

            page.set_viewport_size({"width": 400, "height": 800})
            settle()
            check_page()
