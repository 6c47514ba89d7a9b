"""Bundles of the library's own functions, which have no home."""

import pickle

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.errors import ConflictError, InputError, MissingSourceError
from chromalex.memory.models import MODELS
from chromalex.memory.models.null import Null
from chromalex.service.bundles.frames import load_frame, save_frame
from chromalex.service.bundles.originals import Packing
from tests.bundles.cases import POINTS, edited, example, members_of


@pytest.fixture
def saved(tmp_path):
    return lambda result: cx.save_bundle(result, tmp_path / "result.zip")


@pytest.fixture(scope="module")
def naming():
    return cx.Naming(example("naming-two-languages").query("speaker < 'sim4'"))


def test_a_fit_of_a_selected_and_extended_frame_repeats_with_no_home(saved, tmp_path):
    frame = example("wheel-trials", 7).set_axis(range(1000, 1412))
    frame["condition"] = pd.Categorical(frame["condition"], ["undelayed", "delayed"], ordered=True)
    trials = cx.Trials(frame, cx.Circle(360))
    trials = trials[trials.frame["subject"] != "sim8"]
    trials.frame["half"] = np.arange(len(trials)) % 2
    fit = cx.memory.fit(
        trials, models="null", factors=["half"], by_subject=False, lapse=False, confidence=0.9
    )
    trials.frame["half"] = 0

    bundle = saved(fit)
    repetition = cx.open_bundle(tmp_path / "result.zip").repeat()
    assert repetition.agrees and repetition.numbers > 100 and repetition.repeated.fits == fit.fits
    assert bundle.result == fit
    assert not (tmp_path / "first").exists()
    for said in (f"{len(trials)} were selected", "after its import: half.", "7 subjects", "90% intervals"):
        assert said in bundle.methods
    assert "Zhang" not in bundle.methods  # no guesses were fitted
    assert f"We analyzed {len(trials):,} reconstruction trials" in bundle.methods
    assert "from 7 subjects" in bundle.methods


def test_the_methods_define_the_models_that_have_no_paper(saved):
    assert {name for name, model in MODELS.items() if not model.citation} == {"drift", "smooth"}
    rows = example("wheel-trials", 14).assign(
        subject="s1", block=lambda own: np.where(own.index < 5, "practice", "main")
    )
    methods = saved(cx.memory.fit(cx.Trials(rows, cx.Circle(360)), by_subject=False)).methods
    for said in ("“Drift” added a bias", "“Smooth curve” described", "from 1 subject.", "as 'block' says)"):
        assert said in methods


def test_a_model_of_ones_own_is_named_and_asked_for(saved):
    class Mine(Null):
        name, title, citation = "mine", "Mine", ""

    trials = cx.Trials(example("wheel-trials", 14), cx.Circle(360))
    bundle = saved(cx.memory.fit(trials, models=[Mine()], factors=[], by_subject=False))
    assert "(Zhang & Luck, 2008)" in bundle.methods and "Nature, 453" in bundle.methods
    assert "from 8 subjects." in bundle.methods
    with pytest.raises(ConflictError, match=r"own models \(mine\)"):
        bundle.repeat()
    assert bundle.repeat(models=[Mine()]).agrees


def test_languages_repeat_however_they_were_derived(saved, naming):
    seven, six = naming.languages().values()
    one = cx.naming.apply_settings(seven, cx.naming.MapSettings(speaker="sim2", min_chips=4))
    part = cx.naming.restrict(one, range(1, 150))
    bundle = saved(cx.naming.compare(part, cx.naming.restrict(six, range(20, 200))))
    assert bundle.repeat().agrees and len(bundle.manifest.imports) == 1
    assert "modal on fewer than 4 colors" in bundle.methods

    short = [cx.naming.partition_language(labels * 6) for labels in ([0, 0, 1, 1], [0, 1, None, 1])]
    assert saved(cx.naming.compare(*short)).repeat().agrees

    shipped = saved(cx.naming.rotations(cx.naming.load_language("Buglere"), step=5))
    assert shipped.repeat().agrees and "Kay, P., Berlin" in shipped.methods and "5 columns" in shipped.methods


