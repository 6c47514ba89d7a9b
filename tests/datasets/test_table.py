"""Files as people and spreadsheets save them give the clean file's values, or a message with the cause."""

import csv
import io
import math
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chromalex.errors import InputError
from chromalex.io import cells
from chromalex.io.preview import preview
from chromalex.io.settings import ImportSettings
from chromalex.io.table import clean
from tests.datasets.helpers import as_file, left_out, open_document, read, rows_of, workbook

LINE = {"kind": "reconstruction", "space": "line"}
CLEAN = "subject,condition,target,response\ns1,délai,10.5,-12.25\nNA,long,350,1200.5\ns2,délai,0.125,3\n"
EXPECTED = [("s1", "délai", 10.5, -12.25), ("NA", "long", 350, 1200.5), ("s2", "délai", 0.125, 3)]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)
CELLS = [HEADER.split(","), *map(list, EXPECTED)]

SAVED_AS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "bare cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": EUROPEAN,
    "decimal commas under a title": "Pilot, March\n\n" + EUROPEAN,
    "thousands points": EUROPEAN.replace("1200,5", "1.200,5"),
    "thousands spaces": EUROPEAN.replace("1200,5", "1\u00a0200,5"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "exponents": CLEAN.replace("350", "3.50E+02"),
    "minus sign": CLEAN.replace("-", "−"),
    "accounting negative": CLEAN.replace("-12.25", "(12.25)"),
    "full-width": CLEAN.replace("s1", "ｓ１").replace("350", "３５０"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "padded": CLEAN.replace(",", " , "),
    "header case and units": "Subject_ID,CONDITION,Target (mm),Response [mm]\n" + BODY,
    "title": "Pilot results,,,\n,,,\n" + CLEAN,
    "metadata": "# Subject: s1\nDate,2020-01-01\n" + CLEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "two-row header": "Who,,What,\n" + CLEAN,
    "units row": f"{HEADER}\n,,mm,mm\n{BODY}",
    "totals row": CLEAN + "Total,all,360.625,1191.25\n",
    "blank rows": CLEAN.replace("\n", "\n \n,,,\n"),
    "trailing separators": f"{HEADER}\n" + BODY.replace("\n", ",,\n"),
    "row names": "".join(f'"{n or ""}",{line}\n' for n, line in enumerate(CLEAN.splitlines())),
    "a huge cell that is not read": CLEAN.replace("\n", ",log\n", 1).replace(",3\n", f",3,{'x' * 200_000}\n"),
    "xlsx": workbook(Data=CELLS),
    "xlsx away from A1": workbook(Data=[["Title"], [], *([None, *row] for row in CELLS)]),
    "xlsx after notes": workbook(Notes=[["Collected in March"]], Data=CELLS, Empty=[]),
}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_the_way_a_file_was_saved_changes_nothing(saved):
    assert rows_of(read(saved, **LINE), "subject", "condition", "target", "response") == EXPECTED


@pytest.mark.parametrize(
    ("terms", "encoding"),
    [
        (["ŋ͡mɔ̃̀ɣɛ́", "ʔaχdˤar", "ɓɨ˧˥ǂʼ"], "utf-8"),
        (["μπλε", "γαλάζιο"], "utf-8"),
        (["синий", "голубой", "зелёный"], "cp1251"),
        (["écru", "bleu foncé", "rosé"], "cp1252"),
        (["grün", "weiß", "türkis"], "cp1252"),
        (["marrón", "añil", "café"], "cp1252"),
        (["żółty", "różowy", "brązowy"], "cp1250"),
    ],
)
@pytest.mark.parametrize("rows", [3, 300])
def test_terms_survive_their_encoding(terms, encoding, rows):
    text = "chip,term\n" + "".join(f"{row + 1},{terms[row % len(terms)]}\n" for row in range(rows))
    imported = read(text.encode(encoding), kind="naming")
    assert set(imported.content[0].terms) == set(map(clean, terms))
    assert any("not UTF-8" in note for note in imported.report.notes) == (encoding != "utf-8")


@pytest.mark.parametrize(
    ("term", "encoding"),
    [
        ("синий", "cp1251"),
        ("żółty", "cp1250"),
        ("grün", "mac-roman"),
        ("yeşil", "cp1254"),
        ("μπλε", "cp1253"),
    ],
)
def test_one_word_is_too_little_to_go_on_so_the_guess_is_named_and_can_be_overruled(term, encoding):
    content = ("chip,term\n" + "A0,white\nF17,green\nG1,red\n" * 200 + f"J0,{term}\n").encode(encoding)
    assert any("is not UTF-8 and was read as" in note for note in read(content, kind="naming").report.notes)
    assert term in read(content, kind="naming", encoding=encoding).content[0].terms


def test_older_and_open_workbooks_are_read():
    rows = [["speaker", "chip", "term"], ["ana", "F17", "зелёный"], ["ana", "29", "NA"]]
    for book in (Path(__file__).with_name("naming.xls").read_bytes(), open_document(rows)):
        imported = read(book, kind="naming")
        assert rows_of(imported, "speaker", "chip", "term") == [("ana", 202, "зелёный"), ("ana", 29, "NA")]


def test_a_header_may_end_in_a_unit():
    content = "participant,set_size,target_deg,resp_deg,rt\np1,4,180,90,0.6\n"
    imported = read(content, kind="reconstruction", space="line")
    assert rows_of(imported, "subject", "condition", "target", "response") == [("p1", "4", 180, 90)]
    assert preview([as_file(content)], ImportSettings(kind="naming")).likely_kind == "reconstruction"
    with pytest.raises(InputError, match="both 'target_angle' and 'target_color'"):
        read("target_angle,target_color,resp\n1,2,3\n", **LINE)


def test_one_accent_far_down_a_file_is_noticed():
    text = "chip,term\n" + "A0,white\n" * 40_000 + "J0,foncé\n"
    assert read(text, kind="naming").content[0].terms == ("foncé", "white")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (HEADER, "no rows under it"),
        (CLEAN.replace("long", '"long'), "quotation mark"),
        (CLEAN + "s3,long,1,5,2,5\n", "row 5: there are more cells"),
        ("target\tresponse\n1,234\t2\n5\t6\n", "row 2: '1,234' could have a decimal mark"),
        ("target;response\n1.200;2\n58;6\n", "row 2: '1.200' could have a decimal mark"),
        ("target,response,Response\n1,2,3\n", "both 'response' and 'Response'"),
        ("target,answer\n1,2\n", "no column for 'response'.*Its columns are: target, answer"),
        ("target,response\nx,2\n", r"no row can be used.*target is not a number \(as in row 2, 'x'\)"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(range(256)), "damaged or locked"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text or a workbook"),
        (workbook(Data=CELLS).content[:900], "damaged"),
        (workbook(Ann=CELLS, Bo=CELLS), "'Ann', 'Bo' could each hold the data"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content, **LINE)


@pytest.mark.parametrize(("decimal", "target"), [(",", 1.234), (".", 1234)])
def test_the_decimal_mark_can_be_declared(decimal, target):
    assert rows_of(read("target\tresponse\n1,234\t2\n", **LINE, decimal=decimal), "target") == [(target,)]


def test_every_row_is_kept_or_counted_with_its_place():
    imported = read("Title\n\ntarget,response\n1,2\n\n3,\nNaN,4\n5,#DIV/0!\n6,inf\n", **LINE)
    assert left_out(imported) == {
        "target is not a number": 1,
        "response is empty": 1,
        "response is not a number": 2,
    }
    assert (imported.report.rows_read, imported.report.rows_kept) == (5, 1)
    assert [(each.row, each.value) for each in imported.report.left_out[-1].examples] == [
        (8, "#DIV/0!"),
        (9, "inf"),
    ]


def test_sheets_are_appended_under_their_names():
    imported = read(
        workbook(Ann=CELLS, Bo=CELLS), **LINE, sheets=["Ann", "Bo"], constants={"subject": "{sheet}"}
    )
    assert imported.content.subject.tolist() == ["Ann"] * 3 + ["Bo"] * 3


def test_a_label_merged_down_belongs_to_each_row():
    rows = [[], [None, "subject", "target", "response"], [None, 7, 1, 2], [None, None, 3, 4], [None, 8, 5, 6]]
    book = workbook(lambda book: book["Data"].merge_cells("B3:B4"), Data=rows)
    assert read(book, **LINE).content.subject.tolist() == ["7", "7", "8"]


def test_a_file_without_a_header_is_mapped_by_position():
    imported = read("1,2\n3,4\n", **LINE, columns={"target": "column 2", "response": "column 1"})
    assert rows_of(imported, "target", "response") == [(2, 1), (4, 3)]


@pytest.mark.parametrize("text", ["1_000", "nan", "1e999", "0x10", "1,2,3", "1.2.3", "--1", "", "()", "%"])
def test_these_are_not_numbers(text):
    assert math.isnan(cells.number(text))


_TERM = st.text(
    st.characters(exclude_categories=["C", "Z"]) | st.sampled_from(" ,;\"'|"), min_size=1, max_size=12
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(_TERM.map(clean).filter(bool), st.floats(-1e6, 1e6)), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_what_a_csv_writer_wrote_is_read_back(ratings, separator, encoding, line_end):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end)
    writer.writerows([("stimulus", "term", "rating"), *((0.5, *rating) for rating in ratings)])
    imported = read(text.getvalue().encode(encoding), kind="ratings", decimal=".")
    assert rows_of(imported, "term", "rating") == ratings
