"""Files that are easy to misread give the right rows, or a refusal that names the cause."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chromalex.color.chips import ROWS
from chromalex.datasets.files import File
from chromalex.errors import InputError
from tests.datasets.helpers import archive, left_out, read, rows_of, workbook

WHEEL = {"kind": "reconstruction", "space": "circle", "period": 360}
TRIAL = ("subject", "target", "response")
TWO_TRIALS = [("1", 10, 12), ("2", 200, 190)]


def text(header, rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def simulated(seed=0, trials=300, sd=15):
    """Three subjects' targets and responses, in whole degrees."""
    rng = np.random.default_rng(seed)
    target = rng.integers(360, size=trials)
    return np.arange(trials) * 3 // trials + 1, target, (target + rng.normal(0, sd, trials).round()) % 360


def trials_text(subject, target, response, header="subject,target,response"):
    return text(header, zip(subject, target, response, strict=True))


@pytest.mark.parametrize("header", ["id", "ID", "pnum", "sid", "PROLIFIC_PID", "vp_nr", "subject name"])
def test_the_usual_headers_of_subjects(header):
    imported = read(text(f"{header},target,response", TWO_TRIALS), **WHEEL)
    assert (rows_of(imported, *TRIAL), imported.report.notes) == (TWO_TRIALS, [])
    assert set(read(trials_text(*simulated(), f"{header},target,response"), **WHEEL).content.subject) == {
        *"123"
    }


@pytest.mark.parametrize("blank", ["", "NA"])
def test_an_empty_column_gives_way_to_a_filled_one(blank):
    content = text("subject,response,id,target,resp", [(blank, blank, *trial) for trial in TWO_TRIALS])
    assert rows_of(read(content, **WHEEL), *TRIAL) == TWO_TRIALS


@pytest.mark.parametrize(
    "content",
    [
        text("who,target,response", TWO_TRIALS),
        text("subject,who,target,response", [("", *trial) for trial in TWO_TRIALS]),
        text("id,who,target,response", zip(range(300), *simulated(), strict=True)),
        text("id,who,target,response", zip(np.arange(300) % 100, *simulated(), strict=True)),
        text("id,who,target,response", zip(simulated()[1] + 1000, *simulated(), strict=True)),
    ],
    ids=["unknown header", "empty column", "row numbers", "trial numbers", "stimulus numbers"],
)
def test_without_subjects_the_report_says_so_and_names_the_unused_columns(content):
    imported = read(content, **WHEEL)
    (note,) = imported.report.notes
    assert set(imported.content.subject) == {"all"}
    assert "No column of subjects" in note and "'who'" in note
    assert read(content, **WHEEL, columns={"subject": None}).report.notes == []
    assert read(content, **WHEEL, columns={"subject": "who"}).report.notes == []


def test_speakers_may_be_headed_id():
    (language,) = read("id,chip,term\n7,F17,green\n8,F17,blue\n", kind="naming").content
    assert language.speakers == ("7", "8")


@pytest.mark.parametrize(
    "second",
    [
        "subject,response,target\n2,190,200\n",
        "subject,target,response\n2,200,190\n",
        '\ufeff"Resp","Subj","Target (deg)"\n190,2,200\n',
        "\nPilot 2\nrt,subject,block,response,target\n0.4,2,1,190,200\n",
        "subject,condition,response,target\n2,all,190,200\n",
        "subject,response,target\nsubject,response,target\n2,190,200\nsubject,target,response\n",
    ],
)
def test_each_block_of_joined_exports_is_read_by_its_own_header(second):
    assert rows_of(read("subject,target,response\n1,10,12\n" + second, **WHEEL), *TRIAL) == TWO_TRIALS


def test_joined_naming_exports():
    long = read("speaker,chip,term\na,F17,green\nterm,speaker,chip\nblue,b,F17\n", kind="naming")
    assert rows_of(long, "speaker", "term") == [("a", "green"), ("b", "blue")]
    wide = read("chip,1,2\nF17,green,teal\nchip,3\nF17,blue\n", kind="naming", layout="speakers")
    assert rows_of(wide, "speaker", "term") == [("1", "green"), ("2", "teal"), ("3", "blue")]


def test_a_block_whose_header_is_not_understood_is_refused():
    with pytest.raises(InputError, match=r"\(from row 3\) has no column for 'target'.*clicked, shown"):
        read("subject,target,response\n1,10,12\nsubject,clicked,shown\n2,190,200\n", **WHEEL)


def test_rows_between_trials_are_not_headers():
    content = "task,phase,target,response\nrecall,a,10,12\nstimulus,response,,\nresponse,delay,NA,NA\n"
    assert rows_of(read(content + "recall,a,200,190\n", **WHEEL), "target") == [(10,), (200,)]


