"""A dataset's CSV export is read back as the same dataset."""

import csv
import io
import random

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from chromalex.io.files import File
from chromalex.io.tidy import exported_frame, tidy_frame
from chromalex.service.store.packing import pack, unpack
from chromalex.tables import csv_blocks, to_csv
from tests.datasets.helpers import read
from tests.datasets.test_r import WHEEL, WORKSPACE

LABELS = [
    *(
        "-a",
        "=x",
        "+",
        "@b",
        "-5",
        "＝y",
        "'-a",
        "''=x",
        "'na",
        "'01",
        "01",
        "1",
        "1.0",
        "2.50",
        "1e3",
        "[63]",
    ),
    *(
        "NA",
        "None",
        "NULL",
        "nan",
        "TRUE",
        "total",
        "a.",
        ".",
        "a  b",
        " a",
        "a,b",
        "a;b;c",
        "a|b",
        'say "a"',
    ),
    *("синий", "e\u200b\u0301", "<b>", "term", "target", "F17", "5G", "'*", "''?", "'null", "'['a']"),
    *("a;=x", "-a; @b", "a;'=x", "a;-5"),
]
SPACES = {
    "line": ({"space": "line"}, ["-1.5", "0.25", "3", "1234.567"]),
    "degrees": ({"space": "circle", "period": 360}, ["0", "45.5", "200", "359.999"]),
    "radians": ({"space": "circle", "period": "radians"}, ["-3.1", "0.123456789", "2", "3.14159"]),
    "hues": ({"space": "munsell"}, ["5G", "7.5BG", "10RP", "6.3B"]),
}
COLORS = {"chips": ["F17", "A0", "C3", "J0"], "screen": ["#1a80c0", "#ff0000", "#123456", "#808081"]}
KINDS = [
    *((kind, space) for kind in ("reconstruction", "ratings", "choices", "naming") for space in SPACES),
    *((kind, colors) for kind in ("naming", "points", "prior") for colors in COLORS),
]


def simulated(kind, space, rng):
    """A file's columns, and what has to be declared about it."""
    declared, stimuli = SPACES.get(space) or ({}, COLORS[space])

    def labels():
        return rng.choices(rng.sample(LABELS, rng.randint(1, 4)), k=8)

    shown, other = stimuli * 2, stimuli[1:] + stimuli[:1] + stimuli[::-1]
    columns = {
        "reconstruction": {"subject": labels(), "delay": labels(), "target": shown, "response": other}
        | {"cue": labels()},
        "ratings": {"subject": labels(), "stimulus": shown, "term": labels(), "rating": range(1, 9)},
        "choices": {"subject": labels(), "group": labels(), "cond": labels(), "target": shown, "foil": other}
        | {"proportion": rng.choices(rng.choice([[0, 1], [0.25, 1]]), k=8)}
        | rng.choice([{}, {"trials": [4] * 8}, {"trials": ["", 4] * 4}]),
        "naming": {"speaker": labels(), "stimulus": shown, "term": labels()},
        "points": {"color": shown, "weight": range(8)},
        "prior": {"color": stimuli, "probability": [1, 2, 0, 4]},
    }[kind]
    if kind == "naming" and space in COLORS and rng.random() < 0.7:
        columns |= {"language": [*rng.sample(["-a", "01", "1.0", "2.5", "None"], 2)] * 4}
        columns |= rng.choice([{}, {"speaker": ["s1", ""] * 4}])
    return columns, {"kind": kind, **declared}


@pytest.mark.parametrize(("kind", "space"), KINDS)
def test_every_kind_is_read_back_with_the_same_labels_in_the_same_order(kind, space):
    for seed in range(1 if kind in ("points", "prior") else 4):
        columns, settings = simulated(kind, space, random.Random(f"{kind} {space} {seed}"))
        file = File("my  e\u0301tude.csv", pd.DataFrame(columns).to_csv(index=False).encode())
        content = read(file, **settings).content
        again = read(to_csv(exported_frame(content)), **settings).content
        assert_frame_equal(tidy_frame(again), tidy_frame(content), atol=1e-9)


def test_the_labels_are_those_that_were_written():
    terms = ["-a", "=x", "01", "1.0", "'na", "*", "null", "SUM"]
    first = read("chip,term\n" + "".join(f"A0,{term}\n" for term in terms), kind="naming", no_answer=[])
    again = read(to_csv(exported_frame(first.content)), kind="naming")
    assert again.content[0].terms == tuple(sorted(terms))


def test_apostrophes_do_not_hide_the_separator():
    rows = '@b,a,-1.5,0.25,a\n@b,\'\'?,0.25,3,b\n"say ""a""",\'\'?,3,4,a\n'
    assert (
        len(
            read(
                "subject,delay,target,response,cue\n" + rows, kind="reconstruction", space="line"
            ).content.target
        )
        == 3
    )


def test_a_label_is_one_level_in_all_files():
    files = (
        f"cond,target,response\n{cond},350,10\n1.0,20,{n}\n" for n, cond in enumerate(("1.0", "0.5"), 30)
    )
    assert set(read(*files, **WHEEL).content.condition) == {"0.5", "1.0"}


def test_a_factor_of_digits_stays_text():
    content = read(File(WORKSPACE.name, WORKSPACE.read_bytes()), **WHEEL, sheets=["trials"]).content
    again = read(to_csv(exported_frame(unpack(pack(content)))), **WHEEL).content
    assert_frame_equal(tidy_frame(again).astype(object), tidy_frame(content).astype(object))


def test_an_export_comes_in_blocks_with_one_byte_order_mark():
    table = pd.DataFrame({"term": ["blue"] * 69_999 + ["синий"], "n": range(70_000)})
    blocks = list(csv_blocks(table))
    assert max(map(len, blocks)) < sum(map(len, blocks)) / 2
    rows = list(csv.reader(io.StringIO(b"".join(blocks).decode())))
    assert (rows[0], rows[-1], len(rows)) == (["\ufeffterm", "n"], ["синий", "69999"], 70_001)
