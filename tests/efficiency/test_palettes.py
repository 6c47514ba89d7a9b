"""Efficiency on some of the chips and on other colors, like with like."""

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.errors import InputError
from chromalex.naming.information.cells import gather
from chromalex.naming.information.measures import Meanings
from chromalex.naming.information.tracing import trace_frontier
from chromalex.work import Work
from tests.conftest import in_process_client
from tests.efficiency.public import gibson_open, heer
from tests.efficiency.simulated import EIGHTY, language_of, simulated_language

QUICK = {"steps": 20, "tolerance": 1e-3, "betas": []}
OWN = ["id", "name", "source"]


def upload(client, frame, kind="naming"):
    files = {"file": ("mine.csv", frame.to_csv(index=False))}
    return client.post("/datasets", files=files, data={"kind": kind}).raise_for_status().json()


def answers(language):
    given = language.data.answers
    terms = np.array(language.data.terms)[given.term]
    return pd.DataFrame({"speaker": given.speaker, "chip": given.chip + 1, "term": terms})


@pytest.fixture(scope="module")
def gibson(source_data):
    return gibson_open(source_data)


def test_buglere_less_25_chips_scores_as_buglere_on_them_and_changes_no_one_else(sourced_client, tmp_path):
    sources = sourced_client.services.library.sources
    buglere = sources.parsed("wcs")["wcs-16"]
    given, rng = buglere.answers, np.random.default_rng(0)
    rows = pd.DataFrame({"speaker": given.speaker, "chip": given.chip + 1, "term": given.term})
    # Neither the order of the rows nor what speakers and terms are called may matter.
    rows = rows[~rows["chip"].isin(rng.choice(330, 25, replace=False) + 1)].sample(frac=1, random_state=0)
    rows = rows.assign(speaker=100 - rows["speaker"], term=np.array(buglere.terms)[rows["term"]] + "x")
    with in_process_client(tmp_path) as client:
        client.services.library.sources = sources
        before = client.post("/efficiency", json={}).json()
        (part,) = upload(client, rows)["languages"]
        after = client.post("/efficiency", json={}).json()
        among = client.post("/efficiency", json={"colors": part}).json()
        alone = client.post("/efficiency/system", json={"language": part}).json()
    assert after["languages"] == before["languages"]
    assert [(each["id"], each["colors"]) for each in after["left_out"]] == [(part, 305)]

    scores = {row["id"]: row for row in among["languages"]}
    whole = next(row for row in before["languages"] if row["id"] == "wcs-16")
    mine, theirs = (pd.json_normalize(scores[key]).drop(columns=OWN) for key in (part, "wcs-16"))
    pd.testing.assert_frame_equal(mine, theirs, rtol=1e-10)
    assert len(scores) == 113 and "305 of the 330 chips" in among["notes"][0]
    assert (
        scores[part]["epsilon"] == pytest.approx(whole["epsilon"], abs=0.01) == pytest.approx(0.126, abs=0.01)
    )
    assert abs(scores[part]["rank"] - whole["rank"]) <= 5
    assert alone["score"] == scores[part] | {"rank": None}
    assert {chip for word in alone["language"]["words"] for chip in word["chips"]} == set(rows["chip"])


def test_the_language_with_no_term_for_65_chips_takes_none_from_the_others(sourced_client):
    result = sourced_client.post("/efficiency", json={"languages": ["wcs-31", "wcs-16"]}).json()
    cree = cx.naming.load_language("wcs-31")
    # Nor do they cost it its rank, where they are most of what is scored.
    chips = [*np.flatnonzero(~cree.named)[:15], *np.flatnonzero(cree.named)[:10]]
    request = {"languages": ["wcs-31"], "colors": [int(each) + 1 for each in chips], "prior": "uniform"}
    assert sourced_client.post("/efficiency", json=request).json()["languages"][0]["rank"] == 1
    assert [row["chips"] for row in result["languages"]] == [265, 330]
    assert "65 chips" in result["languages"][0]["remark"]


def test_gibsons_values(gibson, reference):
    result = cx.naming.efficiency(gibson, "uniform")
    table = result.table().set_index("name")
    for measure in ("surprisal", "complexity"):
        assert table[measure].to_dict() == pytest.approx(reference["gibson2017"][measure], abs=5e-4)
    by_color = result.table("surprisal")
    assert by_color.groupby("name")["surprisal"].mean().to_dict() == pytest.approx(
        table["surprisal"].to_dict()
    )
    means = by_color.pivot_table("surprisal", "name", "temperature")
    assert (means["cool"] - means["warm"]).to_dict() == pytest.approx(table["warm_cool"].to_dict(), abs=1e-5)
    assert (table["warm_cool_low"] > 0).all() and (table["epsilon"] > 0).all()


