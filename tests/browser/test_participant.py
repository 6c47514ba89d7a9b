"""The participant's page in Chromium: whole studies, and what goes wrong on the way."""

import math

import pytest
from playwright.sync_api import expect

from tests.browser.taking_part import create, css, drop_answers, enrolled, reads, start, stored
from tests.experiments.hands import RESPONDING, Keyboard, Mouse, Touch, answer_on_page, begin_session
from tests.experiments.participant import ENGLISH, RUSSIAN, SimulatedParticipant

QUICK = {"preset": "wheel", "stimulus_ms": 50, "interval_ms": 50, "delays_ms": [50], "repetitions": 1}
WHOLE = {
    **QUICK,
    "sectors": 3,
    "naming_count": 2,
    "best_examples": True,
    "practice_trials": 1,
    "break_every": 2,
    "attention_checks": 1,
}
THREE = {
    **QUICK,
    "sectors": 3,
    "naming": None,
    "practice_trials": 0,
    "attention_checks": 0,
    "debriefing": False,
}
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
# As in Safari before 18.2, and in any browser before 2024.
OLDER_BROWSER = """delete Promise.withResolvers; delete Array.prototype.toSorted;
delete String.prototype.toWellFormed;
addEventListener("click", (click) => Object.defineProperty(click, "pointerType", {}), true);"""
BLOCKED_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Access is denied.", "SecurityError"); },
});"""
OUTSIDE_WINDOW = """() => [...document.querySelectorAll(".stage *")].some((part) => {
    const { left, top, right, bottom } = part.getBoundingClientRect();
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
})"""


@pytest.fixture
def phone(browser):
    faults = []
    with browser.new_context(**PHONE) as context:
        context.on("weberror", lambda problem: faults.append(problem.error.stack))
        context.add_init_script(OLDER_BROWSER)
        yield context.new_page()
    assert not faults


def take_whole_study(hands, server, experiment, participant, session):
    meant = answer_on_page(hands, participant, session, range(len(session["trials"])))
    reads(hands.page, experiment, "thanks")
    trials = stored(server, experiment)
    tasks = {"practice", "reconstruction", "attention", "naming", "focus", "debriefing"}
    assert {trial["task"] for trial in trials} == tasks
    for answer, trial in zip(meant, trials, strict=True):
        assert {field: trial[field] for field in answer} == answer
        assert (trial["gamut"], trial["interrupted"]) == ("srgb", False)
    assert {trial["input"] for trial in trials[:-1]} == {type(hands).__name__.lower()}


def test_a_participant_takes_a_whole_study_on_a_desktop(page, server):
    design = {
        **WHOLE,
        "set_sizes": [1, 4],
        "naming": "list",
        "naming_palette": "wcs",
        "naming_terms": [*ENGLISH],
    }
    experiment, mouse = create(server, design), Mouse(page)
    take_whole_study(mouse, server, experiment, *start(mouse, experiment))


def test_a_participant_takes_a_whole_study_by_touch_in_an_older_browser(phone, server):
    experiment = create(server, {**WHOLE, "language": "ru", "naming_terms": ["синий"]})
    touch = Touch(phone)
    participant, session = start(touch, experiment, categories=RUSSIAN)
    reads(phone, experiment, "wheel_touch")
    take_whole_study(touch, server, experiment, participant, session)


def test_every_item_is_shown_in_its_place_and_the_probe_starts_empty(page, server, check_page):
    experiment, mouse = create(server, {**THREE, "set_sizes": [8]}), Mouse(page)
    _, session = start(mouse, experiment)
    mouse.press("Begin")
    page.locator(RESPONDING).wait_for()
    check_page()
    trial, wheel = session["trials"][0], page.locator(".wheel").bounding_box()

    def seen(item):
        box = item.bounding_box()
        x, y = (
            box[at] + box[size] / 2 - wheel[at] - wheel[size] / 2
            for at, size in (("x", "width"), ("y", "height"))
        )
        return round(math.atan2(x, -y) / math.tau * 8) % 8, item.evaluate("(item) => item.style.background")

    places, steps = (
        [trial["location"], *trial["non_target_locations"]],
        [trial["target"], *trial["non_targets"]],
    )
    colors = [css(session["colors"][step]) for step in steps]
    assert dict(map(seen, page.locator(".items .item").all())) == dict(zip(places, colors, strict=True))
    page.keyboard.press("Enter")
    assert seen(page.locator(".match")) == (places[0], "")
    page.mouse.move(*mouse.point_on_wheel(trial, trial["target"], 360))
    assert seen(page.locator(".match")) == (places[0], colors[0])


def test_the_enter_that_ends_a_composition_gives_no_name(page, server):
    experiment = create(server, {**THREE, "delays_ms": [], "naming": "typed", "naming_count": 2})
    keyboard = Keyboard(page)
    start(keyboard, experiment)
    keyboard.press("Begin")
    page.locator(RESPONDING).wait_for(state="attached")
    page.keyboard.press("Enter")
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "みずいろ", "selectionStart": 4, "selectionEnd": 4})
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    ime.send("Input.insertText", {"text": "水色"})
    with page.expect_response("**/trials/0"):
        page.keyboard.press("Enter")
    expect(page.get_by_role("textbox")).to_be_focused()
    assert [trial["term"] for trial in stored(server, experiment)] == ["水色"]


@pytest.mark.parametrize("device", ["page", "phone"])
def test_a_double_click_or_tap_counts_once(request, server, device):
    page = request.getfixturevalue(device)
    pairs = {
        "preset": "choice",
        "pairs": [["10G 6/6", "5BG 6/6"]],
        "choice_delay_ms": None,
        "interval_ms": 50,
    }
    # With texts of one length, each screen's button lies where the last one's did.
    texts = dict.fromkeys(["choice", "choice_controls", "choice_touch", "agree", "begin"], "Text")
    experiment = create(server, pairs | {"texts": texts | {"consent": "Text\n\nText"}})
    # Long timers are held between the taps, so that a busy machine cannot make two of a double one.
    page.add_init_script("""const wait = setTimeout;
        const due = (then) => (window.held ? wait(due, 20, then) : then());
        window.setTimeout = (then, ms) => (ms < 300 ? wait(then, ms) : wait(due, ms, then));""")
    page.goto(experiment["url"])

    def twice(selector, shown_between):
        page.locator(f"body:not(.settling) {selector}").first.wait_for()
        box = page.locator(selector).first.bounding_box()
        x, y = box["x"] + 20, box["y"] + 20
        page.evaluate("window.held = true")
        for count in (1, 2):
            if device == "phone":
                page.touchscreen.tap(x, y)
            else:
                page.mouse.move(x, y)
                page.mouse.down(click_count=count)
                page.mouse.up(click_count=count)
            if count == 1:
                page.wait_for_function(shown_between)
        page.evaluate("window.held = false")

    page.get_by_role("button").evaluate("(button) => (window.consent = button)")
    twice("button", "() => !consent.isConnected && document.querySelector('button')")
    assert page.locator(".stage").count() == 0
    page.get_by_role("button").click()
    page.locator(RESPONDING).evaluate("(stage) => (window.first = stage)")
    twice(".options .square", "() => !first.isConnected && document.querySelector('[data-phase=response]')")
    assert page.evaluate("document.querySelector('.progress').style.scale") == "0.125 1"


def test_a_reload_while_saving_or_on_the_thanks_invites_no_second_enrollment(page, server):
    experiment, mouse = create(server, THREE), Mouse(page)
    participant, session = start(mouse, experiment)
    drop_answers(page)
    answer_on_page(mouse, participant, session, range(3))
    reads(page, experiment, "saving")
    page.reload()
    reads(page, experiment, "saving")
    page.unroute_all(behavior="ignoreErrors")
    for _ in range(2):
        reads(page, experiment, "thanks")
        page.reload()
    assert (len(stored(server, experiment)), enrolled(server, experiment)) == (3, 1)
    # The next person at this computer opens the link anew.
    page.goto("about:blank")
    page.goto(experiment["url"])
    reads(page, experiment, "agree")


def test_what_the_page_of_8ece026_left_in_a_browser_is_sent_and_resumed(page, server):
    experiment, mouse = create(server, THREE), Mouse(page)
    participant = SimulatedParticipant(experiment, 1)
    session = participant.take_part(server.client, 0)
    left = {"session": participant.key, "begun": "1", f"answer:{participant.key}:00000": '{"step": 7}'}
    page.goto(experiment["url"])
    for name, value in left.items():
        page.evaluate(
            "(item) => localStorage.setItem(...item)", [f"chromalex:{experiment['link']}:{name}", value]
        )
    page.reload()
    mouse.press("Continue where I stopped")
    answer_on_page(mouse, participant, session, range(1, 3))
    reads(page, experiment, "thanks")
    assert [trial["interrupted"] for trial in stored(server, experiment)] == [False, True, False]


def test_two_tabs_each_resume_their_own_session_and_never_run_the_same_one(page, server):
    experiment, first, second = create(server, THREE), Mouse(page), Mouse(page.context.new_page())
    participant, session = start(first, experiment)
    answer_on_page(first, participant, session, range(1))
    page.locator(RESPONDING).wait_for()
    second.page.goto(experiment["url"])
    second.press("I am a new participant")
    other = SimulatedParticipant(experiment, 2)
    answer_on_page(second, other, begin_session(second, other), range(3))
    reads(second.page, experiment, "thanks")

    page.reload()
    first.press("Continue where I stopped")
    second.page.goto("about:blank")
    second.page.goto(experiment["url"])
    answer_on_page(first, participant, session, range(1, 2))
    second.press("Continue where I stopped")
    reads(page, experiment, "other_tab")
    answer_on_page(second, participant, session, range(2, 3))
    reads(second.page, experiment, "thanks")
    assert [trial["subject"] for trial in stored(server, experiment)] == [1, 1, 1, 2, 2, 2]


def test_an_id_resumes_on_another_device_and_is_sent_back_once_all_is_saved(page, phone, server):
    credit = f"{server.url}/credit?survey_code="
    page.context.route(
        "**/credit?*",
        lambda route: route.fulfill(content_type="text/html", body="<link rel=icon href=data:,>"),
    )
    experiment = create(server, THREE, recruitment={"platform": "sona", "completion_url": f"{credit}XXXX"})
    page.goto(experiment["url"])
    reads(page, experiment, "missing_id")
    url, touch, mouse = experiment["url"].replace("%SURVEY_CODE%", "4711"), Touch(phone), Mouse(page)
    participant, session = start(touch, experiment, url)
    with phone.expect_response("**/trials/0"):
        answer_on_page(touch, participant, session, range(1))

    page.goto(url)
    drop_answers(page)
    answer_on_page(mouse, participant, session, range(1, 3))
    reads(page, experiment, "saving")
    expect(page.get_by_role("link")).to_have_count(0)
    page.unroute_all(behavior="ignoreErrors")
    page.wait_for_url(f"{credit}4711")
    assert [(trial["subject"], trial["interrupted"]) for trial in stored(server, experiment)] == [
        (1, False),
        (1, True),
        (1, False),
    ]
    page.goto(url)
    expect(page.get_by_role("link")).to_have_attribute("href", f"{credit}4711")


def test_whoever_cannot_take_part_is_told_so_and_never_asked_for_consent(page, server):
    experiment = create(server, {**THREE, "language": "ru"}, max_participants=1)
    for text, script in (
        ("no_storage", BLOCKED_STORAGE),
        ("unsupported", "delete AbortSignal.timeout"),
        ("full", ""),
    ):
        if text == "full":
            SimulatedParticipant(experiment, 1).take_part(server.client, 0)
        tab = page.context.new_page()
        tab.add_init_script(script)
        tab.goto(experiment["url"])
        reads(tab, experiment, text)
        expect(tab.get_by_role("button")).to_have_count(0)


def test_a_wheel_sized_in_degrees_needs_its_room_and_never_leaves_the_window(phone, server):
    experiment = create(server, {**THREE, "simultaneous": True, "delays_ms": [], "pixels_per_degree": 40})
    phone.goto(experiment["url"])
    reads(phone, experiment, "too_small")
    phone.set_viewport_size({"width": 600, "height": 900})
    touch = Touch(phone)
    session = begin_session(touch, SimulatedParticipant(experiment, 1))
    touch.press("Begin")
    phone.locator(RESPONDING).wait_for()
    touch.hit(*touch.point_on_wheel(session["trials"][0], 0, 360))
    assert phone.locator("canvas").bounding_box()["width"] == 11.1 * 40
    for width, height in ((360, 640), (640, 360), (320, 480)):
        phone.set_viewport_size({"width": width, "height": height})
        phone.wait_for_function(f"() => innerWidth === {width}")
        assert not phone.evaluate(OUTSIDE_WINDOW)
