"""Simulated groups take a whole study over the API, and one request fits them together."""

import io
import random
from dataclasses import dataclass

import pandas as pd
import pytest

import chromalex as cx
from chromalex.errors import InputError
from chromalex.experiments.naming_block import main_terms, typing_errors
from chromalex.service.experiment_fits import AnswerFit, StudyFitOptions
from chromalex.service.store.studies import StudyStore
from tests.conftest import in_process_client
from tests.experiments.participant import ENGLISH, SimulatedParticipant

# As many as in English, so that the models are compiled once.
RUSSIAN = {"розовый": 335, "оранжевый": 35, "зелёный": 130, "бирюзовый": 185, "голубой": 220, "синий": 275}
SMALL = {"preset": "wheel", "practice_trials": 1, "attention_checks": 1, "debriefing": False}
TINY = SMALL | {"sectors": 12, "repetitions": 1, "delays_ms": [500], "naming_count": 24}
MISTYPED = {"green": ["Green", "grene", "green.", "['green"], "blue": ["BLUE", "bleu", "sky", "?"]}


@dataclass
class Typist(SimulatedParticipant):
    """This participant mistypes now and then, and may answer less precisely than the others."""

    shaky: float = 0

    def answer(self, trial):
        answer = super().answer(trial)
        if answer.get("term") in MISTYPED and self.rng.random() < 0.25:
            return {"term": str(self.rng.choice(MISTYPED[answer["term"]]))}
        if trial["task"] == "reconstruction" and self.shaky:
            return {"step": round(answer["step"] + self.rng.normal(0, self.shaky)) % 360}
        return answer


def run_study(client, design, groups, subjects):
    body = {"design": design | {"seed": 1}, "groups": [{"group": name} for name in groups]}
    study = client.post("/studies", json=body).raise_for_status().json()
    for at, (group, who) in enumerate(zip(study["groups"], groups.values(), strict=True)):
        for number in range(subjects):
            Typist(group, 100 * at + number, **who).take_part(client)
    return f"/studies/{study['id']}"


def fitted(client, path, **options):
    answer = client.post(f"{path}/fit", json=options)
    assert answer.status_code == 202, answer.text
    job = {"status": "queued"}
    while job["status"] in ("queued", "running"):
        job = client.get(f"/jobs/{answer.json()['job']}", params={"wait": 60}).json()
    assert job["status"] == "succeeded", job["error"]
    return job


def language(job):
    return [each for each in job["result"]["findings"] if each["question"] == "language"]


@pytest.fixture(scope="module")
def three_groups(tmp_path_factory):
    groups = {"A": {"categories": ENGLISH}, "B": {"categories": RUSSIAN}, "shaky A": {"shaky": 12}}
    design = SMALL | {"repetitions": 1, "delays_ms": [3000], "set_sizes": [1, 2], "naming_count": 36}
    with in_process_client(tmp_path_factory.mktemp("three")) as client:
        yield client, run_study(client, design, groups, 6)


def test_the_counts_of_terms_are_those_of_the_dataset(three_groups):
    client, path = three_groups
    group = f"/experiments/{client.get(path).json()['groups'][0]['id']}"
    counted = pd.DataFrame(client.get(f"{group}/results").json()["naming"]).groupby("term")["trials"].sum()
    dataset = client.post(f"{group}/datasets").json()["datasets"]["naming"]
    rows = pd.read_csv(io.StringIO(client.get(f"/datasets/{dataset}", params={"format": "csv"}).text))
    assert counted.to_dict() == rows.groupby(rows["term"].str.lower())["count"].sum().to_dict()
    assert "sky" in counted and "grene" not in counted


def test_one_request_finds_each_groups_own_language(three_groups):
    job = fitted(*three_groups, groups=["A", "B"])
    assert "categories from each group's own naming" in job["title"]
    one, two = (f"delay_ms 3000, set_size {size}" for size in (1, 2))
    assert [each["condition"] for each in language(job)] == ["all", one, two]
    assert not [note for note in job["result"]["notes"] if "was read from" in note]
    assert language(job)[0]["answer"] == "yes"
    terms = {each["group"]: {row["name"] for row in each["categories"]} for each in job["result"]["groups"]}
    assert terms == {"A": {*ENGLISH}, "B": {*RUSSIAN}}
    swaps = {fit["condition"]: fit["swap"] for fit in job["result"]["fits"] if fit["model"] == "named"}
    assert swaps[one] is None and 0.02 < swaps[two] < 0.2


def test_groups_that_differ_only_in_precision_are_not_given_a_language(three_groups):
    assert "yes" not in [each["answer"] for each in language(fitted(*three_groups, groups=["A", "shaky A"]))]


