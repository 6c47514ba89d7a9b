import math

import numpy as np
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from chromalex.papers.jraissati_douven.trend import page_trend
from chromalex.partitions.indices import INDICES, compare, match_categories, shared_chips

label_pairs = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=40)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(label_pairs)
def test_indices_agree_with_scikit_learn(pairs):
    a, b = np.array(pairs).T
    ours = compare(a, b)
    information = metrics.mutual_info_score
    (_, only_b), (only_a, both) = metrics.cluster.pair_confusion_matrix(a, b)
    assert ours["ari"] == pytest.approx(metrics.adjusted_rand_score(a, b), abs=1e-12)
    assert ours["nmi"] == pytest.approx(metrics.normalized_mutual_info_score(a, b), abs=1e-12)
    assert ours["fm"] == pytest.approx(metrics.fowlkes_mallows_score(a, b), abs=1e-12)
    assert ours["vi"] == pytest.approx(
        information(a, a) + information(b, b) - 2 * information(a, b), abs=1e-12
    )
    if both + only_a + only_b:
        assert ours["jaccard"] == pytest.approx(both / (both + only_a + only_b))


def test_a_worked_example():
    # {0 1 2}{3 4 5} against {0 1}{2 3}{4 5}: 6 and 3 pairs, of which 2 are in both.
    indices = compare(np.array([0, 0, 0, 1, 1, 1]), np.array([0, 0, 1, 1, 2, 2]))
    assert indices["sj"] == (6 - 4) + (6 - 5)
    assert indices["jaccard"] == pytest.approx(2 / 7)
    assert indices["fm"] == pytest.approx(2 / math.sqrt(18))
    joint = 2 / 3 * math.log(3) + 1 / 3 * math.log(6)
    assert indices["vi"] == pytest.approx(2 * joint - math.log(2) - math.log(3))


def test_independent_partitions_reach_the_largest_vi():
    rows, columns = np.divmod(np.arange(36), 6)
    indices = compare(rows, columns)
    assert indices["vi"] == pytest.approx(2 * math.log(6))
    assert (indices["nmi"], indices["sj"]) == (pytest.approx(0, abs=1e-12), 60)


def test_many_partial_pairs_at_once_equal_each_on_its_shared_items():
    rng = np.random.default_rng(0)
    many, one = rng.integers(-1, 40, (3, 100, 330)), rng.integers(-1, 30, 330)
    together = compare(many, one)
    for place in [(0, 0), (1, 50), (2, 99)]:
        shared = (many[place] >= 0) & (one >= 0)
        alone = compare(many[place][shared], one[shared])
        assert shared_chips(many, one)[place] == shared.sum()
        assert [together[i][place] for i in INDICES] == pytest.approx([float(alone[i]) for i in INDICES])


def test_under_two_shared_items_every_index_is_undefined():
    assert np.isnan(list(compare(np.array([0, 1, -1]), np.array([-1, 0, 0])).values())).all()


def test_categories_are_paired_for_the_most_agreement_not_greedily():
    a = np.array([0] * 5 + [0] * 4 + [1] * 4)
    b = np.array([0] * 5 + [1] * 4 + [0] * 4)
    assert match_categories(a, b) == [(0, 1, 4), (1, 0, 4)]


@pytest.mark.parametrize("seed", range(4))
def test_pages_l_agrees_with_scipy(seed):
    values = np.random.default_rng(seed).normal(size=(4, 5)) + 0.3 * np.arange(5)
    for table in (values, values.round()):
        expected = scipy.stats.page_trend_test(table, method="asymptotic")
        assert page_trend(table).statistic == expected.statistic
