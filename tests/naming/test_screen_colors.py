"""Naming of colors that are not the chips."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import chromalex as cx
from chromalex.color.chips import chips
from chromalex.errors import InputError
from chromalex.naming import Variant, load_language, partition_language, restrict
from chromalex.naming.maps import affordable_samples
from tests.naming.screen import WEB, simulate, upload, web_naming
from tests.naming.test_python import numbers


@pytest.fixture(scope="module")
def naming():
    return cx.Naming(web_naming())


@pytest.fixture(scope="module")
def languages(naming):
    return list(naming.languages().values())


def w_by_definition(lab, labels, weights=None):
    similarity = np.exp(-0.001 * np.square(lab[:, None] - lab).sum(axis=2))
    terms = np.where(labels[:, None] == labels, similarity, 1 - similarity)
    return np.triu(terms * (1 if weights is None else np.outer(weights, weights)), 1).sum()


def test_a_mode_map_is_of_the_colors_that_were_shown(languages):
    one = languages[0]
    result = cx.naming.mode_map(one)
    votes = web_naming().query("language == 'One blue'").groupby(["hex", "term"]).size()
    table = result.table("chips").set_index("hex")
    assert len(table) == 216
    assert all(votes[color, term] == votes[color].max() for color, term in table["term"].items())
    assert result.w == pytest.approx(w_by_definition(table[list("Lab")].to_numpy(), one.labels))
    assert {each.hex for each in result.categories} | {each.focus_hex for each in result.categories} <= set(
        table.index
    )


def test_w_follows_the_palettes_white_point(languages):
    one, variant = languages[0], Variant(color_space="oklab")
    adapted = cx.naming.mode_map(one, one.palette.under("A"), variant=variant)
    assert adapted.w == pytest.approx(cx.naming.mode_map(one, variant=variant).w)


def test_weights_reach_every_score_and_rule_out_the_stored_optimum():
    buglere, weights = load_language("Buglere"), np.random.default_rng(0).random(330)
    weighted = cx.Palette(chips().lab, weights=weights)
    result = cx.naming.assess(buglere, palette=weighted, samples=10, step=20)
    own = next(row for row in result.rank.languages if row.subject)
    assert [result.baseline.w.value, result.rotations.w[0], own.w] == pytest.approx([result.language.w] * 3)
    assert result.language.w == pytest.approx(cx.partitions.score(buglere.labels, weighted).w)
    assert result.baseline.optimum_w is None


def test_two_languages_compare_and_rank_among_each_other(naming, languages):
    one, two = languages
    compared = cx.naming.compare(one, two)
    assert compared.ari == pytest.approx(adjusted_rand_score(one.labels, two.labels))
    colors = compared.table("chips")
    assert colors[["color_L", "color_a", "color_b"]].to_numpy() == pytest.approx(one.palette.lab)
    assert set(colors["b"]) == set(two.terms)
    result = cx.naming.assess(one, peers=naming, samples=100)
    assert (result.rotations, result.baseline.against, result.rank.of) == (None, None, 2)
    assert [(row.name, row.shared_chips) for row in result.nearest.languages] == [("Two blues", 216)]
    z = {row.name: row.z for row in result.rank.languages}
    assert z == pytest.approx({each.name: cx.naming.baseline(each, samples=100).z for each in languages})
    assert cx.naming.rank(one, naming, terms="same", samples=10).of == 1


def test_files_with_other_colors_and_white_points_are_compared_on_those_in_common(languages):
    one, two = languages
    order = np.random.default_rng(0).permutation(216)[:90]
    lab = np.vstack([two.palette.under("D50").lab[order], [[50, 3, 3], [60, 5, 5]]])
    other = partition_language([*two.labels[order], 0, 1], "Other", cx.Palette(lab, white="D50"))
    result, restricted = cx.naming.compare(one, other), restrict(one, other)
    assert result.shared_chips == result.a.palette.size == restricted.named.sum() == 90
    assert result.ari == pytest.approx(adjusted_rand_score(one.labels[order], two.labels[order]))
    assert result.a.w == pytest.approx(w_by_definition(one.palette.lab[order], one.labels[order]))
    assert result.ari == pytest.approx(cx.naming.compare(other, one).ari)
    assert cx.naming.baseline(one, other, samples=10).indices[0].value == pytest.approx(result.ari)


def test_chips_shown_on_a_screen_meet_the_chips():
    buglere, shown = load_language("Buglere"), chips().in_gamut
    on_screen = cx.Palette.wcs().subset(shown).under("D65")
    result = cx.naming.compare(partition_language(buglere.labels[shown], palette=on_screen), buglere)
    assert (result.shared_chips, result.ari, result.a.palette) == (shown.sum(), 1, None)


def test_what_needs_the_chips_refuses_other_colors_or_gives_no_number(languages):
    one, buglere = languages[0], load_language("Buglere")
    for refused, words in [
        (lambda: cx.naming.rotations(one), "grid of WCS chips"),
        (lambda: cx.naming.compare(one, buglere), "too few to compare"),
        (lambda: cx.experiments.design(one, buglere), "too few to compare"),
        (lambda: cx.naming.mode_map(one, cx.Palette.wcs()), "it is for the chips"),
    ]:
        with pytest.raises(InputError, match=words):
            refused()
    assert cx.naming.nearest(one).languages == []
    assert "has no rank" in repr(cx.naming.rank(one, samples=10))


def test_the_optimum_is_that_of_the_languages_own_colors(languages):
    one = languages[0]
    result = cx.naming.language_optimum(one, samples=20)
    assert result.optimum_w == pytest.approx(cx.partitions.optimize(one.palette, k=one.k).w)
    assert (result.shared_chips, len(result.indices), result.optimum_proved) == (216, 6, False)


def test_predictions_do_not_depend_on_the_white_point_that_colors_were_given_under(languages):
    one = languages[0]
    under_a = one.palette.under("A")
    given_under_a = replace(one, palette=under_a, data=replace(one.data, palette=under_a))
    first, second = (cx.experiments.predict(each).table() for each in (one, given_under_a))
    pd.testing.assert_frame_equal(first, second, atol=1e-6)
    assert first[["color_L", "color_a", "color_b"]].to_numpy() == pytest.approx(one.palette.under("C").lab)


def test_the_chips_without_their_grid_give_the_chips_predictions():
    buglere = load_language("Buglere")
    loose = partition_language(buglere.labels, palette=cx.Palette(chips().lab).under("D65"))
    biases = [cx.experiments.predict(each).table()["bias"].to_numpy() for each in (buglere, loose)]
    assert biases[0] == pytest.approx(biases[1])


def test_a_design_finds_the_blues(languages):
    result = cx.experiments.design(
        *languages, options=cx.experiments.StudyOptions(hues=["5BG", "5P"], pairs=4)
    )
    table = result.table("pairs")
    assert set(table["first"]) | set(table["second"]) <= set(web_naming()["hex"])
    assert (table[["first_b", "second_b"]] < 0).all(axis=None)
    assert result.effect > 0


def test_the_service_gives_the_librarys_numbers(client, run_job, naming, languages):
    first, second = upload(client, web_naming())
    for result, served in [
        (
            cx.naming.assess(languages[0], peers=naming, samples=50),
            client.post("/assess", json={"language": first, "samples": 50}).json(),
        ),
        (cx.naming.compare(*languages), client.post("/compare", json={"a": first, "b": second}).json()),
        (
            cx.naming.resample(languages[0], samples=20),
            run_job(client, kind="resample", language=first, samples=20),
        ),
        (cx.experiments.predict(languages[0]), client.post("/predict", json={"language": first}).json()),
        (cx.experiments.design(*languages), client.post("/design", json={"a": first, "b": second}).json()),
    ]:
        assert numbers(result) == numbers(served)
        assert all(result.plot(name).to_json() for name in result.figures())
        assert all(len(table) for name, table in result.tables().items() if name != "foci")
    listed = client.get("/languages", params={"source": "upload"}).json()["languages"]
    assert [row["w"] for row in listed] == pytest.approx([cx.naming.mode_map(each).w for each in languages])
    assert client.get("/languages/wcs-16/nearest", params={"among": "upload"}).json()["compared"] == 0


def test_the_english_of_heer_and_stone(source_data):
    survey = json.loads((source_data / "heer2012" / "c3_data.json").read_text(encoding="utf-8"))
    cells, count = np.reshape(survey["T"], (-1, 2)).T
    counts = np.bincount(cells, count, 8325 * 153).reshape(8325, 153)
    lab = np.reshape(survey["color"], (-1, 3))
    frame = pd.DataFrame(lab[cells // 153], columns=list("Lab")).assign(
        term=np.take(survey["terms"], cells % 153), count=count
    )
    result = cx.naming.mode_map(cx.Naming(frame, white="D65"))
    table = result.table("chips").set_index(list("Lab")).loc[list(map(tuple, lab))]
    modal = [survey["terms"].index(term) for term in table["term"]]
    assert (counts[range(8325), modal] == counts.max(axis=1)).all()
    assert result.answers.count == 2_677_400


@pytest.mark.parametrize(
    "srgb",
    [WEB[[5, 200]], np.linspace([0, 0, 0], [1, 1, 1], 9), np.linspace([0, 0.6, 0.2], [0, 0.4, 1], 12)],
    ids=["two colors", "grays", "green to blue"],
)
def test_a_study_of_a_few_colors_has_every_table_and_figure(srgb):
    naming = cx.Naming(simulate(srgb, speakers=3))
    one, two = naming.languages().values()
    for result in (
        cx.naming.assess(one, two, naming, samples=10),
        cx.naming.compare(one, two),
        cx.naming.resample(one, samples=20),
        cx.experiments.predict(one),
    ):
        assert len(result.table()) > 0
        assert all(json.loads(result.plot(name).to_json())["datasets"] for name in result.figures())


def test_a_huge_palette_gets_fewer_random_clusterings_or_none():
    def language(colors):
        return partition_language(np.zeros(colors), palette=cx.Palette(np.zeros((colors, 3))))

    assert [affordable_samples(language(colors), 1000) for colors in (20_000, 100_000)] == [1000, 40]
    with pytest.raises(InputError, match="at most 200,000"):
        cx.naming.rank(language(200_001))


def test_a_refused_comparison_names_the_white_point_that_would_match(naming):
    language = naming.languages()["One blue"]
    undeclared = pd.DataFrame(language.palette.under("D50").lab, columns=list("Lab")).assign(term="x")
    with pytest.raises(InputError, match=r"would share 216 if the white point of .* were D50 and not D65"):
        cx.naming.compare(language, cx.Naming(undeclared))


def test_only_overlapping_languages_are_listed(client):
    ids = upload(client, web_naming())
    listed = client.get("/languages", params={"overlapping": ids[0], "maps": False}).json()["languages"]
    assert [each["id"] for each in listed] == ids
