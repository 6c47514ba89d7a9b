"""JSON, and the files that jsPsych, JATOS and PsychoPy save."""

import csv
import io
import json

import pytest

from chromalex.errors import InputError
from chromalex.io.files import File
from chromalex.io.preview import preview
from chromalex.io.report import SCREEN
from chromalex.io.settings import ImportSettings
from chromalex.service.bundles.originals import Packing, original_settings
from tests.datasets.helpers import archive, left_out, read, rows_of

WHEEL = {"kind": "reconstruction", "space": "circle", "period": 360}
KEYS = "html-keyboard-response"


def run(*screens, start=0):
    return [
        {"rt": 500, **screen, "trial_index": index, "time_elapsed": start + 1000 * index}
        for index, screen in enumerate(screens)
    ]


def wheel_run(*pairs, start=0):
    screens = [
        {"trial_type": "instructions", "view_history": [{"page_index": 0, "viewing_time": 900}]},
        {"trial_type": "survey-text", "response": {"age": "30", "notes": 'a "b"; c,\nd'}},
        {"trial_type": KEYS, "stimulus": '<p style="color: red; margin: 0">Ready?</p>', "response": " "},
    ]
    for target, response in pairs:
        screens += [
            {"trial_type": KEYS, "stimulus": "+", "response": None, "rt": None},
            {"trial_type": "wheel", "stimulus": "<canvas>", "target": target, "response": response},
        ]
    return run(*screens, start=start)


def as_jspsych_csv(rows):
    """Every cell is quoted, an object is JSON, and a field that a row lacks is empty."""
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys(key for row in rows for key in row), quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows({k: v if isinstance(v, str) else json.dumps(v) for k, v in row.items()} for row in rows)
    return text.getvalue()


FIRST, SECOND = wheel_run((350, 10), (20, None), (90, 80)), wheel_run((180, 181), start=7)
ONE, TWO = json.dumps(FIRST), json.dumps(SECOND)
BOTH_RUNS = {
    "an array on each line": f"{ONE}\n{TWO}\n",
    "arrays run together": ONE + TWO,
    "an object on each line": "\r\n".join(map(json.dumps, FIRST + SECOND)),
    "appended with commas": "".join(json.dumps(row) + "," for row in FIRST + SECOND),
    "one indented array, in UTF-16": json.dumps(FIRST + SECOND, indent=2).encode("utf-16"),
    "whole collections": json.dumps({"trials": FIRST}) + json.dumps({"trials": SECOND}),
    "turned into JSON twice": f"{json.dumps(ONE)}\n{json.dumps(TWO)}",
    "all rows so far, again and again": json.dumps(FIRST[:5]) + ONE + ONE + TWO,
    "joined CSV": as_jspsych_csv(FIRST) + as_jspsych_csv(SECOND),
}


@pytest.mark.parametrize("form", BOTH_RUNS)
def test_each_form_gives_the_same_trials_with_a_subject_for_each_run(form):
    content = BOTH_RUNS[form]
    imported = read(File("data.txt", content.encode() if isinstance(content, str) else content), **WHEEL)
    assert rows_of(imported, "subject", "error") == [("data 1", 20), ("data 1", -10), ("data 2", 1)]
    assert (left_out(imported)[SCREEN], left_out(imported)["no answer"]) == (10, 1)
    assert not any("left out" in note for note in imported.report.notes_for_results())


def test_a_file_for_each_subject_unless_a_column_names_them():
    files = File("x9.json", ONE.encode()), File("k2.csv", as_jspsych_csv(SECOND).encode())
    assert rows_of(read(*files, **WHEEL), "subject") == [("x9",), ("x9",), ("k2",)]
    assert set(rows_of(read(*files, **WHEEL, columns={"subject": None}), "subject")) == {("all",)}
    named = as_jspsych_csv([{**row, "subject_id": "07"} for row in FIRST + SECOND])
    assert set(rows_of(read(named, **WHEEL), "subject")) == {("07",)}