def test_palettes_and_categories_repeat(saved):
    palette = cx.Palette(POINTS, white="D65", weights=[1, 2, 3, 1, 1, 1])
    bundle = saved(cx.partitions.optimize(palette, k=2, starts=4, variant=cx.partitions.Variant(s_weight=2)))
    assert bundle.repeat().agrees and "W = 2·S + D" in bundle.methods and "D65, weighted" in bundle.methods

    choices = cx.Choices(example("choices", 5), cx.Spectrum(5, 8))
    own = {"berinmo": cx.memory.Categories("berinmo", applicability="density")}
    fit = saved(cx.memory.fit_choices(choices, "english", own, method="range-matched"))
    assert fit.repeat().agrees and "to its density." in fit.methods and "a height of 1." in fit.methods
    assert "adapted from Regier et al., 2007" in bundle.methods and "Regier, T., Kay" in bundle.methods


def test_a_setting_that_a_repeat_would_pass_over_is_refused(saved, tmp_path):
    saved(cx.naming.mode_map(cx.naming.load_language("Buglere")))
    content = edited((tmp_path / "result.zip").read_bytes(), {"request.json": {"smoothing": 3}})
    with pytest.raises(InputError, match="no setting smoothing"):
        cx.Bundle(content).repeat()


def test_efficiency_states_the_prior_that_was_used_and_any_extrapolation(saved, naming):
    few = cx.naming.restrict(naming.languages()["Six terms"], range(1, 216, 20))
    methods = saved(cx.naming.frontier(few, steps=20)).methods
    assert "The prior was uniform." in methods and "had fewer speakers" in methods
    methods = saved(cx.naming.frontier(few, np.arange(1, 12), steps=20, speakers=3)).methods
    assert "The prior was given as weights." in methods and "extrapolated" not in methods
    assert "prior of 95 World" in saved(cx.naming.efficiency()).methods


def test_rows_that_were_only_selected_or_sorted_are_not_said_to_be_edited(saved, naming):
    def methods(frame):
        changed = naming.snapshot()
        changed.frame = frame
        return saved(cx.naming.mode_map(changed.languages()["Six terms"])).methods

    selected = methods(naming.frame.query("speaker != 'sim1'").reset_index(drop=True))
    assert "Of the 1,296 rows kept, 864 were selected." in selected and "Columns" not in selected
    assert "selected" not in methods(naming.frame[::-1])
    assert "after its import: term." in methods(naming.frame.replace({"term": {"red": "grue"}}))


def test_a_published_file_is_named_and_not_copied(saved, source_data, tmp_path):
    (path,) = source_data.rglob("export_ru_color.csv")
    bundle = saved(cx.naming.mode_map(cx.read_naming(path).languages().popitem()[1]))
    members = members_of((tmp_path / "result.zip").read_bytes())
    assert [name for name in members if name.startswith("data/")] == ["data/arguments.json"]
    assert len(members["data/arguments.json"]) < 6000
    assert b"chromalex data fetch marjieh" in members["README.txt"] and "Marjieh, R." in bundle.methods
    with pytest.raises(MissingSourceError):
        bundle.repeat()
    cx.add_source(path.parent)
    assert bundle.repeat().agrees


def test_what_cannot_be_bundled_says_why(saved, naming):
    language = naming.languages()["Six terms"]
    result = cx.naming.mode_map(language)
    with pytest.raises(InputError, match="no longer has its data"):
        saved(pickle.loads(pickle.dumps(result)))
    with pytest.raises(InputError, match="not DataFrame"):
        saved(result.table())
    language.labels[:2] = (language.labels[0] + 1) % language.k
    with pytest.raises(ConflictError, match="changed since"):
        saved(result)


@pytest.mark.parametrize("seed", range(3))
def test_a_frame_comes_back_exactly(seed):
    rng = np.random.default_rng(seed)
    texts = ["", "NA", "null", " a", "1", "01", 'q"', "a,b", "a\nb", "a\rb", "=1", "синий", None]
    columns = {
        "text": pd.Series(rng.choice(np.array(texts), 60), dtype="str"),
        "double": np.where(
            rng.random(60) < 0.1, np.nan, rng.normal(size=60) * 10.0 ** rng.integers(-30, 30, 60)
        ),
        "single": rng.random(60, np.float32),
        "whole": pd.array([None, *rng.integers(-(2**62), 2**62, 59)], "Int64"),
        "truth": rng.random(60) < 0.5,
        "level": pd.Categorical(rng.choice([4, 1, 16], 60), [16, 4, 1], ordered=True),
    }
    for names in (list(columns), ["text"]):
        frame, packing = pd.DataFrame(columns)[names], Packing()
        loaded = load_frame(save_frame(frame, packing, "frame.csv"), packing.members)
        pd.testing.assert_frame_equal(loaded, frame, check_exact=True)