@settings(max_examples=40)
@given(st.lists(st.permutations(range(4)), min_size=1, max_size=5), st.integers(1, 60))
def test_joined_exports_in_any_order_of_columns_equal_the_separate_files(orders, length):
    blocks = []
    for subject, order in enumerate(orders):
        _, target, response = simulated(subject, length)
        columns = [[f"s{subject}"] * length, target + 7, response + 7, [0.5] * length]
        header = ",".join(["subject", "target", "response", "rt"][at] for at in order)
        blocks.append(text(header, zip(*(columns[at] for at in order), strict=True)))
    files = [File(f"{number}.csv", block.encode()) for number, block in enumerate(blocks)]
    joined = read("".join(blocks), **WHEEL)
    assert (rows_of(joined), joined.report.left_out) == (rows_of(read(*files, **WHEEL)), [])


@pytest.mark.parametrize(
    ("code", "shift", "declared"),
    [
        (-1, 0, WHEEL),
        (-99, 0, WHEEL),
        (999, 0, WHEEL),
        (0, 0.5, WHEEL),
        (666, 0, WHEEL),
        (361, 0, WHEEL),
        (-5, 0, WHEEL),
        (-1, -179.5, WHEEL),
        (-1, 0, {"kind": "reconstruction", "space": "line"}),
        (999, 0, {"kind": "reconstruction", "space": "line"}),
    ],
)
def test_a_code_for_no_answer_is_refused_until_it_is_declared(code, shift, declared):
    subject, target, response = simulated()
    unanswered = np.arange(300) % 10 == 3
    content = trials_text(subject, target + shift, np.where(unanswered, code, response + shift))
    with pytest.raises(InputError, match=rf"row 5: '{code}\.0' could be a code for no answer.*`no_answer`"):
        read(content, **declared)
    answered = read(
        trials_text(*(each[~unanswered] for each in (subject, target + shift, response + shift))), **declared
    )
    for mark in (code, str(code)):
        imported = read(content, **declared, no_answer=[mark])
        assert (rows_of(imported), left_out(imported)) == (rows_of(answered), {"no answer": 30})
    filtered = read(content, **declared, filters=[{"column": "response", "test": "is not", "values": [code]}])
    assert rows_of(filtered) == rows_of(answered)


def test_one_code_does_not_hide_another():
    subject, target, response = simulated()
    content = trials_text(
        subject, target, np.select([np.arange(300) % 10 == 3, np.arange(300) % 60 == 5], [-1, -2], response)
    )
    for declared, code in ((["*"], -1), ([-1], -2)):
        with pytest.raises(InputError, match=rf"'{code}\.0' could be a code"):
            read(content, **WHEEL, no_answer=declared)
    assert left_out(read(content, **WHEEL, no_answer=[-1, -2])) == {"no answer": 35}


def test_piles_that_have_an_ordinary_reason_are_answers():
    subject, _, noisy = simulated()
    target = np.arange(300) % 8 * 45
    exact = trials_text(subject, target, np.where(np.arange(300) % 7 < 5, target, noisy))
    clipped = trials_text(subject, noisy, noisy.clip(100, 250))
    centered = text("stimulus,term,rating", ((0.5, "blue", step % 5 - 2) for step in range(50)))
    unwrapped = trials_text(subject, noisy, np.where(noisy == 0, -1, noisy + np.arange(300) % 7))
    assert read(exact, **WHEEL).report.rows_kept == read(unwrapped, **WHEEL).report.rows_kept == 300
    assert read(clipped, kind="reconstruction", space="line").report.rows_kept == 300
    assert read(centered, kind="ratings").report.rows_kept == 50


def test_a_joined_export_in_other_units_or_with_another_separator_is_refused():
    subject, target, response = simulated()
    degrees = trials_text(subject, target, response)
    with pytest.raises(InputError, match="rows 303 to 602, every target is within ±2π"):
        read(degrees + trials_text(subject + 3, np.radians(target), np.radians(response)), **WHEEL)
    with pytest.raises(InputError, match="separated unlike the rest"):
        read(degrees + "subject;target;response\n4;10;12\n", **WHEEL)


def test_a_doubtful_column_of_subjects_is_pointed_out():
    subject, target, response = simulated()
    items = text("id,who,target,response", zip(target % 29, subject, target, response, strict=True))
    assert "read from 'id', which gives 29" in read(items, **WHEEL).report.notes[0]
    sessions = text("subject,id,target,response", zip(subject * 0, subject, target, response, strict=True))
    assert "If it is in 'id'" in read(sessions, **WHEEL).report.notes[0]


def test_an_earlier_or_sorted_export_of_the_same_trials_is_read_once():
    trials = np.array(simulated())
    whole = File("all.csv", trials_text(*trials).encode())
    for part in (trials[:, :100], trials[:, np.argsort(trials[1])]):
        assert sorted(rows_of(read(trials_text(*part), whole, **WHEEL))) == sorted(
            rows_of(read(whole, **WHEEL))
        )