def test_one_run_that_was_sorted_is_one_subject():
    assert set(rows_of(read(as_jspsych_csv(FIRST[::-1]), **WHEEL), "subject")) == {("all",)}


def test_a_trial_that_lost_its_target_is_no_mere_screen():
    imported = read(
        as_jspsych_csv(wheel_run(*((10 * n, 10 * n + 5) for n in range(1, 9)), (None, 5))), **WHEEL
    )
    assert left_out(imported) == {SCREEN: 12, "target is empty": 1}


def test_a_target_and_a_response_on_separate_screens_are_named():
    screens = [{"trial_type": KEYS, "target": 90, "response": None}, {"trial_type": "wheel", "response": 80}]
    with pytest.raises(InputError, match=rf"'target' is on one screen \(row 2, '{KEYS}'.*row 3, 'wheel'"):
        read(as_jspsych_csv(run(*screens * 2)), **WHEEL)


@pytest.mark.parametrize(
    ("column", "practice", "main"),
    [
        ("phase", "practice", "test"),
        ("condition", "Practice_1", "delayed"),
        ("is_practice", True, False),
        ("practice", 1, None),
        ("practice_trials.thisN", 0, None),
        ("Teil", "Übungsblock", "Hauptblock"),
        ("uebung.thisN", 0, None),
        ("bloc", "Entraînement 1", "test"),
        ("práctica", 1, 0),
        ("этап", "Тренировка", "опыт"),
        ("block", "练习", "正式"),
    ],
)
def test_practice_is_left_out_unless_it_is_asked_for(column, practice, main):
    trial = {"trial_type": "wheel", "subject": 1, "target": 10}
    content = as_jspsych_csv(
        run(trial | {"response": 50, column: practice}, trial | {"response": 15, column: main})
    )
    imported = read(content, **WHEEL)
    assert rows_of(imported, "error") == [(5,)]
    assert left_out(imported) == {f"practice, as {column!r} says; `keep_practice` keeps them": 1}
    assert "practice" in imported.report.notes_for_results()[-1]
    assert rows_of(read(content, **WHEEL, keep_practice=True), "error") == [(40,), (5,)]


@pytest.mark.parametrize("kept", [False, True])
def test_a_bundle_repeats_an_import_with_the_rows_that_it_had(kept):
    report = read("phase,target,response\npractice,10,20\ntest,130,140\n", **WHEEL, keep_practice=kept).report
    packing = Packing()
    packing.add_import([File("data.csv", b"")], None, report, name="data", settings=WHEEL)
    assert original_settings(packing.imports[0]).keep_practice == kept


def test_a_study_of_practice_keeps_its_trials():
    for header, cells, settings in (
        ("condition", ["practice", "practice", "control", "control"], {}),
        ("practice", [1, 2, 1, 2], {}),
        ("phase", ["pre-practice", "post practice"] * 2, {}),
        (
            "phase",
            ["practice", "test"] * 2,
            {"filters": [{"column": "phase", "values": ["practice", "test"]}]},
        ),
    ):
        rows = "".join(f"{row // 2},{cell},10,15\n" for row, cell in enumerate(cells))
        assert read(f"subject,{header},target,response\n{rows}", **WHEEL, **settings).report.rows_kept == 4


def test_a_preview_starts_at_the_trials():
    (table,) = preview([File("run.json", ONE.encode())], ImportSettings(**WHEEL)).tables
    assert table.row_numbers == [6, 8, 10]


def test_a_jatos_archive_has_a_subject_for_each_study_result():
    members = {
        "metadata.json": '{"data": [{"studyId": 1}]}',
        "study_result_9/comp-result_20/data.txt": '{"consent": true}',
        "study_result_9/comp-result_21/data.txt": ONE,
        "study_result_9/comp-result_21/files/photo.png": b"\x89PNG",
        "study_result_10/comp-result_22/data.txt": as_jspsych_csv(SECOND),
        "study_result_11/comp-result_23/data.txt": "",
    }
    imported = read(archive(members, "results.jrzip"), **WHEEL)
    assert rows_of(imported, "subject", "error") == [("9", 20), ("9", -10), ("10", 1)]


