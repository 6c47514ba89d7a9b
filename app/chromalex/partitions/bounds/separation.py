"""Finds the cuts that a fractional X violates: triangles by enumeration, wider ones by tabu search."""

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.compiled import vector_kernel
from chromalex.partitions.bounds.cuts import Cuts, least_squares

_MIN_VIOLATION = 1e-4
# The sum of the cuts' squared sizes. It keeps a step short, and a certificate within the checker's limit.
_MAX_CUT_PAIRS = 12_000_000
# The next three are per point, per round.
_NEW_TRIANGLES = 30
_NEW_WIDE_CUTS = 7
_WALKS = 10
_MOVES = 15
_TABU_MOVES = 3
# A move's cost and its point share one 32-bit integer, so that finding the cheapest is a vectorized minimum.
_POINT_BITS = 9
_COST_UNITS = 2.0**15
_FORBIDDEN = 50.0
MAX_POINTS = 2**_POINT_BITS


def strengthen(cuts: Cuts, together: Floats, k: int, rng: np.random.Generator) -> Cuts:
    """The cuts that have a multiplier, and the most violated new ones. `together` is X."""
    x = together.astype(np.float32)
    count = len(x)
    cuts = cuts.where(cuts.multipliers > 0)
    wide = _wide_cuts(cuts, x, k, rng)
    cuts = cuts.with_best(*_triangles(x), limit=_NEW_TRIANGLES * count)
    room = max(_MAX_CUT_PAIRS - int(np.square(cuts.sizes, dtype=np.int64).sum()), 0)
    cuts = cuts.with_best(*wide, limit=min(_NEW_WIDE_CUTS * count, room // _max_weight(k) ** 2))
    # The cut on all points is too wide for a walk, and decides problems whose points are all dissimilar.
    if together.sum() < least_squares(np.array(count), k) - _MIN_VIOLATION:
        cuts = cuts.with_best(Cuts.from_rows(np.ones((1, count), int)), np.ones(1), limit=1)
    return cuts


def _triangles(x: Floats) -> tuple[Cuts, Floats]:
    triples, violations = _worst_apexes(x)
    order = triples.argsort(axis=1)
    members = np.take_along_axis(triples, order, axis=1)
    coefficients = np.array([-1, 1, 1])[order]
    return Cuts.new(np.full(len(triples), 3), members.ravel(), coefficients.ravel()), violations


def _max_weight(k: int) -> int:
    """The largest Σ|b| sought."""
    return min(max(30, k + 12), 64)


def _wide_cuts(cuts: Cuts, x: Floats, k: int, rng: np.random.Generator) -> tuple[Cuts, Floats]:
    """Two walks in five start from a wide cut in use, one from any cut, and two from a random point."""
    max_weight = _max_weight(k)
    fifth = _WALKS * len(x) // 5
    usable = cuts.sizes <= max_weight
    origins = np.full(5 * fifth, -1)
    for pool, share in ((usable & (cuts.sizes > 3), slice(2 * fifth)), (usable, slice(4 * fifth, None))):
        if pool.any():
            origins[share] = rng.choice(np.flatnonzero(pool), len(origins[share]))
    # The cuts that enforce k have just over k, 2k or 3k points. No free walk gets there: it must be made to.
    forced_rises = np.resize(np.arange(0, min(4 * k, max_weight), k), len(origins)) * (origins < 0)
    least = least_squares(np.arange(max_weight + _MOVES + 2), k)
    draws = rng.random(len(origins))
    vectors, scores = _walk(
        x, least, max_weight, cuts.starts, cuts.members, cuts.coefficients, origins, forced_rises, draws
    )
    return Cuts.from_rows(vectors[scores > 0]), scores[scores > 0]


@vector_kernel
def _worst_apexes(x: Floats) -> tuple[Ints, Floats]:
    """For each pair (a, b), the apex that most violates X[apex, a] + X[apex, b] - X[a, b] ≤ 1, if any."""
    count = len(x)
    triples = np.empty((count * count // 2, 3), np.int64)
    violations = np.empty(count * count // 2)
    through = np.empty(count, np.float32)
    found = 0
    for a in range(count):
        through[:] = 0
        for apex in range(count):
            near = x[a, apex]
            if near > _MIN_VIOLATION:
                for b in range(count):
                    through[b] = max(through[b], near + x[apex, b])
        for b in range(a + 1, count):
            violation = through[b] - 1 - x[a, b]
            if violation > _MIN_VIOLATION:
                for apex in range(count):
                    if x[a, apex] + x[b, apex] >= through[b]:
                        triples[found, 0], triples[found, 1], triples[found, 2] = apex, a, b
                        violations[found] = violation
                        found += 1
                        break
    return triples[:found], violations[:found]


@vector_kernel
def _cheapest(pull: Floats, b: Ints, barred: Floats, direction: int, growth_cost: float) -> tuple[int, float]:
    """The point at which adding `direction` to b raises bᵀXb least, and half of that rise plus a constant."""
    sign, growth, zero = np.float32(direction), np.float32(growth_cost), np.float32(0)
    lowest = np.int32(2**31 - 1)
    for point in range(len(b)):
        cost = np.float32(8) + sign * pull[point] + barred[point] + (growth if sign * b[point] >= 0 else zero)
        units = np.int32(min(max(cost, zero), np.float32(2 * _FORBIDDEN)) * np.float32(_COST_UNITS))
        lowest = min(lowest, np.int32(units << _POINT_BITS | point))
    return int(lowest) & (MAX_POINTS - 1), (int(lowest) >> _POINT_BITS) / _COST_UNITS


@vector_kernel
def _shift(pull: Floats, row: Floats, amount: int) -> None:
    for point in range(len(pull)):
        pull[point] += np.float32(amount) * row[point]


@vector_kernel
def _walk(
    x: Floats,
    least: Ints,
    max_weight: int,
    starts: Ints,
    members: Ints,
    coefficients: Ints,
    origins: Ints,
    forced_rises: Ints,
    draws: Floats,
) -> tuple[Ints, Floats]:
    """From each origin (a cut, or -1), change one entry of b by one at a time.

    Each walk keeps its best b, by violation over (Σ|b|)², which is about the distance from X to the cut.
    """
    count = len(x)
    vectors, scores = np.zeros((len(origins), count), np.int8), np.zeros(len(origins))
    b, pull = np.zeros(count, np.int8), np.zeros(count, np.float32)  # pull is Xb
    no_rise, no_fall = np.zeros(count, np.float32), np.zeros(count, np.float32)
    moved = np.zeros(max_weight + _MOVES, np.int64)
    for walk, origin in enumerate(origins):
        b[:], pull[:], no_rise[:], no_fall[:] = 0, 0, 0, 0
        total, weight, value = 0, 0, 0.0
        point, direction = int(draws[walk] * count), 1
        if origin >= 0:
            first, end = np.int64(starts[origin]), np.int64(starts[origin + 1])
            for entry in range(first, end):
                member, amount = members[entry], int(coefficients[entry])
                value += amount * (2 * pull[member] + amount)
                b[member], total, weight = amount, total + amount, weight + abs(amount)
                _shift(pull, x[member], amount)
            point = int(members[first + int(draws[walk] * (end - first))])
            direction = -1 if b[point] > 0 else 1
        for move in range(forced_rises[walk] + _MOVES):
            value += 2 * direction * pull[point] + 1
            weight += 1 if direction * b[point] >= 0 else -1
            b[point] += direction
            total += direction
            _shift(pull, x[point], direction)
            violation = (least[abs(total)] - value) / 2
            worthwhile = violation > _MIN_VIOLATION and total > 0 and 3 < weight <= max_weight
            if worthwhile and violation / weight**2 > scores[walk]:
                scores[walk] = violation / weight**2
                for member in range(count):
                    vectors[walk, member] = b[member]

            moved[move] = point
            (no_fall if direction > 0 else no_rise)[point] = _FORBIDDEN
            if move >= _TABU_MOVES:
                no_rise[moved[move - _TABU_MOVES]] = no_fall[moved[move - _TABU_MOVES]] = 0
            growth_cost = _FORBIDDEN if weight >= max_weight else _MIN_VIOLATION
            riser, rise = _cheapest(pull, b, no_rise, 1, growth_cost)
            faller, fall = _cheapest(pull, b, no_fall, -1, growth_cost)
            # A vector that sums to 0 cuts nothing off a semidefinite X, so the walk is steered away.
            fall += 0.25 * (total <= 1)
            if (
                move < forced_rises[walk]
                or 2 * rise - least[abs(total + 1)] <= 2 * fall - least[abs(total - 1)]
            ):
                point, direction = riser, 1
            else:
                point, direction = faller, -1
    return vectors, scores
