"""Markup and formulas in every name that a user can give stay text in every page, SVG and CSV."""

import csv
import io
import json
import re
from urllib.parse import urlencode
from xml.etree import ElementTree

import numpy as np
from playwright.sync_api import expect

from chromalex.color.chips import chips
from chromalex.io.files import frame_file
from chromalex.tables import frame
from tests.servers import finished_job

# Choose every SVG and CSV in every export menu, and follow every link to a CSV, keeping what would be saved.
EXPORT_ALL = """async () => {
    const saved = [];
    const { createObjectURL } = URL;
    const { click } = HTMLAnchorElement.prototype;
    URL.createObjectURL = (blob) => (saved.push(blob), "");
    HTMLAnchorElement.prototype.click = () => {};
    for (const menu of document.querySelectorAll(".menu")) {
        menu.querySelector("summary").click();
        for (const item of menu.querySelectorAll("button"))
            if (/SVG|CSV/.test(item.textContent)) item.click();
    }
    while (document.querySelector(".menu [aria-disabled]")) await new Promise((done) => setTimeout(done, 10));
    for (const link of document.querySelectorAll("a[href*='format=csv']"))
        saved.push(await (await fetch(link)).blob());
    URL.createObjectURL = createObjectURL;
    HTMLAnchorElement.prototype.click = click;
    return Promise.all(saved.map(async (blob) => [blob.type, await blob.text()]));
}"""


def named(role):
    """Run as a formula, read as markup or unescaped once too often, it no longer reads the same."""
    return f"""=<blink>{role}&amp;"'"""


ANSWERS = {
    "reconstruction": {"step": 300},
    "rating": {"rating": 0.5},
    "choice": {"side": "left"},
    "debriefing": {"text": named("debriefing")},
}


def add(client, rows, **settings):
    file = frame_file(frame(rows), f"{named('file')}.csv")
    answer = client.post("/datasets", files={"file": (file.name, file.content)}, data=settings)
    assert answer.status_code == 201, answer.text
    return answer.json()


def job(client, **request):
    finished = finished_job(client, **request)
    assert finished["status"] == "succeeded", finished["error"]
    return finished["id"]


def naming_pages(client):
    answers = [
        {
            "language": named("language"),
            "speaker": named(f"speaker{speaker}"),
            "chip": number,
            "term": named(f"term{int(lab[0] > 55 + speaker) + 2 * int(lab[2] > 10)}"),
        }
        for speaker in range(2)
        for number, lab in enumerate(chips().lab, 1)
    ]
    naming = add(client, answers, kind="naming", name=named("dataset"))
    (language,) = naming["languages"]
    colors = [{"L": 10 * n + 10, "a": 7 * n % 30, "b": -5 * n} for n in range(8)]
    points = add(client, colors, kind="points", name=named("points"))["id"]
    sweep = job(client, kind="sweep", k=[4], languages=[language], match="all")
    return {
        "/datasets": ["dataset"],
        f"/datasets/{naming['id']}": ["dataset", "language", "speaker0", "term0"],
        "/languages?source=upload": ["language"],
        f"/languages/{language}": ["language", "speaker0", "term0"],
        f"/compare?a={language}": ["language", "term0"],
        f"/efficiency?language={language}": ["language"],
        f"/predict?language={language}": ["language", "term0"],
        f"/design?a={language}&pairs=2": ["language"],
        f"/sweeps?job={sweep}": ["language"],
        f"/papers/jraissati-douven?french={language}": ["language"],
        f"/partitions?k=2&palette={points}": ["points"],
    }


def memory_pages(client):
    rng = np.random.default_rng(0)
    who = [{"subject": named(f"subject{n % 2}"), "condition": named(f"condition{n // 2}")} for n in range(4)]
    hues = np.linspace(0.1, 0.9, 12).tolist() * 8  # enough for findings, whose sentences name the conditions
    targets = [{**each, "target": target} for each in who for target in hues]
    responses = [{**row, "response": row["target"] + rng.normal(0, 0.03)} for row in targets]
    answers = [
        {
            **row,
            "group": named("group"),
            "distractor": row["target"] + 0.1,
            "correct": int(rng.random() < 0.8),
        }
        for row in targets
    ]
    trials = add(client, responses, kind="reconstruction", space="line", name=named("trials"))["id"]
    choices = add(client, answers, kind="choices", space="line", name=named("choices"))["id"]
    categories = [
        {"name": named(f"category{n}"), "mean": 0.3 + 0.4 * n, "sd": 0.15, "prior": 1} for n in range(2)
    ]
    typed = {"typed": categories}
    every = {"models": ["named", "paper"], "order": [named("condition0"), named("condition1")]}
    fit = job(client, kind="fit", dataset=trials, categories=typed, **every)
    query = urlencode({"categories": json.dumps(categories)})
    return {
        f"/memory?{query}": ["category0"],
        f"/discrimination?{query}": [],
        f"/datasets/{trials}": ["trials", "subject0", "condition0"],
        f"/fit?job={fit}": ["trials", "condition0", "category0"],
        f"/fit?job={job(client, kind='fit-choices', dataset=choices, categories=typed)}": [
            "choices",
            "group",
        ],
        f"/jobs/{fit}": [],
    }


def experiment_pages(client):
    design = {
        "preset": "demo",
        "debriefing": True,
        "name": named("experiment"),
        "group": named("group"),
        "terms": [named("term")],
        "pairs": [["10G 6/6", "5BG 6/6", named("set")]],
        "target_stride": 8,
        **dict.fromkeys(("repetitions", "rating_repetitions", "choice_repetitions"), 1),
    }
    experiment = client.post("/experiments", json=design).raise_for_status().json()
    session = f"/participate/{experiment['link']}/sessions/{'0' * 32}"
    for number, trial in enumerate(client.put(session).json()["trials"]):
        client.put(f"{session}/trials/{number}", json=ANSWERS[trial["task"]]).raise_for_status()
    return {
        "/experiments": ["experiment"],
        f"/experiments/{experiment['id']}": ["experiment", "group", "term", "set"],
    }


def check_export(kind, content):
    if kind.startswith("image/svg"):
        assert not [node for node in ElementTree.fromstring(content).iter() if node.tag.endswith("blink")]
    else:
        cells = [cell for row in csv.reader(io.StringIO(content)) for cell in row]
        assert not [cell for cell in cells if re.match(r"\s*[=@]|[+-](?!\d)", cell)]


def test_names_stay_text(page, visit, server, subtests):
    pages = naming_pages(server.client) | memory_pages(server.client) | experiment_pages(server.client)
    reached = set()
    for route, roles in pages.items():
        with subtests.test(route[:40]):
            visit(route)
            shown = page.locator("main").text_content()
            assert [role for role in roles if named(role) not in shown] == []
            if "condition0" in roles and route.startswith("/fit"):
                expect(page.locator(".fit-sentences").last).to_contain_text(f"“{named('condition0')}”")
            for kind, content in page.evaluate(EXPORT_ALL):
                check_export(kind, content)
                reached |= {
                    (kind.split(";")[0], role) for role in re.findall(r"blink(?:>|&gt;)([a-z]+)", content)
                }
            expect(page.locator("blink, .notice.error, .toast.error")).to_have_count(0)
    # The exports that passed did hold the names.
    for kind in ("image/svg+xml", "text/csv"):
        assert {(kind, role) for role in ("language", "term", "condition", "category", "set")} <= reached