def test_a_screen_that_could_pass_for_a_trial_is_asked_about():
    content = as_jspsych_csv(
        [*FIRST, *run({"trial_type": "html-button-response", "target": 90, "response": 0})]
    )
    with pytest.raises(InputError, match=r"filters: .*'wheel' and 'html-button-response'"):
        read(content, **WHEEL)
    filters = [{"column": "trial_type", "values": ["wheel"]}]
    assert rows_of(read(content, **WHEEL, filters=filters), "error") == [(20,), (-10,)]


@pytest.mark.parametrize("save", [json.dumps, as_jspsych_csv])
def test_naming_with_the_answer_in_an_object_and_the_color_in_html(save):
    def patch(color, answer):
        html = f'<div style="width: 9em; background-color: {color}"></div>'
        return {"trial_type": "survey-text", "stimulus": html, "response": answer}

    welcome = {"trial_type": KEYS, "stimulus": "<p>Welcome</p>", "response": "a"}
    rows = run(
        welcome, patch("#ff0000", {"Q0": "red"}), patch("#0000ff", {"Q0": "None"}), patch("#00ff00", None)
    )
    imported = read(save(rows), kind="naming")
    assert rows_of(imported, "hex", "term") == [("#ff0000", "red"), ("#0000ff", "None")]
    assert left_out(imported) == {SCREEN: 1, "no answer": 1}


def test_a_field_of_an_object_is_a_column():
    rows = [{**row, "response": {"angle": 5, "clicks": 2}} if "target" in row else row for row in SECOND]
    assert rows_of(read(as_jspsych_csv(rows), **WHEEL), "response") == [(5,)]


@pytest.mark.parametrize(
    "document",
    [
        {"subject": "a", "target": [350, 90], "response": [10, 80]},
        {
            "id": "a",
            "screen": {"width": 800},
            "data": [{"target": 350, "resp": 10}, {"target": 90, "resp": 80}],
        },
        [{"id": "a", "cond": "x", "trials": [{"target": 350, "resp": [10]}, {"target": 90, "resp": "80"}]}],
        [{"id": "a", "target": t, "resp": r, "path": [{"x": 1, "hue": 2}]} for t, r in ((350, 10), (90, 80))],
    ],
)
def test_other_shapes_of_json(document):
    assert rows_of(read(json.dumps(document), **WHEEL), "subject", "error") == [("a", 20), ("a", -10)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{ONE}\n{TWO[:-30]}", r"line 2, column \d+: this is not valid JSON"),
        ('[{"target": 1},]', "Remove the comma"),
        ("[]", "holds no table"),
        ('{"color": [50, 0, 0], "terms": ["gray"], "T": [1, 5]}', "`T` does not fit"),
    ],
)
def test_other_json_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(File("data.json", text.encode()), **WHEEL)


def test_a_list_of_one_is_its_item_and_null_and_none_are_no_answer():
    responses = ["[63]", "['64.5']", "None", "null", "[]", '"[1,234]"']
    imported = read("cond,target,response\n" + "".join(f"None,[60],{each}\n" for each in responses), **WHEEL)
    assert rows_of(imported, "condition", "error") == [("None", 3), ("None", 4.5)]
    assert left_out(imported) == {"no answer": 3, "response is not a number": 1}
    keys = read(
        "target,left,right,key\n1,1,2,['left']\n1,1,2,None\n2,1,2,['left']\n", kind="choices", space="line"
    )
    assert rows_of(keys, "correct") == [(1,), (0,)] and left_out(keys) == {"no answer": 1}


def test_none_is_a_term_unless_its_rows_lack_a_measure_too():
    def terms(time, **settings):
        content = f"chip,term,rt\n1,red,0.5\n2,None,{time}\n3,null,\n4,NA,0.7\n"
        return read(content, kind="naming", **settings).content[0].terms

    assert terms("0.9") == ("NA", "None", "red")
    assert terms("") == terms("None") == ("NA", "red")
    assert terms("", no_answer=[]) == ("NA", "None", "null", "red")