def test_codes_among_errors_ratings_and_targets():
    subject, target, response = simulated()
    errors = np.where(np.arange(300) % 10, (response - target + 180) % 360 - 180, -99)
    with pytest.raises(InputError, match=r"'-99\.0' could be a code for no answer"):
        read(trials_text(subject, target, errors, "subject,target,error"), **WHEEL)
    ratings = text("stimulus,term,rating", ((0.5, "blue", rating) for rating in [*range(1, 8), 9]))
    with pytest.raises(InputError, match="'9' could be a code for no answer"):
        read(ratings, kind="ratings")
    assert len(read(ratings, kind="ratings", no_answer=[]).content.rating) == 8
    with pytest.raises(InputError, match="'-1' could be a code for a row with no target"):
        read(trials_text(subject, np.where(target < 30, -1, target), response), **WHEEL)


@pytest.mark.parametrize("seed", range(20))
def test_real_angles_are_not_taken_for_codes(seed):
    subject, target, response = simulated(seed, trials=(30, 300, 3000)[seed % 3], sd=5 + seed)
    error = (response - target + 180) % 360 - 180
    for content in (
        trials_text(subject, target, response),
        trials_text(subject, target - 180, response - 180),
        trials_text(subject, target, error, "subject,target,error"),
    ):
        assert read(content, **WHEEL).report.left_out == []


@pytest.mark.parametrize("start", [0, -math.pi])
@pytest.mark.parametrize("trials", [2, 300])
def test_radians_declared_as_degrees_are_refused(start, trials):
    subject, target, response = simulated(trials=trials)
    content = trials_text(subject, np.radians(target) + start, np.radians(response) + start)
    with pytest.raises(InputError, match=r"every target is within ±2π.*Set `period` to radians"):
        read(content, **WHEEL)
    assert len(read(content, **WHEEL | {"period": "radians"}).content.target) == trials


def test_one_column_in_radians_is_refused_unless_its_own_period_is_given():
    subject, target, response = simulated()
    with pytest.raises(InputError, match="every response is within ±2π"):
        read(trials_text(subject, target, np.radians(response)), **WHEEL)
    precise = trials_text(subject, target, np.random.default_rng(0).normal(size=300), "subject,target,error")
    with pytest.raises(InputError, match="every error is within ±2π"):
        read(precise, **WHEEL)
    assert np.std(rows_of(read(precise, **WHEEL, periods={"error": 360}), "error")) == pytest.approx(1, 0.1)


def own_grid(rows, columns):
    return [(f"{row}{column}", f"term{column // 5}") for row in rows for column in columns]


@pytest.mark.parametrize("space", [None, "chips"])
@pytest.mark.parametrize(
    "content",
    [
        "speaker,chip,term\n1,A1,pink\n1,A5,yellow\n1,A9,green\n",
        "row,column,term\nA,1,pink\nA,5,yellow\n",
        "chip,pink,green\nJ1,5,0\nJ9,0,5\n",
        text("chip,term", own_grid("ABCDEFGH", range(1, 41))),
        text("chip,term", own_grid("BCD", range(1, 42))),
        text("chip,term", own_grid("HIKL", range(1, 9))),
    ],
)
def test_a_labs_own_grid_is_refused(content, space):
    with pytest.raises(InputError, match="These are not WCS grid codes"):
        read(content, kind="naming", space=space)


def test_white_and_black_may_be_written_once_or_all_along_their_rows():
    along = [(f"{row}{column}", term) for row, term in ("Aw", "Jb") for column in range(41)]
    assert set(rows_of(read(text("chip,term", along), kind="naming"), "chip", "term")) == {
        (141, "w"),
        (89, "b"),
    }
    assert rows_of(read(f"chip,term\n{ROWS[0]}1,w\n", kind="naming", space="chips"), "chip") == [(141,)]


