import io

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.errors import InputError, MissingSourceError, NotFoundError
from chromalex.naming import MapSettings, Variant, load_language, partition_language
from chromalex.papers.jraissati_douven import study

STRICT = {"min_chips": 40, "ties": "alphabetical"}


@pytest.fixture
def example(client):
    """The same answers as a data frame, and as an upload's id."""
    content = client.get("/examples/naming").content
    upload = client.post("/datasets", files={"file": ("a.csv", content)}, data={"kind": "naming"}).json()
    return pd.read_csv(io.BytesIO(content), keep_default_na=False), upload["languages"][0]


def numbers(result):
    """A result's JSON, less the ids and names, which differ between an upload and a frame."""
    if isinstance(result, cx.Result):
        return numbers(result.model_dump(mode="json"))
    if isinstance(result, dict):
        return {
            key: numbers(value) for key, value in result.items() if key not in ("id", "name", "provenance")
        }
    return [numbers(each) for each in result] if isinstance(result, list) else result


def assert_same_and_brief(result, served):
    assert numbers(result) == numbers(served)
    assert len(repr(result).splitlines()) <= 12
    assert all(isinstance(table, pd.DataFrame) for table in result.tables().values())


def test_a_frame_gives_the_services_numbers(client, run_job, example):
    frame, language = example
    naming, buglere = cx.Naming(frame), load_language("Buglere")
    for result, path, body in [
        (cx.naming.assess(naming), "/assess", {"language": language}),
        (
            cx.naming.assess(
                naming, buglere, seed=3, settings=MapSettings(**STRICT), variant=Variant(s_weight=2)
            ),
            "/assess",
            {"language": language, "against": "wcs-16", "seed": 3, "s_weight": 2, **STRICT},
        ),
        (cx.naming.compare(naming, buglere), "/compare", {"a": language, "b": "wcs-16"}),
        (cx.naming.efficiency(naming), "/efficiency", {"languages": [language]}),
        (cx.naming.optimal_system(naming), "/efficiency/system", {"language": language}),
    ]:
        assert_same_and_brief(result, client.post(path, json=body).json())
    for kind, function in [
        ("resample", cx.naming.resample),
        ("language-optimum", cx.naming.language_optimum),
    ]:
        served = run_job(client, kind=kind, language=language, samples=60)
        assert_same_and_brief(function(naming, samples=60), served)
    assert_same_and_brief(study(), client.get("/studies/jraissati-douven").json())


def test_a_frontier_under_the_prior_of_ones_own_naming(client, run_job, example):
    frame, language = example
    naming, quick = cx.Naming(frame), {"steps": 20, "tolerance": 1e-3}
    request = {"languages": [language], "prior": "inferred", "prior_languages": [language], "betas": [1.05]}
    result = cx.naming.frontier(naming, naming, betas=np.array([1.05]), **quick)
    assert_same_and_brief(result, run_job(client, kind="frontier", **request, **quick))


def test_a_frontier_of_four_distinct_colors_ends_at_two_bits():
    palette = cx.Palette([[0, 0, 0], [100, 0, 0], [50, 80, 0], [50, -80, 0]])
    result = cx.naming.frontier(prior=(1, 1, 1, 1), palette=palette, steps=20, betas=[4])
    assert (result.max_complexity, result.frontier[-1].accuracy) == pytest.approx((2, 2))
    assert result.table("systems")["word"].nunique() == 4


def test_several_languages_are_split_and_scored_together(example):
    frame = example[0]
    first = frame["speaker"].isin(frame["speaker"].unique()[:4])
    naming = cx.Naming(frame.assign(language=np.where(first, "A", "B")))
    a, b = naming.languages().values()
    assert repr(a) == f"Language A: {a.k} terms on 330 chips"
    assert list(a.labels) == cx.naming.mode_map(cx.Naming(frame[first])).labels
    assert list(cx.naming.list_languages(naming).table()["w"]) == pytest.approx(
        [cx.naming.mode_map(each).w for each in (a, b)]
    )
    assert list(cx.naming.efficiency(naming).table()["name"]) == ["A", "B"]
    assert [row.name for row in cx.naming.nearest(a, naming).languages] == ["B"]
    assert cx.naming.rank(a, naming, settings=MapSettings(**STRICT)).same_rules
    assert not cx.naming.rank(a, settings=MapSettings(**STRICT)).same_rules
    with pytest.raises(InputError, match=r"2 languages.*\.languages\(\)\['A'\]"):
        cx.naming.rank(naming)


