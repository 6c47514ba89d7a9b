from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chromalex import checker
from chromalex.partitions.bounds import proof as proof_module
from chromalex.partitions.bounds.branching import Decision, fixed_pairs, nearest_partition
from chromalex.partitions.bounds.certificate import certificate_arrays
from chromalex.partitions.bounds.cuts import Cuts, least_squares
from chromalex.partitions.bounds.proof import Proof
from chromalex.partitions.bounds.separation import strengthen
from chromalex.partitions.bounds.witness import Instance, Witness
from chromalex.partitions.objective import Objective
from tests.proofs.instances import all_partitions, every_w, finished_proof, random_instance, wheel


def agreeing(instance, decisions):
    rows = all_partitions(instance.count, instance.k)
    keep = np.ones(len(rows), bool)
    for first, second, together in decisions:
        keep &= (rows[:, first] == rows[:, second]) == together
    return keep


def prove_against_enumeration(instance, **options):
    """Every leaf must bound its own case, and the checker must accept, wherever the proof pauses."""
    values = every_w(instance)
    proof = Proof(instance, np.zeros(instance.count, int), **options)
    assert proof.upper_bound >= values.max()
    seen = set()
    for _ in proof.run():
        assert proof.upper_bound >= values.max()
        for leaf in proof.leaves:
            if (leaf.decisions, leaf.bound) not in seen:
                seen.add((leaf.decisions, leaf.bound))
                assert leaf.bound >= values[agreeing(instance, leaf.decisions)].max(initial=-np.inf)
    verdict = checker.check(certificate_arrays(proof, proof.best.labels))
    assert verdict.proved
    assert proof.proved
    assert proof.best.w == pytest.approx(values.max(), abs=1e-3)
    return proof


def test_the_bound_is_never_below_the_enumerated_optimum():
    proofs = [prove_against_enumeration(random_instance(seed)) for seed in range(300)]
    assert sum(proof.best.labels.any() for proof in proofs) > 150  # most had to leave their start behind


def test_bounds_hold_in_deep_trees():
    """With no patience, a case is split after every round."""
    proofs = [prove_against_enumeration(random_instance(seed), patience=0) for seed in range(300, 450)]
    assert sum(len(proof.leaves) > 1 for proof in proofs) > 40


@pytest.mark.parametrize(
    ("spokes", "radius", "k"), [(5, 20, 3), (5, 23, 6), (7, 23, 4), (7, 30, 6), (9, 20, 3)]
)
def test_branching_settles_what_cuts_cannot(spokes, radius, k):
    assert len(prove_against_enumeration(wheel(spokes, radius, k)).leaves) > 1


@pytest.mark.parametrize("k", [1, 2, 7, 40])
@pytest.mark.parametrize("spacing", [0, 500])
def test_points_that_are_all_alike_or_all_unlike(spacing, k):
    points = np.outer(np.arange(40), [spacing, 0, 0]).astype(float)
    proof = finished_proof(Instance(Objective(points), k))
    sizes = np.bincount(np.arange(40) % k) if spacing else np.array([0])
    assert proof.proved
    assert proof.best.w == pytest.approx(780 - (sizes * (sizes - 1) / 2).sum())


@given(st.integers(0, 10_000))
def test_any_witness_gives_a_valid_bound(seed):
    instance, rng = random_instance(seed), np.random.default_rng(seed)
    vectors = rng.integers(-2, 3, (6, instance.count))
    cuts = Cuts.from_rows(vectors[vectors.any(axis=1)])
    witness = Witness(rng.normal(0, 0.2, (instance.count, 2)), cuts.weighted(rng.uniform(0, 0.1, len(cuts))))
    decisions = (Decision(0, 1, bool(seed % 2)),)
    best = every_w(instance)[agreeing(instance, decisions)].max(initial=-np.inf)
    assert witness.bound(instance, fixed_pairs(decisions, instance.count)) >= best


@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_least_squares_is_the_least(k):
    choices = np.array(list(product(range(-6, 7), repeat=k)))
    for total in range(-6, 7):
        assert (
            least_squares(np.array(total), k)
            == (choices[choices.sum(axis=1) == total] ** 2).sum(axis=1).min()
        )


def test_separation_finds_a_triangle_and_a_clique():
    chain = np.array([[1, 1, 0], [1, 1, 1], [0, 1, 1.0]])
    cuts = strengthen(Cuts.none(), chain, 3, np.random.default_rng(0))
    assert cuts.coefficients[:3].tolist() == [1, -1, 1]
    twelve_categories = np.kron(np.eye(12), np.ones((3, 3)))
    cuts = strengthen(Cuts.none(), twelve_categories, 11, np.random.default_rng(0))
    assert cuts.sizes[0] == 12
    assert (cuts.members[:12] // 3).tolist() == list(range(12))
    assert cuts.floors(11)[0] == 1  # of these twelve points, some pair must share a category


def test_decisions_spread_through_groups():
    fixed = fixed_pairs((Decision(1, 2, False), Decision(0, 1, True), Decision(2, 3, True)), 5)
    assert fixed[0].tolist() == [1, 1, -1, -1, 0]


def test_an_integral_x_rounds_to_its_own_partition():
    labels = np.random.default_rng(0).integers(0, 5, 30)
    x = labels[:, None] == labels
    rounded = nearest_partition(x.astype(float), 7)
    assert ((rounded[:, None] == rounded) == x).all()


def test_the_proof_does_not_depend_on_the_workers():
    alone = finished_proof(wheel(9, 20, 4))
    shared = Proof(wheel(9, 20, 4), np.zeros(10, int))
    with ThreadPoolExecutor(3) as pool:
        list(shared.run(pool.map))
    assert [(leaf.decisions, leaf.bound) for leaf in shared.leaves] == [
        (leaf.decisions, leaf.bound) for leaf in alone.leaves
    ]


def test_a_full_proof_stops_with_a_certificate_that_holds(monkeypatch):
    monkeypatch.setattr(proof_module, "MAX_LEAVES", 2)
    proof = finished_proof(wheel(9, 20, 4))
    verdict = checker.check(certificate_arrays(proof, proof.best.labels))
    assert (proof.is_full, verdict.proved, verdict.leaves) == (True, False, 2)
    assert verdict.upper_bound >= every_w(proof.instance).max()
