import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist

from chromalex.color.chips import chips
from chromalex.partitions import finds
from chromalex.partitions.cross_entropy import VARIANCE_FLOOR, cross_entropy
from chromalex.partitions.medoids import pam
from chromalex.partitions.objective import Objective
from chromalex.partitions.rivals import distinct_best, points_apart
from chromalex.partitions.search import best_partition, greedy_restarts, search
from chromalex.partitions.swarm import swarm

seeds = st.integers(0, 2**32 - 1)


def random_objective(rng, count):
    points = rng.normal(0, rng.choice([3, 15, 40]), (count, 3))
    points[-1] = points[0] if rng.random() < 0.2 else points[-1]
    return Objective(points, float(rng.choice([0.0003, 0.001, 0.004])), float(rng.choice([0.5, 1, 1, 4])))


def by_definition(objective, labels):
    """W for each row of labels, pair by pair."""
    similarity = np.exp(-objective.scale * pdist(objective.points, "sqeuclidean"))
    i, j = np.triu_indices(len(objective.points), 1)
    return np.where(labels[..., i] == labels[..., j], objective.s_weight * similarity, 1 - similarity).sum(
        axis=-1
    )


@given(seeds)
def test_w_follows_its_definition_and_leaves_out_unnamed_points(seed):
    rng = np.random.default_rng(seed)
    objective, labels = random_objective(rng, 25), rng.integers(-1, 4, 25)
    score, named = objective.score(labels), labels >= 0
    assert score.w == pytest.approx(by_definition(objective.subset(named), labels[named]), rel=1e-12)
    assert score.w == pytest.approx(objective.s_weight * score.s + score.d)
    same = labels[:, None] == labels
    assert objective.constant + (objective.affinity() * same).sum() / 2 == pytest.approx(
        by_definition(objective, labels)
    )


@pytest.mark.parametrize("seed", range(150))
def test_search_agrees_with_exhaustive_enumeration(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(1, 9))
    k = int(rng.integers(1, min(count, 4) + 1))
    objective = random_objective(rng, count)
    every = np.array([(0, *rest) for rest in itertools.product(range(k), repeat=count - 1)])
    labels = best_partition(objective, k, seed)
    assert labels.max() < k
    assert objective.score(labels).w == pytest.approx(by_definition(objective, every).max(), abs=1e-6)


@pytest.mark.parametrize("method", [search, greedy_restarts])
@given(seed=seeds, k=st.integers(2, 12))
def test_every_descent_ends_at_a_local_optimum_with_its_true_value(method, seed, k):
    rng = np.random.default_rng(seed)
    objective = random_objective(rng, 40)
    found = method(objective, k, rng, 30)
    assert objective.constant + found.within == pytest.approx(
        by_definition(objective, found.labels), abs=2e-3
    )
    for labels in found.labels:
        pull = objective.affinity() @ np.eye(k)[labels]
        assert (pull.max(axis=1) - pull[np.arange(40), labels]).max() < 1e-3


def test_rows_computed_on_demand_give_the_same_search(monkeypatch):
    objective = Objective(chips().lab)
    stored = search(objective, 7, np.random.default_rng(1), 200)
    monkeypatch.setattr(finds, "_MOST_STORED_ROWS", 10)
    assert (search(objective, 7, np.random.default_rng(1), 200).labels == stored.labels).all()


def test_a_resumed_search_starts_from_the_partition_given():
    objective = Objective(chips().lab)
    best = best_partition(objective, 9)
    assert (search(objective, 9, np.random.default_rng(5), 1, best).labels[0] == best).all()


@pytest.mark.parametrize("seed", range(5))
def test_pam_finds_the_best_medoids_of_a_small_set(seed):
    rng = np.random.default_rng(seed)
    objective = random_objective(rng, 14)
    distances = cdist(objective.points, objective.points)
    least = min(
        distances[list(medoids)].min(axis=0).sum() for medoids in itertools.combinations(range(14), 3)
    )
    assert -pam(objective, 3, rng, 30).merit.max() == pytest.approx(least)


def test_cross_entropy_separates_crossed_shapes_and_reports_its_criterion():
    rng = np.random.default_rng(0)
    points = np.concatenate(
        [rng.normal(0, [30, 1, 1], (100, 3)), rng.normal([0, 0, 15], [1, 30, 1], (100, 3))]
    )
    found = cross_entropy(Objective(points), 2, rng, 20)
    labels = found.labels[found.merit.argmax()]
    assert points_apart(labels, np.repeat([0, 1], 100).astype(np.int16)) == 0
    covariances = [
        np.cov(points[labels == each].T, bias=True) + VARIANCE_FLOOR * np.eye(3) for each in (0, 1)
    ]
    expected = np.log(2) + np.mean(
        [np.linalg.slogdet(2 * np.pi * np.e * each)[1] / 2 for each in covariances]
    )
    assert -found.merit.max() == pytest.approx(expected)


def test_a_swarm_never_ends_below_its_start():
    objective = Objective(chips().lab)
    best = best_partition(objective, 4)
    centers = np.array([objective.points[best == each].mean(axis=0) for each in range(4)])
    found = swarm(objective, 4, np.random.default_rng(0), centers)
    start = objective.score(cdist(objective.points, centers).argmin(axis=1)).w
    assert (np.diff(found.within) >= 0).all()
    assert objective.score(found.labels[0]).w >= start - 1e-3


def test_rivals_skip_relabelings_and_ragged_borders():
    halves = np.repeat([0, 1], 20)
    ragged, stripes = np.r_[1, halves[1:]], np.arange(40) % 2
    labels = np.array([ragged, halves, 1 - halves, stripes], np.int16)
    assert distinct_best(labels, np.array([3.0, 4, 4, 1]), 3).tolist() == [1, 3]