def test_a_language_keeps_the_settings_that_were_applied_to_it(example):
    naming, settings = cx.Naming(example[0]), MapSettings(**STRICT)
    strict = cx.naming.apply_settings(naming, settings)
    assert cx.naming.mode_map(strict).k < cx.naming.mode_map(naming).k
    assert numbers(cx.naming.resample(strict, samples=20)) == numbers(
        cx.naming.resample(naming, samples=20, settings=settings)
    )


def test_the_wcs_archive_keeps_its_words_and_foci(source_data, sourced_client):
    wcs = cx.read_naming(next(source_data.rglob("WCS-Data-*.zip")))
    buglere = wcs[wcs.frame["language"] == "Buglere"]
    described = cx.naming.mode_map(buglere)
    served = sourced_client.get("/languages/wcs-16").json()
    for field in ("words", "categories", "answers"):
        assert numbers(described)[field] == served[field]
    speaker = described.answers.speakers[11]
    alone = cx.naming.mode_map(buglere[buglere.frame["speaker"] == speaker])
    by_setting = cx.naming.mode_map(buglere, settings=MapSettings(speaker=speaker))
    assert len(alone.table("foci")) > 0
    pd.testing.assert_frame_equal(alone.table("foci"), by_setting.table("foci"))
    served = sourced_client.get("/studies/jraissati-douven", params={"wcs_min_chips": 5}).json()
    assert numbers(study(wcs=wcs, wcs_min_chips=5))["rows"] == served["rows"]


def test_languages_by_name_and_from_labels():
    assert [load_language(name).id for name in ("BETE", "Chavacano", "English")] == [
        "wcs-14",
        "wcs-24",
        "marjieh-english",
    ]
    assert cx.naming.baseline(load_language("optimum-6")).share == pytest.approx(1)
    for labels in ([7, None, 3], np.array([7, -1, 3]), pd.Series([7, np.nan, 3])):
        assert list(partition_language(labels).labels) == [1, -1, 0]


BUGLERE = load_language("wcs-16")


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (
            lambda: cx.naming.rank(pd.DataFrame()),
            InputError,
            "takes Naming or Language, and was given DataFrame",
        ),
        (lambda: cx.naming.rank(BUGLERE, ["wcs-1"]), InputError, "peers: .* given str"),
        (lambda: cx.naming.rank(BUGLERE, samples=1), InputError, "samples"),
        (lambda: cx.naming.rank(partition_language([0, 1])), InputError, "each of the 330 chips"),
        (lambda: cx.naming.mode_map(BUGLERE, cx.Palette([[50, 0, 0]])), InputError, "palette: it has 1"),
        (lambda: cx.naming.frontier(prior="flat"), InputError, "prior: .*'uniform'"),
        (lambda: cx.naming.frontier(prior=-np.ones(330)), InputError, "prior: .*0 or more"),
        (lambda: cx.naming.efficiency(BUGLERE), MissingSourceError, "read_naming"),
        (lambda: partition_language(["red", "blue"]), InputError, "whole number"),
        (lambda: partition_language([0.5, np.inf]), InputError, "whole number"),
        (lambda: load_language("Klingon"), NotFoundError, "list_languages"),
        (lambda: load_language("Tarahumara"), InputError, "Central.* or .*Western"),
        (lambda: study(wcs=[BUGLERE]), InputError, "whole survey"),
    ],
)
def test_bad_input_is_refused_clearly(call, error, words):
    with pytest.raises(error, match=words):
        call()
