"""Set sizes, non-targets and errors with no target."""

import math

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.errors import InputError
from chromalex.io.files import File
from chromalex.io.observations import Reconstructions
from chromalex.memory.data import Trials
from tests.datasets.helpers import left_out, read, rows_of
from tests.datasets.test_api import upload
from tests.figures.drawn import parsed, texts

WHEEL = {"kind": "reconstruction", "period": 360}
CIRCLE = cx.Circle(360)
ITEMS = ["nt1", "nt2", "nt3"]
NAN = math.nan


def signed(degrees):
    return (degrees + 180) % 360 - 180


def simulated(count=600, gap=0, seed=0):
    """Trials in degrees with absolute non-targets at least `gap` from the target, and 30% swaps."""
    rng = np.random.default_rng(seed)
    size, target = rng.choice([1, 2, 4], count), rng.uniform(0, 360, count)
    items = (target[:, None] + rng.uniform(gap, 360 - gap, (count, 3))) % 360
    items[np.arange(3) >= size[:, None] - 1] = NAN
    recalled = np.where((size > 1) & (rng.random(count) < 0.3), items[:, 0], target)
    response = (recalled + rng.normal(0, 12, count)) % 360
    trials = {"subject": 1, "set_size": size, "target": target, "response": response}
    return pd.DataFrame(trials | dict(zip(ITEMS, items.T, strict=True)))


def coded(frame, coding, has_targets=True):
    items = frame[ITEMS]
    written = {
        "absolute": items,
        "relative_to_target": signed(items.sub(frame.target, axis=0)),
        "relative_to_response": signed(items.rsub(frame.response, axis=0)),
    }
    frame = frame.assign(**written[coding], error=signed(frame.response - frame.target))
    return frame.drop(columns=["error"] if has_targets else ["target", "response"])


def assert_degrees(radians, expected):
    np.testing.assert_allclose(np.degrees(radians), expected, atol=1e-6)


@pytest.mark.parametrize("header", ["non_target_{}", "Nontarget{}", "lure{}", "col_lure{}", "NT {} (deg)"])
def test_non_targets_are_found_and_put_in_order(header):
    names = ",".join(header.format(number) for number in (10, 2))
    content = f"setsize,target,response,{names},dist_nt1\n3,350,10,340,200,1\n2,90,80,NA,45,1\n1,9,8,,,1\n"
    trials = Trials.of(read(content, **WHEEL).content)
    assert_degrees(trials.non_targets(), [[200, 340], [45, NAN], [NAN, NAN]])
    assert_degrees(trials.errors(), [20, -10, -1])
    assert (trials.frame.set_size.tolist(), trials.frame.condition.tolist()) == ([3, 2, 1], ["3", "2", "1"])


@pytest.mark.parametrize(
    ("coding", "has_targets"),
    [
        ("absolute", True),
        ("relative_to_target", True),
        ("relative_to_response", True),
        ("relative_to_target", False),
        ("relative_to_response", False),
    ],
)
def test_every_coding_gives_the_same_items(coding, has_targets):
    truth = simulated()
    trials = Trials(coded(truth, coding, has_targets), CIRCLE, non_target_coding=coding)
    expected = (truth if has_targets else coded(truth, "relative_to_target"))[ITEMS].to_numpy()
    assert trials.has_targets == has_targets == ("target" in trials.frame) == ("response" in trials.frame)
    assert_degrees(trials.non_targets(), expected)
    assert_degrees(trials.errors(), signed(truth.response - truth.target))
    assert_degrees(trials[truth.set_size == 2].non_targets(), expected[truth.set_size == 2])
    assert_degrees(Trials(trials.frame, CIRCLE).non_targets(), expected)


