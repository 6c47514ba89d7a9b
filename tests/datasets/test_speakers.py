"""Naming off the chips keeps who gave each answer, and still adds up to the pooled counts."""

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.io.frames import first_look
from chromalex.io.observations import NamingCounts
from chromalex.io.settings import space_settings
from chromalex.service.store.packing import pack
from tests.conftest import in_process_client
from tests.datasets.helpers import read, rows_of
from tests.memory.simulated import upload
from tests.stored.test_stored import restore

STIMULI = {
    cx.Line(): np.arange(-200, 200) / 4,
    cx.Circle(360): np.arange(0, 360, 0.75),
    cx.Spectrum(6, 8): ["10GY", "2.5G", "5G", "10G", "5BG", "10BG", "5B"],
}
in_every_space = pytest.mark.parametrize("space", STIMULI, ids=lambda space: space.kind)


def answers(space):
    rng = np.random.default_rng(0)
    values = {"speaker": ["S2", "S10", "007", "NA", "Zoë"], "stimulus": STIMULI[space], "term": [*"baCé"]}
    return pd.DataFrame({name: rng.choice(each, 3000) for name, each in values.items()})


@pytest.mark.parametrize(
    ("content", "settings"),
    [
        ("speaker,stimulus,term\nS10,2,b\nS2,1,a\nS10,1,b\nS2,2,b\nS2,1,a\n", {}),
        ("speaker,stimulus,term,count\nS10,2,b,1\nS2,1,a,2\nS10,1,b,1\nS2,2,b,1\nS3,1,a,0\n", {}),
        ("speaker,stimulus,a,b\nS10,1,0,1\nS10,2,0,1\nS2,1,2,0\nS2,2,0,1\n", {}),
        ("stimulus,S10,S2\n1,b,a\n2,b,b\n1,,a\n", {"layout": "speakers"}),
    ],
)
def test_every_layout_keeps_its_speakers(content, settings):
    imported = read(content, kind="naming", space="line", **settings)
    assert rows_of(imported) == [("S2", 1, "a", 2), ("S2", 2, "b", 1), ("S10", 1, "b", 1), ("S10", 2, "b", 1)]
    assert imported.content.counts.tolist() == [[2, 1], [0, 2]]


def test_answers_are_pooled_unless_all_have_a_speaker():
    files = "speaker,stimulus,term\nana,1,a\nbo,1,a\n", "stimulus,term,count\n1,a,5\n2,b,4\n"
    assert rows_of(read(*files, kind="naming", space="line")) == [(1, "a", 7), (2, "b", 4)]


@in_every_space
def test_counts_masks_and_the_first_look_are_those_of_the_pooled_answers(space):
    given = answers(space)
    naming, pooled = cx.Naming(given, space), cx.Naming(given.drop(columns="speaker"), space)
    assert "5 speakers, 4 terms" in repr(naming)
    assert "speaker" not in pooled.frame
    for one, other in (
        (naming, pooled),
        (naming[naming.frame["term"] != "a"], pooled[pooled.frame["term"] != "a"]),
        (
            naming[naming.frame["speaker"] != "007"],
            cx.Naming(given[given["speaker"] != "007"].drop(columns="speaker"), space),
        ),
    ):
        np.testing.assert_equal(one.counts(), other.counts())
        assert first_look(one) == first_look(other)


@in_every_space
def test_speakers_survive_storage_and_export(space, client, tmp_path):
    given, settings = answers(space), {"kind": "naming", **space_settings(space)}
    expected = cx.Naming(given, space).frame.reset_index(drop=True)
    named, pooled = (
        upload(client, table.to_csv(index=False), **settings)
        for table in (given, given.drop(columns="speaker"))
    )
    summary, pooled_summary = (client.get(f"/datasets/{each}").json() for each in (named, pooled))
    assert all(summary[name] == pooled_summary[name] for name in ("rows", "levels", "sample"))

    exported = client.get(f"/datasets/{named}", params={"format": "csv"}).content
    again = upload(client, exported, **settings)
    assert client.get(f"/datasets/{again}", params={"format": "csv"}).content == exported
    (tmp_path / "naming.csv").write_bytes(exported)
    pd.testing.assert_frame_equal(cx.read_naming(tmp_path / "naming.csv", space).frame, expected)


def test_counts_stored_without_speakers_still_open(tmp_path):
    restore("0003", tmp_path)
    with in_process_client(tmp_path) as client:
        (stored,) = client.get("/datasets", params={"kind": "naming", "space": "circle"}).json()["datasets"]
        counts = client.services.library.dataset(stored["id"], NamingCounts)
    naming = cx.Naming.of(counts)
    assert list(naming.frame) == ["stimulus", "term", "count"]
    assert naming.counts()[2].tolist() == counts.counts.tolist()


def test_many_speakers_take_room_only_for_their_answers():
    # As a full table, these would be 300 million counts.
    rows = "".join(f"s{row},{row % 1000},t{row % 10}\n" for row in range(30_000))
    content = read("speaker,stimulus,term\n" + rows, kind="naming", space="line").content
    assert len(content.by_speaker.speakers) == len(content.by_speaker.count) == 30_000
    assert len(pack(content)) < len(rows)
