"""The same files with the same settings are one dataset, which can be renamed and read again."""

import random
from concurrent.futures import ThreadPoolExecutor

from chromalex.io.files import File
from chromalex.io.importing import import_files
from chromalex.io.settings import ImportSettings, import_settings
from chromalex.schema import validated
from chromalex.service.registry import find_analysis
from chromalex.service.store.database import Database
from chromalex.service.store.datasets import Datasets
from chromalex.service.store.identity import derived_id, listing
from tests.conftest import in_process_client
from tests.datasets.test_api import NAMING, upload
from tests.stored.test_stored import restore

TRIALS = ("a.csv", b"id,block,target,shown,response\n1,1,10,20,15\n1,2,200,100,190\n2,2,300,150,310\n")
WHEEL = {"kind": "reconstruction", "period": 360}
SPANISH = ("es.csv", b"chip,term\nF29,azul\nF17,verde\nG1,rojo\nG2,rojo\n")


def test_a_second_upload_gives_the_first_back_and_says_so(client):
    first = upload(client, TRIALS, **WHEEL).json()
    second = upload(client, ("copy.csv", TRIALS[1]), name="Other", space="circle", period="degrees").json()
    # Papers may quote it, so it is the same in every home and in every version.
    assert first["id"] == second["id"] == "440021ee0a61"
    assert (first["already_stored"], second["already_stored"], second["name"]) == (False, True, "a")
    assert "stored already" in second["notices"][0]
    assert client.get("/datasets").json()["total"] == 1
    assert client.get(f"/datasets/{first['id']}").json() == first


def identity(*files, lookup=None, **settings):
    declared = import_settings(**settings).model_dump(mode="json", exclude_defaults=True)
    return derived_id(listing([File(*file) for file in files], lookup and File(*lookup)), declared)


def test_the_spelling_of_settings_makes_no_difference():
    rng, ids = random.Random(0), set()
    for _ in range(30):
        one = rng.choice([1, 1.0, "1"])
        rules = [
            {"column": "block", "values": rng.sample([one, 2], 2)},
            {"column": "id", "test": ">", "values": [0]},
        ]
        columns = dict(rng.sample([("target", "shown"), ("subject", "id")], 2))
        spelled = {"filters": rng.sample(rules, 2), "ignore": rng.sample("xyz", 3), "columns": columns}
        ids.add(identity(TRIALS, **WHEEL, **spelled, constants={"condition": rng.choice([one, [one]])}))
    assert len(ids) == 1


def test_whatever_changes_the_reading_changes_the_id():
    renamed, other = ("b.csv", TRIALS[1]), ("c.csv", TRIALS[1] + b"3,1,1,1,1\n")
    by_name = [{"separate_subjects": True}, {"constants": {"condition": "{file}"}}]
    changes = [{}, {"period": 720}, {"no_answer": []}, {"columns": {"target": "shown"}}, *by_name]
    ids = [identity(TRIALS, **WHEEL | each) for each in changes]
    ids += [identity(renamed, **WHEEL | each) for each in by_name]
    ids += [identity(*files, **WHEEL) for files in ([other], [TRIALS, other], [other, TRIALS])]
    ids += [identity(TRIALS, lookup=other, **WHEEL)]
    assert len(set(ids)) == len(ids)


def test_files_whose_names_give_the_subjects_are_known_by_those_too(client):
    def stored(*names):
        files = [(f"{name}.csv", f"target,response\n{n},20\n".encode()) for n, name in enumerate(names, 10)]
        return upload(client, *files, **WHEEL).json()

    first, swapped = stored("sub1", "sub2"), stored("sub2", "sub1")
    assert (swapped["levels"]["subject"], swapped["notices"]) == (["sub2", "sub1"], [])
    for each in (first, swapped):
        client.delete(f"/datasets/{each['id']}")
    assert stored("sub2", "sub1")["id"] == swapped["id"] != first["id"]


def test_uploads_at_once_make_one_dataset(tmp_path):
    Database(tmp_path).prepare()

    def add(_):
        # Each has a connection and a lock of its own, as a process would.
        return Datasets(Database(tmp_path)).add([File(*TRIALS)], ImportSettings(**WHEEL))

    with ThreadPoolExecutor(6) as threads:
        added = list(threads.map(add, range(6)))
    assert len({(each.id, each.created_at) for each in added}) == 1
    assert sorted(each.already_stored for each in added) == [False] + [True] * 5