def test_the_public_files_of_other_labs(source_data):
    bays = read((source_data / "bays2009/bays2009_full.csv").read_bytes(), **WHEEL | {"period": "radians"})
    assert (len(set(bays.content.subject)), bays.report.rows_kept) == (12, 7271)
    with pytest.raises(InputError, match="within ±2π"):
        read((source_data / "bays2009/bays2009_full.csv").read_bytes(), **WHEEL)
    hardman = (source_data / "hardman2017/betweenItem_data.txt").read_bytes()
    assert len(set(read(hardman, **WHEEL, columns={"target": "study"}).content.subject)) == 20
    (gibson,) = (source_data / "gibson2017").glob("color labeling*")
    with pytest.raises(InputError, match="These are not WCS grid codes"):
        read(gibson.read_bytes(), kind="naming", columns={"chip": "location", "term": "color"})


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("r,g,b,lab_l,lab_a,lab_b", "255,0,109,55.25,82.98,16.77"),
        ("R,G,B,L*,a*,b*", "255,0,109,55.25,82.98,16.77"),
        ("L,a,b,r,g,b,a", "55.25,82.98,16.77,255,0,109,1"),
        ("h,s,l,L*,a*,b*", "334,100,50,55.25,82.98,16.77"),
        ("b,g,lab_a,lab_b,lab_l,r", "109,0,82.98,16.77,55.25,255"),
    ],
)
def test_cielab_is_told_from_the_channels_of_other_spaces(header, row):
    assert read(f"{header}\n{row}\n", kind="points").content.lab.tolist() == [[55.25, 82.98, 16.77]]


def test_other_spaces_do_not_stand_in_for_cielab():
    with pytest.raises(InputError, match="no column for 'b'"):
        read("r,g,b,lab_l,lab_a,yellowness\n255,0,109,55.25,82.98,16.77\n", kind="points")
    with pytest.raises(InputError, match="within ±1, as in Oklab"):
        read("L,a,b\n0.63,0.25,0.04\n0.9,0,0\n", kind="points")


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(state):
    def hide(book):
        book["Old"].sheet_state, book.active = state, 1

    old = [["subject", "condition", "target", "response"], [9, "x", 100, 300]]
    book = workbook(hide, Old=old, Data=[list(TRIAL), *TWO_TRIALS])
    imported = read(book, **WHEEL)
    assert rows_of(imported, *TRIAL) == TWO_TRIALS
    assert "Old (hidden)" in imported.report.notes[0]
    assert rows_of(read(book, **WHEEL, sheets=["Old"]), "subject") == [("9",)]
    with pytest.raises(InputError, match="These are hidden: 'Old'"):
        read(workbook(hide, Old=old, Notes=[["Collected in March"]]), **WHEEL)


CLEAN = File("pilot.csv", text(",".join(TRIAL), TWO_TRIALS).encode())


@pytest.mark.parametrize(
    "files",
    [
        [CLEAN, CLEAN],
        [CLEAN, File("pilot (1).csv", CLEAN.content)],
        [CLEAN, archive({"backup/pilot.csv": CLEAN.content})],
        [CLEAN, workbook(Data=[list(TRIAL), *TWO_TRIALS])],
        [File("joined.csv", CLEAN.content * 2)],
    ],
)
def test_the_same_rows_twice_are_read_once(files):
    imported = read(*files, **WHEEL)
    assert rows_of(imported, *TRIAL) == TWO_TRIALS
    assert (imported.report.rows_read, sum(left_out(imported).values())) == (4, 2)
    (note,) = imported.report.notes
    assert "read once" in note


@pytest.mark.parametrize("labeled", [{"separate_subjects": True}, {"constants": {"condition": "{file}"}}])
def test_a_copy_is_never_given_labels_of_its_own(labeled):
    file = File("pilot.csv", trials_text(*simulated()).encode())
    assert rows_of(read(file, file, **WHEEL, **labeled)) == rows_of(read(file, **WHEEL, **labeled))
    with pytest.raises(InputError, match=r"other\.csv has the same rows as pilot\.csv"):
        read(file, File("other.csv", file.content), **WHEEL, **labeled)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp949", "빨강 파랑 초록 노랑 보라 분홍 하양 검정"),
        ("big5", "紅色 藍色 綠色 黃色 紫色 黑色 白色"),
        ("cp1255", "אדום כחול ירוק צהוב סגול ורוד לבן"),
        ("tis-620", "แดง น้ำเงิน เขียว เหลือง ม่วง ชมพู ขาว"),
        ("koi8-r", "синий голубой зелёный красный"),
    ],
)
def test_any_encoding_is_read_and_the_report_shows_the_words(encoding, words):
    terms = words.split()
    content = text("chip,term", ((chip + 1, terms[chip % len(terms)]) for chip in range(330))).encode(
        encoding
    )
    imported = read(content, kind="naming")
    assert set(imported.content[0].terms) == set(terms)
    assert all(term in imported.report.notes[0] for term in terms)
    assert set(read(content, kind="naming", encoding=encoding).content[0].terms) == set(terms)


def test_a_filter_is_blamed_only_if_it_lets_nothing_through():
    content = "task,target,response\nfix,,\nfix,,\nrecall,,17\n"
    with pytest.raises(InputError, match=r"target is empty \(as in row 4"):
        read(content, **WHEEL, filters=[{"column": "task", "values": ["recall"]}])
    with pytest.raises(InputError, match="the filter keeps only: task is test"):
        read(content, **WHEEL, filters=[{"column": "task", "values": ["test"]}])
