"""The partitions' functions, called with no home, id or server."""

import sys
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import chromalex as cx
from chromalex import checker
from chromalex.errors import InputError
from chromalex.partitions import (
    Variant,
    certify,
    compare_labels,
    optima,
    optimization,
    optimize,
    score,
    verify,
)
from chromalex.running import using
from chromalex.work import Work

FRAME = cx.Palette.wcs().frame[::11]
PAINTS = cx.Palette(FRAME)


@pytest.mark.parametrize("function", [optimize, certify])
def test_a_frame_gives_the_services_numbers_and_prints_briefly(function, client, run_job):
    result = function(PAINTS, k=4, variant=Variant(s_weight=2))
    served = run_job(client, kind=function.__name__, k=4, s_weight=2, points=PAINTS.lab.tolist())
    assert result.model_dump(mode="json") | {"provenance": None} == served | {"provenance": None}
    assert list(result.table("labels").columns[:5]) == ["point", "L", "a", "b", "label"]
    assert f"W = {result.w:,.4f}" in repr(result) and len(repr(result)) < 400


def test_the_default_is_the_chips_with_the_searchs_own_budget():
    best, stored = optimize(k=6), optima()
    assert best.table()["label"].tolist() == stored.table("labels")["k6"].tolist()
    assert (best.points, best.trace[-1].work) == (None, 2400)
    assert "19 of 19 proved" in repr(stored)


def test_a_progress_bar_gets_no_live_picture_and_a_watcher_does(monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with mock.patch.object(optimization._BestSoFar, "live") as live, mock.patch("tqdm.tqdm") as bar:
        optimize(k=3)
    assert bar.return_value.__enter__.return_value.update.called and not live.called
    seen = []
    with using(Work(on_progress=lambda _, picture: seen.append(picture), watched=True)):
        best = optimize(k=3)
    assert seen[-1]["labels"] == best.labels


def test_a_certificate_is_saved_and_held_to_its_palette(tmp_path):
    proof = certify(PAINTS, k=3, variant=Variant(color_space="oklab"), start=np.arange(30) % 3)
    assert (proof.verify().proved, proof.verify().checked_spaces) == (True, ("oklab",))
    proof.save_certificate(path := tmp_path / "paints.npz")
    assert verify(path, PAINTS).upper_bound == proof.upper_bound
    assert repr(verify(str(path))).startswith("Valid: optimal")
    with pytest.raises(checker.RejectedError, match="not those of the palette"):
        verify(path, cx.Palette(FRAME[::-1]))


def test_labels_are_scored_as_numbers_or_as_terms():
    best = optimize(PAINTS, k=3)
    terms = pd.Series(best.labels).map(dict(enumerate(["light", "warm", "dark"])))
    assert score(best.labels, PAINTS) == pytest.approx((best.w, best.s, best.d))
    assert score(terms, PAINTS, variant=Variant(s_weight=2)).w == pytest.approx(2 * best.s + best.d)
    rest = score(terms[4:], cx.Palette(FRAME[4:]))
    assert score([None, np.nan, -1, pd.NA, *terms[4:]], PAINTS) == pytest.approx(rest)


def test_labels_are_compared_where_both_name_a_color():
    a, b = np.random.default_rng(0).integers(4, size=(2, 50))
    indices = compare_labels([None, *a], ["x", *map(str, b)])
    assert list(indices) == ["ari", "sj", "nmi", "vi", "jaccard", "fm"]
    assert indices["ari"] == pytest.approx(adjusted_rand_score(a, b))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: optimize(FRAME, k=3), "palette: this takes Palette, and was given DataFrame"),
        (lambda: optimize(PAINTS, k=31), "k: 31 is more than the number of points, 30"),
        (lambda: optimize(cx.Palette(np.zeros((100_001, 3))), k=2), "palette: it has 100,001 points"),
        (lambda: optimize(k=3, s_weight=2), "s_weight: give it as variant=Variant"),
        (lambda: optimize(k=3, method="pam", persist=True), "persist is for the method search"),
        (lambda: certify(cx.Palette.munsell(), k=2), "palette: a proof takes at most 512"),
        (lambda: cx.Palette(FRAME, cx.Palette.wcs().grid), "grid: it is for the 330 chips"),
        (lambda: score([0, 1]), "labels: give one for each of the 330 colors, not 2"),
        (lambda: score(FRAME, PAINTS), "labels: give a list or one column"),
        (lambda: score([0] * 30, FRAME), "palette: this takes Palette"),
        (lambda: compare_labels([0, 1], [0, 1, 1]), "b: it has 3 labels, and a has 2"),
        (lambda: compare_labels([0, None], [0, 1]), "fewer than two colors"),
    ],
)
def test_bad_input_is_refused_clearly(call, message):
    with pytest.raises(InputError, match=message):
        call()