def test_gibsons_pixels_as_the_prior(gibson, source_data):
    folder = source_data / "gibson2017"
    pixels = pd.read_csv(folder / "foreground_background_pixels.csv", index_col="grid_location")["foreground"]
    chart = cx.Palette.wcs().frame
    codes = pd.read_csv(folder / "Munsell_WCS_codes.csv", index_col="Our code")["WCS"]
    result = cx.naming.efficiency(gibson, pixels.rename(codes))
    pixels = pixels.rename(codes).rename(chart["chip"].set_axis(chart["row"] + chart["column"].astype(str)))
    assert result.prior == pytest.approx(list(pixels.sort_index() / pixels.sum()))
    english = result.table("surprisal").query("name == 'English'")
    assert english["surprisal"].isna().sum() == (pixels == 0).sum() == 1
    assert np.nansum(english["surprisal"] * result.prior) == pytest.approx(result.languages[0].surprisal)
    assert english["uniform_surprisal"].mean() == pytest.approx(3.804, abs=5e-4)


@pytest.mark.slow
def test_heer_and_stones_values(source_data, reference):
    result = cx.naming.frontier(heer(source_data), **QUICK | {"steps": 24}, max_iterations=4)
    (row,) = result.languages
    for measure in ("surprisal", "complexity"):
        assert getattr(row, measure) == pytest.approx(reference["heer2012"][measure], abs=5e-5)
    assert row.accuracy == pytest.approx(2.48387, abs=1e-3)  # over all 8,325 colors
    assert row.epsilon > 0 and result.colors.cells == 500 and "coarsened" in result.notes[0]


def test_a_coarsened_frontier_is_of_real_systems_and_near_the_exact_one():
    lab = np.random.default_rng(0).uniform(0, 60, (200, 3)) * [1, 1, 0.1]
    prior = np.random.default_rng(1).dirichlet(np.full(200, 3))
    exact, coarse = (
        trace_frontier(Meanings(lab, prior, cells), Work(), 40) for cells in (None, gather(lab, 60))
    )
    for beta in (1.2, 1.5, 2):
        encoder = coarse.system(beta).encoder
        loss = exact.fit(exact.meanings.complexity(encoder), exact.meanings.accuracy(encoder)).epsilon
        assert encoder.shape[1] == 200 and -0.002 < loss < 0.01


def test_what_a_coarsened_frontier_cannot_resolve_gets_no_loss():
    palette = cx.Palette(np.random.default_rng(0).uniform(0, 30, (510, 3)))
    color, nobody = np.arange(510), np.zeros(510, int)
    languages = [language_of(nobody, color, term, palette) for term in (color, nobody)]
    every, one = cx.naming.frontier(languages, **QUICK).languages
    assert (every.epsilon, every.beta, every.complexity) == (None, None, pytest.approx(np.log2(510)))
    assert 0 <= one.epsilon < 1e-9


def test_the_same_answers_score_the_same_as_chips_and_as_other_colors():
    chips = simulated_language(np.random.default_rng(0), 6)
    given, order = chips.data.answers, np.random.default_rng(1).permutation(EIGHTY)
    # In another order, under another white, and with a color that is no chip.
    lab = cx.Palette.wcs().subset(order).under("D65").lab
    palette, place = cx.Palette([*lab, [50, 1, 1]], white="D65"), np.argsort(order)
    other = language_of(
        given.speaker, place[np.searchsorted(EIGHTY, given.chip)], given.term, palette, "Other"
    )
    result = cx.naming.efficiency([other, chips], "uniform")
    first, second = (row for _, row in result.table().drop(columns=OWN).iterrows())
    pd.testing.assert_series_equal(first, second, check_names=False)
    assert result.colors.numbers == list(EIGHTY + 1) and result.colors.palette is None


def test_a_stored_prior_and_a_later_upload_are_what_is_scored(client):
    rng = np.random.default_rng(0)
    few = EIGHTY[:30] + 1
    weights = pd.DataFrame({"chip": range(1, 331), "probability": rng.random(330)})
    request = {"prior": upload(client, weights, "prior")["id"], "colors": few.tolist()}
    assert client.post("/efficiency", json=request).json()["languages"] == []
    (language,) = upload(client, answers(simulated_language(rng, 4)))["languages"]
    result = client.post("/efficiency", json=request).json()
    expected = weights["probability"][few - 1]
    assert result["prior"] == pytest.approx(list(expected / expected.sum()))
    system = client.post("/efficiency/system", json=request | {"language": language}).json()
    assert [row | {"rank": None} for row in result["languages"]] == [system["score"]]


def test_with_no_full_language_at_hand_the_uploads_are_scored_on_what_they_share(client):
    rows = answers(simulated_language(np.random.default_rng(0), 4)).query("chip < 150")
    both = pd.concat([rows.assign(language="A"), rows.query("chip > 20").assign(language="B")])
    languages = upload(client, both)["languages"]
    result = client.post("/efficiency", json={}).json()
    assert [row["id"] for row in result["languages"]] == result["colors"]["languages"] == languages
    assert result["colors"]["numbers"] == sorted(set(rows.query("chip > 20")["chip"]))