def test_the_answers_are_ordinary_datasets(three_groups):
    client, path = three_groups
    ids = client.post(f"{path}/datasets").json()["datasets"]
    assert client.post(f"{path}/datasets").json()["datasets"] == ids
    trials = client.get(f"/datasets/{ids['reconstruction']}").json()
    assert (trials["space"], trials["period"], trials["non_targets"]) == ("circle", 360, 1)
    assert trials["rows"] == 3 * 6 * 72, "with no practice trial or attention check"
    assert {"group", "set_size"} <= {factor["name"] for factor in trials["factors"]}

    naming = client.get(f"/datasets/{ids['naming:A']}").json()
    assert naming["language_names"] == ["A"] and len(naming["levels"]["speaker"]) == 6
    assert {*naming["levels"]["term"]} == {*ENGLISH, "sky"}
    assert {
        each["term"] for each in client.get(f"/languages/{naming['languages'][0]}").json()["categories"]
    } == {*ENGLISH}
    client.patch(f"/datasets/{ids['wheel-naming:A']}", json={"name": "Pilot (May)"}).raise_for_status()
    plan = client.post("/wheel-plan", json={"a": ids["wheel-naming:A"], "b": ids["wheel-naming:shaky A"]})
    assert plan.json()["study"]["design"]["name"] == "A and shaky A"
    assert "no 'C'" in client.post(f"{path}/fit", json={"groups": ["A", "C"]}).json()["detail"]


def test_best_examples_reach_the_language_and_erasure_reaches_the_datasets(client):
    design = TINY | {"best_examples": True, "naming_terms": ["green", "blue", "mauve"]}
    path = run_study(client, design, {"A": {}}, 2)
    ids = client.post(f"{path}/datasets").json()["datasets"]
    naming = client.get(f"/datasets/{ids['naming:A']}").json()
    assert (
        "Best examples left out, since their term or speaker named no color: 2." in naming["report"]["notes"]
    )
    described = client.get(f"/languages/{naming['languages'][0]}").json()
    picked = {each["term"] for each in described["categories"] if each["focus_basis"] == "picked"}
    assert picked == {"green", "blue"}
    client.delete(f"/experiments/{client.get(path).json()['groups'][0]['id']}/participants/1")
    assert client.get("/datasets").json()["total"] == 0


def test_naming_of_other_colors_is_carried_to_the_wheel_or_refused(client):
    around = [f"62 {each.real:.1f} {each.imag:.1f}" for each in (30 * 1j ** (step / 6) for step in range(24))]
    job = fitted(client, run_study(client, TINY | {"naming_colors": around}, {"A": {}}, 3))
    found = {each["name"].lower(): each["mean"] for each in job["result"]["categories"]}
    assert all(abs((found[term] - hue + 180) % 360 - 180) < 15 for term, hue in ENGLISH.items())

    blues = TINY | {"naming_colors": around[14:20], "naming_count": 6}
    path = run_study(client, blues, {"A": {}}, 1)
    before = client.get("/datasets").json()
    refused = client.post(f"{path}/fit")
    assert client.get("/datasets").json() == before
    assert (
        refused.status_code == 409 and "of the wheel's hues have no named color" in refused.json()["detail"]
    )
    assert {*client.post(f"{path}/datasets").json()["datasets"]} == {"reconstruction", "naming:A"}
    asked_for = client.get("/datasets").json()
    for options in ({}, {"categories": {"naming": "none"}, "finished_only": True}):
        assert client.post(f"{path}/fit", json=options).is_client_error
        assert client.get("/datasets").json() == asked_for


def test_an_arc_takes_the_few_chips_that_lie_along_it(client):
    arc = {"simultaneous": False, "repetitions": 1, "terms": [], "naming": "typed", "naming_palette": "wcs"}
    path = run_study(client, arc, {"A": {}}, 1)
    study = StudyStore(client.services.database).get(path.rpartition("/")[2])
    _, fields = AnswerFit(client.services.database, client.services.library, study, StudyFitOptions()).request
    assert {"green", "blue"} <= {term.lower() for term in fields["categories"].terms}


def test_a_group_that_has_not_named_yet_is_waited_for(client):
    study = client.post("/studies", json={"design": TINY, "groups": [{"group": "A"}, {"group": "B"}]}).json()
    for group, trials in zip(study["groups"], (None, 16), strict=True):
        SimulatedParticipant(group, 0).take_part(client, trials)
    refused = client.post(f"/studies/{study['id']}/fit")
    assert refused.status_code == 409 and "'B' has no categories yet" in refused.json()["detail"]


def test_only_a_rare_near_spelling_for_the_same_colors_is_a_slip():
    said = {
        "purple": 9,
        "purpel": 1,
        "puple": 2,
        "violet": 3,
        "lime": 8,
        "pink": 9,
        "mink": 1,
        "red": 9,
        "bed": 1,
    }
    terms = [term for term, count in said.items() for _ in range(count)]
    answers = pd.DataFrame(
        {"speaker": 1, "term": terms, "L": [30 if term == "mink" else 70 for term in terms], "a": 0, "b": 0}
    )
    assert typing_errors(answers) == {"purpel": "purple", "puple": "purple"}