@pytest.mark.parametrize("seed", range(8))
def test_the_default_coding_is_not_doubted(seed):
    truth = simulated(count=[30, 600][seed % 2], gap=[0, 30][seed // 2 % 2], seed=seed)
    truth = truth.round() if seed > 3 else truth
    relative = coded(truth, "relative_to_target", has_targets=False)
    assert_degrees(Trials(truth, CIRCLE).non_targets(), truth[ITEMS] % 360)
    assert_degrees(np.abs(Trials(relative, CIRCLE).non_targets()), relative[ITEMS].abs())


def test_values_that_contradict_the_default_are_refused():
    def all_signed(frame):
        return frame.assign(target=signed(frame.target), response=signed(frame.response))

    for frame, sign in [
        (coded(simulated(), "relative_to_response"), "many are negative"),
        (all_signed(coded(simulated(gap=30), "relative_to_target")), "keep away from 0"),
        (all_signed(coded(simulated(), "relative_to_target")), "wrong responses gather"),
        (coded(simulated(), "absolute", has_targets=False), "none is negative"),
    ]:
        with pytest.raises(InputError, match=f"{sign}.* Set `non_target_coding`"):
            Trials(frame, CIRCLE)


def test_with_no_target_a_gap_shows_items_measured_from_the_response():
    truth = simulated(gap=30)
    trials = Trials(coded(truth, "relative_to_response", has_targets=False), CIRCLE)
    assert_degrees(trials.non_targets(), coded(truth, "relative_to_target")[ITEMS])
    assert "read as the response less each" in trials.report.notes[0]


def test_padding_is_not_taken_for_items():
    with pytest.raises(InputError, match=r"'nt.' is one non-target too many for a set size of"):
        Trials(simulated().fillna(0), CIRCLE)
    unsized = simulated().drop(columns="set_size")
    for code in (0, -1, 999):
        with pytest.raises(InputError, match="could be a code for an absent item"):
            Trials(unsized.fillna(code), CIRCLE)
    assert_degrees(Trials(unsized.fillna(999), CIRCLE, no_answer=[999]).non_targets(), unsized[ITEMS])


@pytest.mark.parametrize(
    ("content", "declared", "message"),
    [
        ("target,response,nt1,lure1\n9,8,7,6\n", {}, "both 'nt1' and 'lure1'"),
        ("target,response,a\n9,8,7\n", {"columns": {"non_targets": ["a", "a"]}}, "'a' is given twice"),
        ("target,response,a\n9,8,7\n", {"columns": {"non_targets": ["b"]}}, "no column 'b'"),
        ("target,response,a\n9,8,7\n", {"columns": {"target": ["a"]}}, "one column, not a list"),
        ("target,response\n9,8\n", {"constants": {"non_targets": 3}}, "cannot be a constant"),
        ("target,response,nt1\n9,8,red\n9,8,blue\n", {}, "'red' in 'nt1' is not a number"),
        ("target,response,nt1\n9,8,7\n", {"periods": {"target": 180}}, "that of `non_targets` too"),
        ("target,response,nt1_rad\n9,8,1\n", {}, "headed as radians"),
        ("error,nt1\n9,8\n", {"non_target_coding": "absolute"}, "cannot be placed without the target"),
        ("shown,response,error\n9,18,9\n", {}, "columns.target"),
        ("error\n0.5\n", {"period": None}, "has errors and no target. Set `space`"),
        ("error\n2.5\n", {"period": None, "space": "munsell"}, "has errors and no target. Set `space`"),
    ],
)
def test_what_cannot_be_read_is_named(content, declared, message):
    with pytest.raises(InputError, match=message):
        read(content, **WHEEL | declared)


def test_non_targets_in_other_units_and_spaces():
    own = {"columns": {"non_targets": ["b", "a"]}, "periods": {"non_targets": 180}}
    assert_degrees(read("target,response,a,b\n9,8,10,100\n", **WHEEL, **own).content.non_targets, [[200, 20]])
    hues = pd.DataFrame({"target": ["5G", "5B"], "response": ["5G", "5B"], "nt1": ["10BG", None]})
    np.testing.assert_equal(Trials(hues).non_targets(), [[60], [NAN]])
    line = Trials(pd.DataFrame({"error": [400, -3], "nt1": [-500, 7]}), cx.Line())
    assert (line.errors().tolist(), line.non_targets().tolist()) == ([400, -3], [[-500], [7]])
    assert Trials(pd.DataFrame({"error": [4]}), cx.Line()).non_targets().shape == (1, 0)


@pytest.mark.parametrize(
    ("header", "declared", "condition"),
    [
        ("set_size,duration", {}, "2"),
        ("set_size,delay", {}, "500"),
        ("set_size,duration", {"columns": {"condition": "duration"}}, "500"),
        ("set_size,duration", {"columns": {"condition": "set_size"}}, "2"),
        ("set_size,duration", {"columns": {"condition": None}}, "all"),
        ("N,duration", {"columns": {"set_size": "N"}}, "2"),
        ("N,duration", {"constants": {"set_size": 2}}, "2"),
    ],
)
def test_the_set_size_is_the_condition_unless_another_is(header, declared, condition):
    imported = read(f"{header},target,response\n2,500,90,80\n", **WHEEL, **declared)
    assert rows_of(imported, "condition", "set_size") == [(condition, 2)]


def test_items_that_the_set_size_expects_are_missed():
    frame = simulated().drop(columns="nt3")
    (note,) = Trials(frame, CIRCLE).report.notes
    assert note.endswith(f"fewer non-targets than their set size implies: {(frame.set_size == 4).sum()}.")


def test_set_sizes_that_are_not_counts():
    named = read("setsize,target,response\nlow,90,80\nhigh,90,80\n", **WHEEL).content
    assert (named.condition.tolist(), named.set_size) == (["low", "high"], None)
    stray = read("setsize,target,response\n1,90,80\n2,90,80\n2.5,90,80\n", **WHEEL)
    assert left_out(stray) == {"set size is not a whole number from 1": 1}


def test_a_missing_target_is_reported_unless_it_is_declared():
    frame = pd.DataFrame({"subject": 1, "study": 2, "shown": [10, 200], "error": [20, -30]})
    (note,) = Trials(frame, CIRCLE).report.notes
    assert "errors only" in note and "'study', 'shown'" in note
    declared = Trials(frame.assign(target=5, response=6), CIRCLE, columns={"target": None})
    assert not declared.report.notes and not {"target", "response"} & set(declared.frame)
    with pytest.raises(InputError, match="errors only"):
        declared.stimuli("target")


def test_appended_files_may_differ_in_items_but_not_in_having_targets():
    few, many = (
        File("a.csv", b"target,response\n9,8\n"),
        File("b.csv", b"setsize,target,error,nt1\n2,9,8,70\n"),
    )
    both = read(few, many, **WHEEL)
    assert rows_of(both, "set_size", "non_target_1") == [(None, None), (2, 70)]
    assert "No columns of non-targets were found in a.csv, though other files have them." in both.report.notes
    with pytest.raises(InputError, match=r"columns.target: .*data.csv"):
        read(few, "error\n20\n", **WHEEL)


def test_rounded_errors_of_another_person_are_not_a_copy():
    def file(name, errors):
        return File(name, pd.DataFrame({"error": errors}).to_csv(index=False).encode())

    errors = np.random.default_rng(0).integers(-15, 15, 340)
    first = file("a.csv", errors[:300])
    assert read(first, file("b.csv", errors[300:]), **WHEEL).report.rows_kept == 340
    for copy in (errors[:40], np.sort(errors[:300])):
        assert read(first, file("b.csv", copy), **WHEEL).report.rows_kept == 300


@pytest.mark.parametrize(("coding", "has_targets"), [("absolute", True), ("relative_to_target", False)])
def test_a_dataset_is_stored_drawn_and_exported_whole(client, coding, has_targets):
    frame = coded(simulated(60), coding, has_targets)
    file = ("a.csv", frame.to_csv(index=False).encode())
    dataset = upload(client, file, **WHEEL, columns={"non_targets": ITEMS}).json()["id"]
    (listed,) = client.get("/datasets").json()["datasets"]
    assert (listed["has_targets"], listed["non_targets"]) == (has_targets, 3)
    stored = Trials.of(client.services.library.dataset(dataset, Reconstructions))
    pd.testing.assert_frame_equal(stored.frame, Trials(frame, CIRCLE).frame)
    exported = client.get(f"/datasets/{dataset}", params={"format": "csv"}).content
    pd.testing.assert_frame_equal(Trials.of(read(exported, **WHEEL).content).frame, stored.frame)
    drawn = texts(parsed(client.get(f"/datasets/{dataset}", params={"format": "svg"})))
    assert ("Target" if has_targets else "Set size 4") in drawn


def test_published_files_go_in_unedited(source_data):
    radians = cx.Circle(math.tau)
    path = source_data / "bays2009/bays2009_full.csv"
    bays, raw = cx.read_trials(path, radians), pd.read_csv(path)
    assert bays.frame.condition.tolist() == raw.set_size.astype(str).tolist()
    np.testing.assert_allclose(bays.non_targets(), raw.filter(like="non_target") % math.tau, atol=1e-9)

    zhang = cx.read_trials(source_data / "zhangluck2008/zhang_luck_2008.csv", radians)
    assert (len(zhang), zhang.has_targets, set(zhang.frame.condition)) == (4000, False, set("1236"))
    steps = np.degrees(zhang.non_targets()[~np.isnan(zhang.non_targets())]) / 24
    assert len(steps) == (zhang.frame.set_size - 1).sum()
    np.testing.assert_allclose(steps, steps.round(), atol=1e-4)

    hardman = cx.read_trials(source_data / "hardman2017/betweenItem_data.txt", CIRCLE).frame
    assert (len(hardman), hardman.subject.nunique(), hardman.condition.nunique()) == (9000, 20, 3)
    humans = {"header_row": 2, "columns": {"target": "target (3)", "response": "response (3)"}}
    assert len(cx.read_trials(source_data / "panichello2019/panichellodata.csv", CIRCLE, **humans)) == 17775