def test_labeled_weights_go_to_their_colors_in_any_order():
    color, palette = np.arange(3), cx.Palette([[50, 20, 0], [70, 0, 20], [30, 0, -20]], white="D65")
    language = language_of(color * 0, color, color, palette)
    by_number = pd.Series([3, 1], [3, 1])
    by_hex = by_number.rename(lambda number: palette.hex[number - 1].upper())
    for prior in (by_number, by_number.rename(str), by_number.to_dict(), by_hex):
        assert cx.naming.frontier(language, prior, **QUICK).prior == [0.25, 0, 0.75]


def test_the_frontier_of_colors_far_apart_starts_at_the_origin():
    first = cx.naming.frontier(palette=cx.Palette(np.eye(3) * 90), **QUICK).frontier[0]
    assert (first.beta, first.complexity, first.accuracy) == pytest.approx((1, 0, 0), abs=1e-9)


def test_an_uploaded_prior_sets_the_colors_and_no_language_counts_twice(client):
    rows = answers(simulated_language(np.random.default_rng(0), 3))
    chips = [int(each) + 1 for each in EIGHTY[:24]]
    wide, narrow, other = (
        upload(client, part)["languages"][0]
        for part in (rows, rows[rows["chip"].isin(chips)], rows[~rows["chip"].isin(chips)])
    )
    prior = upload(client, pd.DataFrame({"chip": chips, "probability": 1}), "prior")["id"]
    result = client.post("/efficiency", json={"prior": prior}).json()
    assert result["colors"]["numbers"] == chips and "the prior covers" in result["notes"][0]
    assert [row["id"] for row in result["languages"]] == [wide, narrow]
    assert [(each["id"], each["prior_applies"]) for each in result["left_out"]] == [(other, False)]
    part = client.post("/efficiency", json={"colors": f"{wide}@{narrow}", "prior": prior}).json()
    assert part["languages"] == result["languages"]
    # Merged spellings get a note, which is no part of a result that leaves their language out.
    upload(client, pd.DataFrame({"hex": ["#f00000", "#f00000", "#00f000"], "term": ["red", "Red", "green"]}))
    assert (
        client.post("/efficiency", json={"prior": prior}).json()["provenance"]["import_notes"]
        == result["provenance"]["import_notes"]
    )


def test_namesakes_get_their_datasets_names_and_other_colors_ask_for_no_source(client):
    rows = pd.DataFrame({"language": "English", "hex": ["#f00000", "#00f000", "#0000f0"]})
    for name, terms in (("first", "aab"), ("second", "abb")):
        files = {"file": (f"{name}.csv", rows.assign(term=list(terms)).to_csv(index=False))}
        client.post("/datasets", files=files, data={"kind": "naming"}).raise_for_status()
    result = client.post("/efficiency", json={}).json()
    assert [row["name"] for row in result["languages"]] == ["English (first)", "English (second)"]
    assert result["missing_sources"] == []
    listed = client.get("/languages", params={"source": "upload"}).json()["languages"]
    assert [row["name"] for row in listed] == ["English (first)", "English (second)"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"prior": "wcs", "languages": "screen"}, "prior: .*for the chips"),
        ({"prior": np.ones(81)}, "330 colors or of the 80"),
        ({"prior": np.isin(np.arange(330), EIGHTY, invert=True)}, "every weight is 0 on the 80"),
        ({"prior": pd.Series(np.ones(80))}, "prior: the label '0'"),
        ({"prior": {"#ff0000": 1}}, "prior: the label '#ff0000'"),
        ({"prior": {1: 1, "1": 2}}, "two weights"),
        ({"prior": "screen"}, "prior: Screen does not name"),
        ({"colors": "screen"}, "too few to compare"),
        ({"colors": [0, 1]}, "colors: .*1 to 330"),
        ({"colors": [1.5, 2]}, "colors: .*1 to 330"),
        ({"colors": cx.Palette([[50, 1, 1]])}, "name none of these"),
        ({"languages": (), "colors": cx.Palette(np.arange(60_003).reshape(-1, 3))}, "up to 20,000"),
        ({"speakers": 2}, "speakers:"),
    ],
)
def test_bad_comparisons_name_the_cause(arguments, message):
    color = np.arange(3)
    screen = language_of(color * 0, color, color, cx.Palette(np.eye(3) * 40 + 1), "Screen")
    given = {name: screen if isinstance(v, str) and v == "screen" else v for name, v in arguments.items()}
    with pytest.raises(InputError, match=message):
        cx.naming.efficiency(**{"languages": simulated_language(np.random.default_rng(0), 1)} | given)
