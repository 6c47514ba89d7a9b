import math

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.errors import InputError
from chromalex.io.files import File
from chromalex.io.importing import import_files
from chromalex.service.examples import EXAMPLES, example_file, template_file
from tests.datasets.helpers import left_out, read, rows_of


@pytest.mark.parametrize(
    ("content", "declared"),
    [
        ("target,response\n350,10\n90,45\n", {"period": 360}),
        ("target,response\n-10,370\n90°,45°\n", {"period": "degrees"}),
        ("target,error\n350,20\n90,315\n", {"period": 360}),
        (
            "target,click\n175,10\n45,45\n",
            {"period": 360, "periods": {"target": 180}, "difference": ["click", "target"]},
        ),
        ("target,response\n175,5\n45,22.5\n", {"period": 180}),
        (
            f"target,response\n350,{math.radians(10)}\n90,{math.pi / 4}\n",
            {"period": 360, "periods": {"response": "radians"}},
        ),
        (
            "step,shown,click\n175,355,15\n45,10,325\n",
            {
                "period": 360,
                "periods": {"target": 180},
                "columns": {"target": "Step"},
                "difference": ["click", "shown"],
            },
        ),
    ],
)
def test_angles_become_radians_by_their_declared_periods(content, declared):
    trials = read(content, kind="reconstruction", space="circle", **declared).content
    assert np.degrees(trials.target) == pytest.approx([350, 90])
    assert np.degrees(trials.response) == pytest.approx([10, 45])


def test_targets_on_part_of_the_circle_are_pointed_out():
    notes = read("target,response\n10,12\n170,175\n", kind="reconstruction", period=360).report.notes
    assert "span 44% of the declared period" in notes[0]


def test_munsell_hues_bring_their_value_and_chroma_and_wrap():
    trials = read("target,error\n10RP 6/8,2.5\n2.5R 6/8,-2.5\n", kind="reconstruction").content
    assert (trials.space.kind, trials.space.value, trials.space.chroma) == ("munsell", 6, 8)
    assert trials.response.tolist() == [2.5, 100]


@pytest.mark.parametrize(
    ("content", "declared", "message"),
    [
        ("target,response\n10,12\n", {}, "could be a position on a line or an angle"),
        ("target,response\n10,12\n", {"space": "circle"}, "period: give the full turn"),
        ("target,response\n10,12\n", {"space": "line", "period": 360}, "only a circle has one"),
        ("target,response\n10,12\n", {"space": "chips"}, "only naming"),
        ("target,response\n1,2\n90,92\n", {"period": "radians"}, "row 3: '90' is more than two turns"),
        ("target,response\n1,2\n350,352\n", {"period": 180}, "span 194%"),
        ("target,response\n1,-999\n", {"period": 360}, "code for no answer"),
        ("target,response\n5G 6/8,5B\n5G 5/8,5B\n", {}, "5/8 and 6/8"),
        ("target,response\n0,1\n", {"columns": {"hue": "target"}}, "'hue' is not a role"),
        ("target,response\n0,1\n", {"columns": {"target": "shown"}}, "columns.target: .* no column 'shown'"),
        ("target,response\n0,1\n", {"constants": {"condition": ["a", "b"]}}, "one for each of the 1 files"),
        (
            "target,response\n0,1\n",
            {"filters": [{"column": "target", "test": "<", "values": ["x"]}]},
            "one number",
        ),
        ("target,response\n0,1\n", {"left_key": "x"}, "does not apply"),
        ("target,response\n0,1\n", {"encoding": "base64"}, "encoding: "),
        ("target,response\n0,1\n", {"colour": "red"}, "colour: "),
    ],
)
def test_doubtful_declarations_are_refused(content, declared, message):
    with pytest.raises(InputError, match=message):
        read(content, kind="reconstruction", **declared)


def test_filters_count_what_they_leave_out():
    content = "subject,block,target,response\n1,main,0,1\n14,practice,0,1\n14,main,0.5,1\n15.0,main,0,1\n"
    filters = [
        {"column": "Block", "values": ["main"]},
        {"column": "subject", "test": ">", "values": [13]},
        {"column": "subject", "test": "is not", "values": [15]},
    ]
    imported = read(content, kind="reconstruction", filters=filters)
    assert rows_of(imported, "subject", "target") == [("14", 0.5)]
    assert list(left_out(imported).values()) == [1, 1, 1]


def test_appended_files_keep_their_own_headers_and_constants():
    files = (
        File("now.csv", b"subject,target,response,condition\n1,0,1,x\n"),
        File("later.csv", b"Error;Target;Subject\n0,5;0;1\n"),
    )
    together = read(*files, kind="reconstruction", constants={"condition": "{file}"})
    assert rows_of(together, "subject", "condition", "response") == [("1", "now", 1), ("1", "later", 0.5)]
    assert "taken to be one person" in together.report.notes[-1]
    apart = read(*files, kind="reconstruction", separate_subjects=True, ignore=["Condition"])
    assert rows_of(apart, "subject", "condition") == [("now: 1", "all"), ("later: 1", "all")]