@pytest.mark.parametrize(
    ("said", "merged"),
    [
        (
            [(1, "зелёный", 70, 6), (2, "зеленый", 70, 5), (2, "зелный", 70, 1)],
            {"зеленый": "зелёный", "зелный": "зелёный"},
        ),
        ([(1, "blå", 70, 5), (1, "bla", 70, 5)], {"bla": "blå"}),
        ([(1, "gray", 70, 6), (2, "grey", 70, 5)], {"grey": "gray"}),
        ([(1, "lilac", 70, 6), (1, "lila", 70, 5)], {}),
        ([(1, "tím", 70, 6), (2, "tim", 30, 5)], {}),
        ([(1, "みどりいろ", 70, 9), (1, "きみどりいろ", 70, 2)], {}),
    ],
)
def test_two_common_spellings_of_a_word_are_one_term(said, merged):
    rows = [(speaker, term, lightness) for speaker, term, lightness, count in said for _ in range(count)]
    assert typing_errors(pd.DataFrame(rows, columns=["speaker", "term", "L"]).assign(a=0, b=0)) == merged


@pytest.mark.parametrize(
    ("design", "typed", "terms"),
    [
        ({"naming": "list", "naming_terms": ["tone 1", "tone 2"]}, ["tone 1"] * 23 + ["tone 2"], 2),
        ({"best_examples": True, "naming_terms": ["зелёный"]}, ["зеленый"] * 24, 1),
    ],
)
def test_listed_terms_stay_apart_and_keep_their_best_examples(client, design, typed, terms):
    (group,) = client.post("/studies", json={"design": TINY | design}).json()["groups"]
    path, words = SimulatedParticipant(group, 0).path, iter(typed)
    for number, trial in enumerate(client.put(path).json()["trials"]):
        answer = {"digit": 1} if trial["task"] == "attention" else {"step": 0}
        answer = {"term": next(words)} if trial["task"] == "naming" else answer
        client.put(f"{path}/trials/{number}", json=answer).raise_for_status()
    ids = client.post(f"/experiments/{group['id']}/datasets").json()["datasets"]
    naming = client.get(f"/datasets/{ids['naming']}").json()
    assert len(naming["levels"]["term"]) == terms
    assert not [note for note in naming["report"]["notes"] if "Best examples left out" in note]


@pytest.mark.parametrize(("names", "levels"), [(["01", "02"], ["1", "2"]), (["a  b", "02"], ["a b", "02"])])
def test_groups_are_found_as_the_dataset_writes_their_names(client, names, levels):
    path = run_study(client, TINY, {name: {} for name in names}, 1)
    study = StudyStore(client.services.database).get(path.rpartition("/")[2])
    _, fields = AnswerFit(client.services.database, client.services.library, study, StudyFitOptions()).request
    assert list(fields["group_categories"]) == levels
    assert "Give each its own name" in client.post(f"{path}/groups", json={"group": "2"}).json()["detail"]


def test_whatever_is_typed_makes_a_dataset(client):
    rng, pieces = (
        random.Random(0),
        [*"[]'\",;=*?#-.0\\ ", "NA", "blue", "1e5", "null", "नीला", "蓝", "🙂", "é"],
    )
    (group,) = client.post("/studies", json={"design": TINY | {"naming_count": 60}}).json()["groups"]
    person = SimulatedParticipant(group, 0)
    for number, trial in enumerate(client.put(person.path).json()["trials"]):
        typed = {"term": "".join(rng.choices(pieces, k=rng.randint(1, 4))).strip() or "x"}
        answer = typed if trial["task"] == "naming" else person.answer(trial)
        client.put(f"{person.path}/trials/{number}", json=answer).raise_for_status()
    ids = client.post(f"/experiments/{group['id']}/datasets").raise_for_status().json()["datasets"]
    rows = [client.get(f"/datasets/{ids[key]}").json()["rows"] for key in ("naming", "wheel-naming")]
    assert rows[0] == rows[1] > 40


def test_one_persons_own_word_is_no_category():
    rows = [("s1", 0, "red"), ("s2", 0, "red"), ("s3", 5, "puce"), ("s1", 5, "blue"), ("s2", 9, "blue")]
    answers = pd.DataFrame(rows, columns=["speaker", "stimulus", "term"]).assign(count=1)
    assert main_terms(answers) == ["blue", "red"]


def test_a_file_marks_its_best_examples():
    colors = {"hex": ["#d01010", "#1030d0", "#10a030", "#1232d8"], "term": ["red", "blue", "green", "Blue"]}
    naming = cx.Naming(pd.DataFrame(colors | {"best example": ["0", "", "no", "TRUE"]}))
    for each, place in ((naming, 1), (naming[naming.frame["term"] != "red"], 0)):
        (data,) = (language.data for language in each.languages().values())
        assert (data.foci.chip.tolist(), data.terms[data.foci.term[0]]) == ([place], "blue")
    assert len(naming) == 3
    for marks, message in (([0, 0, 2, 1], "is not 1, 0"), ([1] * 4, "every row is one")):
        with pytest.raises(InputError, match=message):
            cx.Naming(pd.DataFrame(colors | {"best_example": marks}))
