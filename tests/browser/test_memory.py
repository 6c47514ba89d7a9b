import re

from playwright.sync_api import expect

from tests.browser.driving import figure


def type_in(page, label, text):
    page.get_by_label(label).first.fill(text)
    page.keyboard.press("Enter")


def largest_bias(server, **request):
    bias = server.client.post("/reconstruct", json=request).json()["bias"]
    return f"{max(bias, key=abs):+.3f}".replace("-", "−")


def test_it_opens_on_the_servers_numbers_and_follows_the_controls(page, visit, server):
    visit("/")
    shown = page.locator(".stats dd").first
    expect(shown).to_have_text(largest_bias(server, preset="english"))
    expect(figure(page, "both orders")).to_contain_text(re.compile("Good exemplar: 5.*Poor exemplar: 4"))

    type_in(page, "Memory SD, exact value", "0.3")
    expect(shown).to_have_text(largest_bias(server, preset="english", memory_sd=0.3))
    expect(page).to_have_url(re.compile("memory_sd=0.3"))
    page.reload()
    expect(shown).to_have_text(largest_bias(server, preset="english", memory_sd=0.3))

    figure(page, "Memory bias").locator("svg").click(position={"x": 700, "y": 60})
    assert 0.7 < float(page.get_by_label("Stimulus, exact value").input_value()) < 0.9
    figure(page, "Remembering one stimulus").locator(".chart").click(position={"x": 200, "y": 100})
    assert 0.1 < float(page.get_by_label("Stimulus, exact value").input_value()) < 0.3


def test_edited_categories_outlast_another_language(page, visit):
    visit("/memory")
    page.get_by_role("button", name="Add a category").click()
    expect(figure(page, "Categories")).to_contain_text("term 3")
    language = page.get_by_label("Language")
    language.select_option("himba")
    expect(figure(page, "Categories")).not_to_contain_text("term 3")
    page.go_back()
    expect(figure(page, "Categories")).to_contain_text("term 3")
    page.go_forward()
    language.select_option(label="English, edited: green, blue, term 3")
    expect(figure(page, "Categories")).to_contain_text("term 3")
    for _ in range(3):
        page.get_by_role("button", name="Remove category 1").click()
    expect(page.locator(".stats")).to_contain_text("memory is unbiased")
    page.get_by_role("button", name="Back to the preset").click()
    expect(figure(page, "Categories")).to_contain_text("green")


def test_a_wrong_hue_is_named_beside_its_control(page, visit):
    visit("/memory")
    page.get_by_text("Spectrum", exact=True).click()
    type_in(page, "From hue", "5Q")
    expect(page.get_by_role("alert")).to_contain_text("5Q")
    expect(page.locator("[data-field=spectrum] .refusal")).to_contain_text("5Q")
    expect(page.get_by_text("are of earlier settings")).to_be_visible()
    type_in(page, "From hue", "5R")
    expect(figure(page, "Memory bias").locator("text", has_text=re.compile("^5R$"))).to_be_visible()
