"""A 2AFC study from Design is handed over as planned, and fitted with its own two languages."""

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.errors import ChromalexError
from chromalex.experiments import StudyOptions, fit_pairs
from chromalex.experiments.prediction.plan import plan_study
from chromalex.service.jobs.kinds import JOB_KINDS
from chromalex.service.jobs.titles import Names
from tests.prediction.choosers import Choosers, study
from tests.servers import finished_job

BLUES = {"a": "marjieh-russian", "b": "marjieh-english", "srgb_only": True}


@pytest.fixture(scope="module")
def planned(source_data):
    namings = [cx.read_naming(source_data / f"marjieh2024/export_{each}_color.csv") for each in ("ru", "gb")]
    languages = [next(iter(each.languages().values())) for each in namings]
    return plan_study(*languages, StudyOptions(srgb_only=True)), dict(zip("AB", languages, strict=True))


def test_each_groups_language_is_found_and_the_other_way_round_refuted(planned):
    plan, languages = planned
    trials = study(plan, Choosers(0), Choosers(1), 30, 0)
    result = fit_pairs(trials, languages)
    gains = result.table("fits").pivot(index="group", columns="model", values="cv_gain")
    assert result.findings[0].answer == "yes" and (gains["named"] > gains["swapped"].clip(0)).all()
    assert fit_pairs(trials, {"A": languages["B"], "B": languages["A"]}).findings[0].answer == "no"
    assert fit_pairs(trials, dict.fromkeys("AB", languages["A"])).findings[0].answer == "unclear"

    codes = dict(zip(plan.stimuli.munsell, plan.stimuli.hex, strict=True))
    in_hex = trials.replace({"target": codes, "distractor": codes}).sample(frac=1, random_state=0)
    # Rounding to 8 bits moves each color a little.
    (exact,), (rounded,) = result.findings, fit_pairs(in_hex, languages).findings
    assert rounded.answer == "yes" and abs(rounded.effect - exact.effect) < 0.1 * (exact.upper - exact.lower)


@pytest.mark.parametrize(
    "second", [{"noise": 4, "memory_sd": 4}, {"noise": 12, "shrink": 0.15}, {"quirks": 2}]
)
@pytest.mark.parametrize("language", [0, 1])
def test_groups_with_one_language_are_not_given_two(planned, language, second):
    plan, languages = planned
    trials = study(plan, Choosers(language), Choosers(language, **second), 40, 0)
    assert fit_pairs(trials, languages).findings[0].answer != "yes"


def test_the_model_that_made_the_answers_is_recovered(planned):
    plan, languages = planned
    both = plan.pairs.reshape(-1, 2)
    pairs = np.vstack([both, both[:, ::-1]])
    names, exact = (
        np.array(plan.stimuli.munsell)[pairs],
        1 / (1 + np.exp(-plan.stimuli.advantage(pairs, 12)[..., 0] / 8)),
    )
    rows = {"target": names[:, 0], "distractor": names[:, 1], "trials": 10_000}
    trials = pd.concat(
        pd.DataFrame(rows).assign(group=group, subject=subject, correct=correct)
        for group, correct in zip("AB", exact, strict=True)
        for subject in range(3)
    )
    result = fit_pairs(trials, languages)
    assert result.table("fits").query("model == 'named'")["memory_sd"].tolist() == pytest.approx(
        [12, 12], rel=0.04
    )
    assert result.table("pairs")["named"].tolist() == pytest.approx(
        result.table("pairs")["accuracy"].tolist(), abs=0.005
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.query("group == 'A'"), "the group 'B' has no answers"),
        (lambda rows: rows.query("subject == 0"), "two or more participants"),
        (lambda rows: rows.assign(target="teal"), "'teal' is not a color"),
        (lambda rows: rows.assign(target=rows["distractor"]), "its own distractor"),
        (lambda rows: rows.assign(target="#0000ff"), "ΔE from the nearest"),
        (lambda rows: rows.drop(columns="correct"), "no column correct"),
    ],
)
def test_trials_that_cannot_be_fitted_are_refused(planned, change, message):
    plan, languages = planned
    with pytest.raises(ChromalexError, match=message):
        fit_pairs(change(study(plan, Choosers(0), Choosers(1), 2, 0)), languages)


@pytest.mark.parametrize(
    "changes",
    [{"memory_sd": 7}, {"memory_sd": 1}, {"pairs": 60, "repetitions": 25}, {"b": "marjieh-russian"}],
)
def test_set_up_takes_the_study_that_design_hands_over(sourced_client, changes):
    design = sourced_client.post("/design", json=BLUES | changes).json()
    groups = sourced_client.post("/studies/preview", json=design["study"]).json()["groups"]
    admitted = min(design["subjects_needed"] or design["capacity"], design["capacity"])
    assert [group["outline"]["capacity"] for group in groups] == [admitted] * 2
    assert groups[0]["design"]["language"] == "ru"


