"""Jobs' titles, their reuse, and what they say of deleted data."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import product
from unittest import mock

import pytest

from chromalex.errors import NotFoundError
from chromalex.io.settings import ImportSettings
from chromalex.service.jobs import kinds
from chromalex.service.jobs.kinds import JOB_KINDS
from chromalex.service.jobs.titles import Names, title
from chromalex.service.kind import Kind
from chromalex.service.registry import ANALYSES
from chromalex.service.store.database import Selection
from chromalex.service.store.jobs import Checkpoints, JobStore, jobs, jobs_naming, labels
from tests.conftest import in_process_client
from tests.experiments.test_erasure import traces
from tests.experiments.test_study_fits import TINY as WHEEL
from tests.experiments.test_study_fits import run_study
from tests.memory.simulated import csv_of, upload
from tests.servers import finished_job

POINTS = [[20, 0, 0], [25, 5, 0], [90, 0, 0]]
TINY = {"kind": "optimize", "k": 2, "starts": 1}
FRONTIER = {"kind": "frontier", "steps": 20, "betas": [1.1]}


@pytest.fixture
def queue(client):
    """A client whose jobs stay queued."""
    with mock.patch.object(JobStore, "claim", return_value=None):
        yield client


def colors(client, name):
    return upload(
        client, csv_of(L=[20, 25, 90], a=[0, 5, 0], b=[0, 0, 0]), kind="points", white="C", name=name
    )


def language(client, name, chips=330):
    numbers = range(1, chips + 1)
    terms = ["ab"[chip > 100 + len(name)] for chip in numbers]
    return upload(client, csv_of(speaker=[1] * chips, chip=numbers, term=terms), kind="naming", name=name)


def reuse(client, **request):
    answer = client.post("/jobs?reuse=true", json=request)
    return answer.status_code, answer.json()["id"]


def test_titles_name_the_data_and_the_settings_that_differ(client):
    own, tongue = colors(client, "Paint"), language(client, "Tongue")
    library = client.services.library
    for expected, (kind, fields) in {
        "Partition of the WCS chips, k = 6, PAM": ("optimize", {"k": 6, "method": "pam", "seed": 0}),
        "Partition of 3 colors, k = 2, 3 weights": (
            "optimize",
            {"k": 2, "points": POINTS, "weights": [1, 2, 1]},
        ),
        "Partition of the WCS chips, k = 3": ("optimize", {"k": 3, "starts": 2000, "persist": True}),
        "Proof for Paint, k = 2, Oklab": ("certify", {"k": 2, "dataset": own, "color_space": "oklab"}),
        "Sweep, k = 2 to 8, on the WCS chips and Paint": (
            "sweep",
            {"k": [*range(2, 9)], "palette": ["chips", own]},
        ),
        "Resampling of Tongue, 90% intervals": ("resample", {"language": f"{tongue}-1", "level": 0.9}),
        "2AFC power for Tongue and the Himba preset": ("power", {"a": f"{tongue}-1", "b": "himba"}),
        "Fit of Paint, categories from Tongue, null and named, posterior, pooled only": (
            "fit",
            {"dataset": own, "categories": {"naming": tongue}, "models": ["null", "named"]}
            | {"method": "bayes", "by_subject": False},
        ),
        "Fit of Paint, categories from Tongue, rating scale 0 to 1": (
            "fit",
            {"dataset": own, "categories": {"ratings": tongue, "rating_scale": [0, 1]}},
        ),
        "Fit of Paint, posterior, one model": (
            "fit",
            {"dataset": own, "method": "bayes", "vary": {"*": "free"}, "priors": {}},
        ),
        "Fit of Paint, varying memory SD (delay) and the rest (shared)": (
            "fit",
            {"dataset": own, "vary": {"*": "shared", "memory_sd": ["delay"]}},
        ),
        "Fit of a deleted dataset, no swaps": ("fit", {"dataset": "0123456789ab", "swaps": False}),
    }.items():
        assert JOB_KINDS[kind].title(fields, Names(library)) == expected
    new = Kind("mode-map", ANALYSES["language"].function, **ANALYSES["resample"].resolvers)
    fields = {"language": "optimum-3", "similarity_scale": 0.5}
    assert title(new, fields, Names(library)) == "Mode map of Optimum for k = 3, similarity scale 0.5"


def test_every_number_switch_and_choice_of_every_kind_shows_in_the_title(client):
    names = Names(client.services.library)
    for kind in filter(JOB_KINDS.__contains__, ANALYSES):
        changes = [{}]
        for name, field in ANALYSES[kind].request.model_json_schema()["properties"].items():
            for option in field.get("anyOf", [field]):
                others = {"boolean": [True, False], "integer": [7, 8], "number": [0.61, 0.62]}
                values = option.get("enum") or others.get(option.get("type"), [])
                changes += [{name: value} for value in values if value != field.get("default")]
        titles = [JOB_KINDS[kind].title(change, names) for change in changes]
        assert len(set(titles)) == len(titles) > 4, kind


def test_jobs_share_a_title_only_if_they_share_a_request(queue):
    requests = [
        {**TINY, "k": k, "points": [*POINTS, [50, shift, 0]]} for k, shift in product((2, 3), range(3))
    ]
    titles = [queue.post("/jobs", json=each).json()["title"] for each in requests]
    assert titles[:2] == [
        "Partition of 4 colors, k = 2, 1 start",
        "Partition of 4 colors, k = 2, 1 start (2)",
    ]
    assert len(set(titles)) == len(requests)
    assert queue.post("/jobs", json=requests[1]).json()["title"] == titles[1]
    long = {**TINY, "dataset": colors(queue, "x" * 200)}
    first, second = (queue.post("/jobs", json=long | {"seed": seed}).json()["title"] for seed in (1, 2))
    assert first != second
    assert len(second) <= 200


def test_a_job_is_named_renamed_found_and_run_again(queue):
    job = queue.post("/jobs?title=Pilot", json=TINY).json()
    other = queue.post("/jobs?title=Pilot", json=TINY | {"k": 3}).json()
    assert job["title"] == other["title"] == "Pilot"
    assert queue.patch(f"/jobs/{job['id']}", json={"title": " "}).status_code == 422
    assert queue.patch("/jobs/none", json={"title": "A"}).status_code == 404
    assert queue.patch(f"/jobs/{job['id']}", json={"title": " Синий 50% "}).json()["title"] == "Синий 50%"
    for search, found in {"50% СИНИЙ": [job], "pil": [other], "_": []}.items():
        listed = queue.get("/jobs", params={"search": search}).json()["jobs"]
        assert [each["id"] for each in listed] == [each["id"] for each in found]
    again = queue.post(f"/jobs/{job['id']}/rerun").json()
    assert (again["title"], again["request"], again["status"]) == ("Синий 50%", job["request"], "queued")


def test_a_job_is_reused_only_while_it_would_give_the_same_answer(queue):
    dataset = colors(queue, "Paint")
    request = {"kind": "optimize", "k": 2, "dataset": dataset}
    status, first = reuse(queue, **request)
    assert status == 202
    assert reuse(queue, **request, s_weight=1) == (200, first)
    assert reuse(queue, **queue.get(f"/jobs/{first}").json()["request"]) == (200, first)
    assert queue.post("/jobs", json=request).status_code == reuse(queue, **request, seed=1)[0] == 202
    with mock.patch.object(kinds, "_program", return_value="another Chromalex"):
        assert reuse(queue, **request)[0] == 202
    queue.patch(f"/datasets/{dataset}", json={"name": "Dye"}).raise_for_status()
    status, renamed = reuse(queue, **request)
    assert status == 202
    queue.post(f"/jobs/{renamed}/cancel")
    assert reuse(queue, **request)[0] == 202

    language(queue, "First")
    assert [reuse(queue, **FRONTIER)[0] for _ in range(2)] == [202, 200]
    language(queue, "Another")
    assert reuse(queue, **FRONTIER)[0] == 202


def test_a_job_is_reused_for_the_data_that_it_read_when_it_ran(client):
    dataset = colors(client, "Paint")
    request = {**TINY, "dataset": dataset}
    with mock.patch.object(JobStore, "claim", return_value=None):
        _, first = reuse(client, **request)
        client.patch(f"/datasets/{dataset}", json={"name": "Dye"})
    finished_job(client, **TINY, points=POINTS)  # wakes the queue
    assert client.get(f"/jobs/{first}?wait=100").json()["status"] == "succeeded"
    assert reuse(client, **request) == (200, first)
    client.patch(f"/datasets/{dataset}", json={"name": "Paint"})
    assert reuse(client, **request)[0] == 202


def test_like_requests_at_once_make_one_job(queue):
    with ThreadPoolExecutor(8) as clients:
        statuses, ids = zip(*clients.map(lambda _: reuse(queue, **TINY), range(8)), strict=True)
    assert (sorted(statuses), len(set(ids))) == ([200] * 7 + [202], 1)


def test_a_job_is_reused_only_while_the_same_data_are_under_its_id(queue):
    datasets = queue.services.library.datasets
    settings = ImportSettings(kind="points", white="C", name="Paint")

    def status(lightness, *notes):
        with suppress(NotFoundError):
            datasets.delete("paint")
        datasets.put_rows("paint", settings, [{"L": each, "a": 0, "b": 0} for each in (lightness, 90)], notes)
        return reuse(queue, **TINY, dataset="paint")[0]

    assert [status(20), status(20), status(21), status(20, "A note."), status(20)] == [
        202,
        200,
        202,
        202,
        200,
    ]


@pytest.mark.parametrize("upgraded", [False, True])
def test_an_interrupted_job_keeps_its_steps_only_for_the_same_program_and_data(client, upgraded):
    request = {"kind": "sweep", "k": [2], "languages": ["optimum-2"], "palette": [colors(client, "Paint")]}
    store, saved = client.services.runner.store, []
    with mock.patch.object(Checkpoints, "__setitem__", lambda _, *step: saved.append(step)):
        (cell,) = finished_job(client, **request)["result"]["cells"]
    ((key, [solved]),) = saved
    claim = store.claim
    with mock.patch.object(JobStore, "claim", return_value=None):
        job_id = client.post("/jobs", json=request).json()["id"]
        claim()
        store.checkpoints(job_id)[key] = [solved | {"w": -1.0}]
        store.requeue()
        if upgraded:
            store.relabel(job_id, fingerprint="another Chromalex's")
    finished_job(client, **TINY, points=POINTS)  # wakes the queue
    (again,) = client.get(f"/jobs/{job_id}?wait=100").json()["result"]["cells"]
    assert again["w"] == (cell["w"] if upgraded else -1)


def test_a_job_names_the_deleted_dataset_that_it_read_until_that_is_back(client):
    dataset = colors(client, "Paint")
    job = finished_job(client, **TINY, dataset=dataset)
    path = f"/jobs/{job['id']}"
    client.delete(f"/datasets/{dataset}").raise_for_status()
    assert client.get(f"{path}/overview").json()["tables"][0]["total"] == 3
    assert client.get(path).json() == job | {"deleted_datasets": ["Paint"]}
    assert client.get("/jobs").json()["jobs"][0]["deleted_datasets"] == ["Paint"]
    for refusal in (client.get(f"{path}?format=bundle"), client.post(f"{path}/rerun")):
        assert refusal.status_code == 409
        assert "needs “Paint”, which has been deleted" in refusal.json()["detail"]
    colors(client, "Paint")
    assert client.get(path).json() == job


def test_erasure_finds_a_job_that_read_a_dataset_without_naming_it(queue):
    dataset, store = language(queue, "Tongue"), queue.services.runner.store
    _, job_id = reuse(queue, **FRONTIER)
    assert store.ids(jobs_naming(dataset, "")) == [job_id]
    assert store.ids(jobs_naming("another-", "")) == []


def test_an_upgrade_reads_each_dataset_once_however_many_jobs_name_it(queue):
    search, paints = {"kind": "optimize", "k": 2}, colors(queue, "Paints")
    requests = [*(search | {"dataset": paints, "seed": seed} for seed in range(5)), search]
    for request in requests:
        queue.post("/jobs", json=request).raise_for_status()
    listed, services = queue.get("/jobs").json()["jobs"], queue.services
    services.database.delete(Selection(labels, labels.c.title != ""))
    datasets = services.library.datasets
    with mock.patch.object(datasets, "get", wraps=datasets.get) as read:
        services.runner.store.label_earlier(partial(kinds.earlier_label, names=Names(services.library)))
    assert [call.args[0] for call in read.call_args_list].count(paints) == 1
    assert queue.get("/jobs").json()["jobs"] == listed
    assert services.runner.store.get(listed[0]["id"])["datasets"] == {}


def test_erasure_finds_a_frontier_of_all_languages_from_before_labels(tmp_path):
    with in_process_client(tmp_path) as client:
        study = run_study(client, WHEEL | {"naming_count": 72}, {"A": {}}, 1)
        client.post(f"{study}/datasets").raise_for_status()
        earlier, later = (finished_job(client, **FRONTIER, colors=[1, 90, 200])["id"] for _ in range(2))
        client.services.database.delete(Selection(labels, labels.c.job_id == earlier))
    with in_process_client(tmp_path) as client:
        (group,) = client.get(study).json()["groups"]
        assert traces(client, "Spellings were merged")
        client.delete(f"/experiments/{group['id']}/participants/1").raise_for_status()
        # The later one left the study's naming out, and holds nothing of it.
        assert [job["id"] for job in client.get("/jobs").json()["jobs"]] == [later]
        assert traces(client, "Spellings were merged") == []


def test_erasure_finds_a_job_that_was_queued_before_the_data_that_it_read(queue):
    dataset, store = language(queue, "Tongue"), queue.services.runner.store
    (_, at_hand), _ = reuse(queue, **FRONTIER), reuse(queue, **FRONTIER, languages=[f"{dataset}-1"])
    with queue.services.database.writing() as connection:
        connection.execute(jobs.update().values(created_at="2020", started_at="2022"))
    assert [store.ids(jobs_naming(dataset, since)) for since in ("2021", "2023")] == [[at_hand], []]