def test_what_an_earlier_version_stored_is_recognized_under_its_own_id(tmp_path):
    stored = [each for path, each in restore("0003", tmp_path).items() if path.startswith("/datasets/")]
    with in_process_client(tmp_path) as client:
        for number, then in enumerate(stored):
            random_id = f"{number:012x}"
            with client.services.database.writing() as connection:
                connection.exec_driver_sql("PRAGMA defer_foreign_keys=ON")
                for table, columns in (
                    ("datasets", ("id", "summary", "info")),
                    ("dataset_files", ("dataset",)),
                    ("dataset_contents", ("id", "dataset")),
                ):
                    changes = ", ".join(f"{name} = replace({name}, :old, :new)" for name in columns)
                    where = "id" if table == "datasets" else "dataset"
                    connection.exec_driver_sql(
                        f"UPDATE {table} SET {changes} WHERE {where} = :old",
                        {"old": then["id"], "new": random_id},
                    )
            file = ("mine.csv", client.get(f"/datasets/{random_id}/files/0").content)
            again = upload(client, file, **then["settings"]).json()
            assert (again["id"], again["already_stored"]) == (random_id, True), then["id"]


def test_a_reading_that_differs_goes_beside_the_stored_one(client):
    datasets, files = client.services.library.datasets, [File(*TRIALS)]
    # As a version that kept no other columns would have stored it.
    poorer = import_files(files, ImportSettings(**WHEEL))
    poorer.content.others.clear()
    then = datasets.keep(poorer, files)
    now, again = (upload(client, TRIALS, **WHEEL).json() for _ in range(2))
    assert then.id != now["id"] == again["id"] and "read differently" in now["notices"][0]
    assert not datasets.content(then.id).others and "block" in datasets.content(now["id"]).others


def test_a_rename_reaches_the_language_and_its_notes_but_not_the_data(client):
    info = upload(client, ("es.csv", SPANISH[1] + b"nowhere,azul\n")).json()
    path, language = f"/datasets/{info['id']}", f"/languages/{info['languages'][0]}"
    before = client.get(language).json()
    renamed = client.patch(path, json={"name": " Español "}).json()
    after = client.get(language).json()
    assert (renamed["id"], renamed["language_names"], after["name"]) == (info["id"], ["Español"], "Español")
    assert after["provenance"]["data_sha256"] == before["provenance"]["data_sha256"]
    assert "Import of “Español”" in after["provenance"]["import_notes"][0]
    assert client.get("/datasets").json()["datasets"][0]["name"] == "Español"
    assert upload(client, ("es.csv", SPANISH[1] + b"nowhere,azul\n")).json()["name"] == "Español"
    assert [client.patch(path, json={"name": name}).status_code for name in (" ", "x" * 201)] == [422, 422]
    assert client.patch("/datasets/none", json={"name": "x"}).status_code == 404

    own = upload(client, ("Français.csv", NAMING), filters=[{"column": "language", "values": ["Français"]}])
    assert client.patch(f"/datasets/{own.json()['id']}", json={"name": "x"}).json()["language_names"] == [
        "Français"
    ]


def test_a_dataset_is_read_again_and_the_earlier_reading_stays(client):
    first = upload(client, TRIALS, **WHEEL, filters=[{"column": "block", "values": [2]}]).json()
    path = f"/datasets/{first['id']}/readings"
    second = client.post(path, json={"columns": {"target": "shown"}, "filters": None}).json()
    assert (second["name"], [row["target"] for row in second["sample"]]) == ("a (2)", [20, 100, 150])
    assert second["id"] == upload(client, TRIALS, **WHEEL, columns={"target": "shown"}).json()["id"]
    assert client.post(path, json={"period": 720}).json()["name"] == "a (3)"
    assert client.post(path, json={}).json()["id"] == first["id"]
    for wrong, cause in (
        ({"columns": {"target": "x"}}, "columns.target"),
        ({"file": "a.csv"}, "file: Not a"),
    ):
        assert client.post(path, json=wrong).json()["detail"].startswith(cause)
    assert client.get(f"/datasets/{first['id']}").json() == first
    assert client.get("/datasets").json()["total"] == 3


def test_an_experiments_answers_are_not_copied_beyond_the_reach_of_erasure(client):
    rows = [{"target": 10, "response": 20}]
    info = client.services.library.datasets.put_rows(
        f"{'a' * 16}-reconstruction", ImportSettings(**WHEEL), rows
    )
    assert client.get(f"/datasets/{info.id}").json()["from_experiment"]
    assert client.post(f"/datasets/{info.id}/readings", json={"period": 720}).status_code == 409


def test_the_library_tells_what_a_request_read(client, source_data):
    library, kind = client.services.library, find_analysis("efficiency")
    library.sources.add(source_data / "marjieh2024")
    spanish, prior = upload(client, SPANISH).json(), client.post("/examples/prior").json()
    upload(client, ("unread.csv", NAMING))
    fields = {"languages": ["marjieh-english", "wcs-1", *spanish["languages"]], "prior": prior["id"]}
    # The second time, the language comes from the cache.
    for _ in range(2):
        _, reads = kind.read(validated(kind.request, fields), library)
    assert (reads.datasets, reads.sources) == ([spanish["id"], prior["id"]], ["marjieh"])