def test_design_hands_over_nothing_that_set_up_would_refuse(sourced_client):
    design = sourced_client.post("/design", json=BLUES | {"pairs": 60, "repetitions": 26}).json()
    assert (design["study"], design["most_repetitions"]) == (None, 25)
    assert "at most 25 `repetitions`" in design["no_study"]
    design = sourced_client.post("/design", json=BLUES | {"srgb_only": False}).json()
    assert design["study"] is None and "set `srgb_only`" in design["no_study"]


def answered(client, **changes):
    """A design, and its study after two people in each group have guessed."""
    fields = BLUES | {"pairs": 8, "repetitions": 1, "memory_sd": 20} | changes
    design = client.post("/design", json=fields).json()
    created, rng = client.post("/studies", json=design["study"]).json(), np.random.default_rng(0)
    for group in created["groups"]:
        for number in range(2):
            session = f"/participate/{group['link']}/sessions/{number:032}"
            for at, _ in enumerate(client.put(session).json()["trials"][:16]):
                client.put(f"{session}/trials/{at}", json={"side": str(rng.choice(["left", "right"]))})
    return design, created


def test_a_deleted_language_is_named_and_importing_it_again_mends_the_fit(client):
    naming = client.post("/examples/naming").json()
    _, created = answered(client, a=naming["languages"][0], hues=None)
    client.delete(f"/datasets/{naming['id']}").raise_for_status()
    assert "has been deleted" in client.post(f"/studies/{created['id']}/fit").json()["detail"]
    client.post("/examples/naming").raise_for_status()
    assert "job" in client.post(f"/studies/{created['id']}/fit").json()


def test_a_designed_study_is_fitted_with_its_languages_from_either_page(client):
    design, created = answered(client)
    for path in (f"/studies/{created['id']}", f"/experiments/{created['groups'][0]['id']}"):
        job = client.get(f"/jobs/{client.post(f'{path}/fit').json()['job']}", params={"wait": 60}).json()
        assert (job["kind"], job["request"]["memory_sd"]) == ("fit-pairs", 20)
        spoken = {each["group"]: each["language"]["id"] for each in job["result"]["groups"]}
        assert spoken == {"Russian": "marjieh-russian", "English": "marjieh-english"}
        shown = {frozenset((each["target"], each["distractor"])) for each in job["result"]["pairs"]}
        assert shown == {frozenset(pair[:2]) for pair in design["study"]["design"]["pairs"]}
    (only,) = client.get("/jobs").json()["jobs"]
    assert only["title"].startswith(
        "Two-language 2AFC fit of “Russian and English: choices (64 trials)”, Russian and English, "
    )
    client.delete(f"/datasets/{job['request']['dataset']}").raise_for_status()
    assert "Fit the study again" in client.get(f"/jobs/{job['id']}?format=bundle").json()["detail"]


def test_only_a_study_that_is_fitted_on_a_line_says_so(client):
    design, created = answered(client)
    path, body = f"/studies/{created['id']}", design["study"]
    assert "projection" not in client.get(path).text + client.post("/studies/preview", json=body).text
    assert "projection" in client.post("/studies/preview", json=body | {"groups": body["groups"][:1]}).text
    client.delete(f"/experiments/{created['groups'][1]['id']}").raise_for_status()
    assert "projection" in client.get(path).text
    dataset = client.post(f"{path}/datasets").json()["datasets"]["choices"]
    assert client.get(f"/datasets/{dataset}").json()["name"].endswith("projected on a line")
    job = finished_job(client, kind="fit-choices", dataset=dataset, models=["null"], by_subject=False)
    assert "only their projection" in job["result"]["notes"][0]


@pytest.mark.parametrize(
    ("kind", "fields", "ending"),
    [
        ("power", {"a": "wcs-16", "b": "wcs-20", "hues": ["5BG", "10PB"]}, "Candoshi, hues 5BG to 10PB"),
        ("wheel-power", {"a": "wcs-16", "b": "wcs-20", "design": {}}, "for Buglere and Candoshi"),
        (
            "fit",
            {"dataset": "x", "categories": {"naming": "wcs-16", "terms": [*"abcde"]}},
            "Buglere (5 terms)",
        ),
    ],
)
def test_the_titles_of_a_studys_jobs_read_as_words(client, kind, fields, ending):
    assert JOB_KINDS[kind].title(fields, Names(client.services.library)).endswith(ending)


def test_the_published_naming_is_imported_without_a_question_about_speakers(
    source_data, tmp_path, monkeypatch
):
    monkeypatch.setenv("CHROMALEX_HOME", str(tmp_path))
    assert cx.add_dataset(sorted((source_data / "marjieh2024").glob("*.csv"))).report.notes == []


def test_a_renamed_study_keeps_its_links_and_answers(client):
    _, created = answered(client)
    path = f"/studies/{created['id']}"
    trials = client.get(f"{path}/trials").json()
    assert client.patch(path, json={"name": " "}).status_code == 422
    renamed = client.patch(path, json={"name": "Pilot"}).json()
    assert (renamed["name"], renamed["groups"][1]["name"]) == ("Pilot", "Pilot (English)")
    assert [each["url"] for each in renamed["groups"]] == [each["url"] for each in created["groups"]]
    assert client.get(f"{path}/trials").json() == trials
