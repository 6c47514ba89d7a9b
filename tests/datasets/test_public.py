"""The published files, unedited."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.color.chips import chips
from chromalex.errors import InputError
from chromalex.io.catalogue import SOURCES
from chromalex.io.files import unpack
from chromalex.io.importing import import_files
from chromalex.io.public import read_study1, read_survey, read_wcs_table, source_files
from chromalex.io.settings import ImportSettings
from chromalex.io.wcs import focal_chips
from tests.datasets.helpers import assert_gibsons_figures, complexity_and_surprisal, left_out, read


def by_recipe(name, index, folder):
    recipe = SOURCES[name].recipes[index]
    files = {file.name: file for file in source_files(name, folder)}
    data = [files[each] for each in recipe.files]
    return import_files(data, ImportSettings(**recipe.settings), files.get(recipe.lookup))


@pytest.mark.parametrize("name", SOURCES)
def test_the_pinned_hashes_are_the_published_files(name, source_data):
    found = [(len(file.content), file.sha256) for file in source_files(name, source_data)]
    assert found == [(file.size, file.sha256) for file in SOURCES[name].files]


def test_the_wcs_zip_imports_as_any_upload(source_data):
    imported = read(*source_files("wcs", source_data), kind="naming")
    languages = imported.content
    assert (imported.report.rows_read, left_out(imported)) == (863_280, {"no answer": 24_037})
    assert (len(languages), sum(len(each.speakers) for each in languages)) == (110, 2616)
    uses = [np.sum(each.answers.term == each.terms.index("NA")) for each in languages if "NA" in each.terms]
    assert (len(uses), sum(uses)) == (16, 6187)
    assert len(set(languages[30].answers.chip)) == 330 - 65
    assert languages[73].name == "Múra Pirahã"
    assert languages[0].words[languages[0].terms.index("WK")] == "wãwanakoko"
    assert all(each.foci is not None for each in languages)


def test_ranges_of_foci_expand_as_the_survey_itself_expands_them(source_data):
    files = {file.name: file for file in unpack(*source_files("wcs", source_data))}
    short, expanded = ({}, {})
    for name, picks in (("foci.txt", short), ("foci-exp.txt", expanded)):
        for line in files[name].content.decode().splitlines():
            language, speaker, _, term, written = line.split("\t")
            picks.setdefault((language, speaker, term), set()).update(focal_chips(written))
    assert short == expanded


def test_berlin_and_kay(source_data):
    survey = read_survey("berlin-kay", source_data)
    sizes = [len(language.answers.chip) for language in survey.values()]
    assert (list(survey)[-1], min(sizes), max(sizes)) == ("bk-20", 9, 285)
    english = survey["bk-6"]
    focus = english.foci.chip[english.foci.term == english.words.index("black")]
    assert (english.name, focus.tolist()) == ("English (American)", [chips().grid[9, 0]])


def test_marjieh_rows_count_up_from_black(source_data):
    russian = read_survey("marjieh", source_data)["marjieh-russian"]
    for row, term in ((0, "Белый"), (9, "Черный")):
        given = russian.answers.term[russian.answers.chip == chips().grid[row, 0]]
        assert russian.terms[np.bincount(given).argmax()] == term
    assert (len(set(russian.answers.chip)), russian.speakers) == (330, ())


def test_the_wcs_table_is_in_chip_order(source_data):
    assert np.linalg.norm(read_wcs_table(source_data).lab - chips().lab, axis=1).max() < 0.1


def test_study_1(source_data, reference):
    study = read_study1(source_data)
    trials = study.reconstructions
    assert np.unique(trials.target) == pytest.approx(reference["spectrum"]["study1"][4:23], abs=1e-5)
    assert set(np.unique(np.char.add(trials.subject, trials.condition), return_counts=True)[1]) == {19 * 5}
    assert len(study.ratings.rating) == 27 * 20 * 2


def test_bae_agrees_with_a_plain_reading_of_its_columns(source_data):
    trials = by_recipe("bae", 0, source_data).content
    assert (len(trials.target), len(set(trials.subject))) == (8640 + 10_800, 8 + 3)
    with (source_data / "bae2015" / "DelayedEstimation data.csv").open() as file:
        color, shown, clicked = np.array(list(csv.reader(file))[1:], dtype=float)[:, 3:6].T
    delayed = trials.condition == "delayed"
    assert np.allclose(np.exp(1j * trials.target[delayed]), np.exp(1j * np.radians(2 * color)))
    assert np.allclose(
        np.exp(1j * trials.response[delayed]), np.exp(1j * np.radians(2 * color + clicked - shown))
    )
    assert by_recipe("bae", 1, source_data).content.terms == (
        "blue",
        "green",
        "orange",
        "pink",
        "purple",
        "yellow",
    )


def test_winawer_counts_its_probes(source_data):
    imported = read(
        *source_files("winawer", source_data), kind="choices", space="line", left_key="x", right_key="."
    )
    assert left_out(imported) == {"left is empty": 2240, "left is not a number": 2142}
    assert len(imported.content.correct) == 25_704 and imported.content.correct.mean() > 0.85
    assert min(map(int, by_recipe("winawer", 0, source_data).content.subject)) == 14


def test_gibsons_files_go_in_unedited(source_data, reference):
    answers, codes, pixels = (source_data / "gibson2017" / file.name for file in SOURCES["gibson"].files)
    papers = pd.read_csv(pixels)["grid_location"].tolist()
    filters = [{"column": "Task", "values": ["Open"]}, {"column": "location", "values": papers}]
    assert_gibsons_figures(cx.read_naming(answers, lookup=codes, filters=filters).frame, reference)
    everything = cx.read_naming(answers, lookup=codes, filters=[])
    assert "count as one: A3 and B3 (B5)" in " ".join(everything.import_notes)
    chosen = everything[(everything.frame["Task"] == "Open") & everything.frame["location"].isin(papers)]
    assert_gibsons_figures(chosen.frame, reference)
    with pytest.raises(InputError, match=r"not WCS grid codes.*`lookup`"):
        cx.read_naming(answers, columns={"chip": "location", "term": "color"}, filters=filters)


def test_gibsons_files_are_read_as_in_the_paper_unless_filters_are_given(client, source_data, reference):
    answers, codes, pixels = (source_data / "gibson2017" / file.name for file in SOURCES["gibson"].files)
    naming = cx.read_naming(answers, lookup=codes)
    assert_gibsons_figures(naming.frame, reference)
    assert "only the Open task" in naming.import_notes[0]
    files = [("file", (path.name, path.read_bytes())) for path in (pixels, codes, answers)]

    def stored(**data):
        return client.post("/datasets", files=files, data=data).raise_for_status().json()

    usual, everything = stored(kind="naming"), stored(kind="naming", filters="[]")
    assert usual["rows"] == len(naming) < everything["rows"]
    assert (len(usual["settings"]["filters"]), everything["settings"]["filters"]) == (2, [])
    assert f"{pixels.name} was not read" in " ".join(usual["notices"])
    assert stored(kind="prior")["rows"] == 80


def test_gibson_and_heer_as_sources(client, source_data, reference):
    def imported(name):
        files = [("file", (file.name, file.content)) for file in source_files(name, source_data)]
        assert client.post("/sources", files=files).json()["sources"][0]["added"]
        datasets = client.post(f"/sources/{name}/datasets").json()["datasets"]
        exports = (client.get(f"/datasets/{each['id']}", params={"format": "csv"}) for each in datasets)
        return [pd.read_csv(io.BytesIO(export.content)) for export in exports]

    naming, prior = imported("gibson")
    assert_gibsons_figures(naming, reference)
    # No pixel has the color of one of the 80 chips.
    assert len(set(naming["chip"]) & set(prior["chip"][prior["probability"] > 0])) == 79

    (counts,) = imported("heer")
    published = reference["heer2012"]
    expected = pytest.approx((published["complexity"], published["surprisal"]), abs=5e-5)
    assert (complexity_and_surprisal(counts), counts["count"].sum()) == (expected, 2_677_400)
    palette = client.services.library.uploaded_languages()["heer-naming-1"].palette
    written = json.loads(source_files("heer", source_data)[0].content)["color"]
    assert (palette.white, palette.lab.ravel().tolist()) == ("D65", written)