@pytest.mark.parametrize(
    ("content", "declared"),
    [
        ("target,distractor,correct\n1,2,1\n4,3,0\n", {}),
        ("target,foil,correct\n1,2,TRUE\n4,3,false\n", {}),
        ("target,left,right,answer\n1,1,2,Left\n4,3,4,ArrowLeft\n", {}),
        ("target,left,right,choice\n1,2,1,1\n4,3,4,3\n", {}),
        ("target,left,right,key\n1,2,1,.\n4,3,4,x\n", {"left_key": "x", "right_key": "."}),
        ("target,left,right,correct\n1,2,1,1\n4,3,4,0\n", {}),
    ],
)
def test_choices_in_each_form(content, declared):
    imported = read(content, kind="choices", space="line", **declared)
    assert rows_of(imported, "target", "distractor", "correct", "trials") == [(1, 2, 1, 1), (4, 3, 0, 1)]


@pytest.mark.parametrize(
    ("columns", "values", "trials"),
    [
        ("correct", "0.75", None),
        ("correct", "75%", None),
        ("correct,n", "0.75,16", 16),
        ("correct,trials", "12,16", 16),
    ],
)
def test_group_proportions(columns, values, trials):
    imported = read(f"target,distractor,{columns}\n0,1,{values}\n", kind="choices")
    assert rows_of(imported, "correct", "trials") == [(0.75, trials)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("target,left,right,key\n1,2,1,.\n4,3,4,x\n", "are '.', 'x'. Say which means left"),
        ("target,left,right,key\n1,2,1,l\n4,3,4,a\n", "Say which means left"),
        ("target,distractor,correct\n1,2,75\n", "is not 0, 1 or a share"),
        ("target,distractor,correct,trials\n1,2,1,16\n", "one right answer or all of them"),
        ("target,distractor,correct,trials\n1,2,17,16\n", "more than the row's trials"),
    ],
)
def test_doubtful_choices_are_refused(content, message):
    with pytest.raises(InputError, match=message):
        read(content, kind="choices", space="line")


def test_points():
    for content in ("name,b*,a*,L*\nx,3,-2,50\ny,0,0,100\n", "50,-2,3\n100,0,0\n"):
        assert read(content, kind="points").content.lab.tolist() == [[50, -2, 3], [100, 0, 0]]
    with pytest.raises(InputError, match="row 2: '255' is not a CIELAB L"):
        read("L,a,b\n255,0,0\n", kind="points")


def test_priors_are_scaled_and_ordered_by_chip():
    imported = read("chip,weight\n330,3\n1,1\n", kind="prior")
    assert imported.content.probability[[0, 1, 329]].tolist() == [0.25, 0, 0.75]
    assert len(imported.report.notes) == 2
    for header, mark in (("", "."), ("p\n", "."), ("p;\n", ",")):
        bare = read(
            header + "".join(f"0{mark}{number:04d}{header[1:-1]}\n" for number in range(330)), kind="prior"
        ).content
        assert bare.probability == pytest.approx(np.arange(330) / np.arange(330).sum())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("chip,p\n1,1\n1,2\n", "chip 1 has 2"),
        ("chip,p\n1,-1\n", "negative"),
        ("chip,p\n1,0\n", "every value is 0"),
        ("p\n1\n", "exactly 330"),
        ("p\n0,5\n0,25\n", "decimal comma"),
    ],
)
def test_doubtful_priors_are_refused(content, message):
    with pytest.raises(InputError, match=message):
        read(content, kind="prior")


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_import_whole_and_templates_share_their_header(name):
    file = example_file(name)
    imported = import_files([file], EXAMPLES[name].import_settings())
    assert (imported.report.left_out, imported.report.notes) == ([], [])
    assert "simulated" in file.name and imported.name.startswith("Simulated")
    assert template_file(name).content.splitlines()[0] == file.content.splitlines()[0]


def test_minus_one_is_not_silently_a_missing_answer():
    with pytest.raises(InputError, match="row 3: '-1' could be a wrong answer or none"):
        read("target,distractor,correct\n1,2,1\n1,2,-1\n", kind="choices", space="line")


def test_units_that_contradict_the_period_are_caught():
    rows = "".join(f"{18 * step},{step / 50}\n" for step in range(20))
    circle = {"kind": "reconstruction", "space": "circle", "period": 360, "constants": {"subject": 1}}
    with pytest.raises(InputError, match=r"'Error \(rad\)' is headed as radians"):
        read("Target (deg),Error (rad)\n" + rows, **circle)
    assert not read("Target (deg),Error (rad)\n" + rows, **circle, periods={"error": "radians"}).report.notes
    with pytest.raises(InputError, match="every error is within ±2π"):
        read("target,error\n" + rows, **circle)
    assert "on a line" in read("target,response\n0.1,0.9\n", kind="reconstruction").report.notes[0]


def test_bare_munsell_hues_are_taken_at_the_usual_value_and_chroma():
    imported = read("target,response\n5G,7.5G\n", kind="reconstruction")
    assert (imported.space.value, imported.space.chroma) == (6, 8)
    assert "taken to be at 6/8" in imported.report.notes[0]


def test_several_files_and_a_data_frame_are_called_what_they_are():
    files = [
        File(f"{name}.csv", b"subject,target,response\n%d,0.2,0.3\n" % at) for at, name in enumerate("abc")
    ]
    assert read(*files, kind="reconstruction").name == "a and 2 more files"
    for options in ({"kind": "reconstruction"}, {}):
        with pytest.raises(InputError, match="the data frame ") as refusal:
            cx.add_dataset(pd.DataFrame({"x": [1, 2], "y": [3, 4]}), **options)
        assert ".csv" not in str(refusal.value)
