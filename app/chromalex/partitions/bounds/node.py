"""One case of a proof, and the chunk of work that tightens its bound."""

from dataclasses import dataclass, replace

import numpy as np

from chromalex.arrays import Ints
from chromalex.partitions.bounds.branching import (
    Decision,
    fixed_pairs,
    nearest_partition,
    pair_to_decide,
    undecided,
)
from chromalex.partitions.bounds.relaxation import Iterate, iterate
from chromalex.partitions.bounds.tolerance import TOLERANCE
from chromalex.partitions.bounds.witness import Instance, Witness
from chromalex.partitions.search import search

# A case is closed a little inside the tolerance, which leaves room for the rounding of W itself.
CLOSING_GAP = 0.9 * TOLERANCE
# Single-precision eigenvectors leave about 0.001 in the bound on the chips.
_PRECISE_BELOW_GAP = 0.02
# A case has stalled when `patience` rounds leave more than this share of its gap.
_STALLED_SHARE = 0.75
_FRACTIONAL = 0.03


@dataclass(frozen=True)
class Incumbent:
    labels: Ints
    w: float

    @classmethod
    def of(cls, labels: Ints, instance: Instance) -> "Incumbent":
        return cls(labels, instance.objective.score(labels).w)

    def or_better(self, other: "Incumbent") -> "Incumbent":
        """A tie, up to rounding, keeps this one."""
        return other if other.w > self.w + 1e-12 * abs(self.w) else self


@dataclass(frozen=True)
class Node:
    """The partitions that agree with some decisions. None of them has W above `bound`, as `witness` shows."""

    decisions: tuple[Decision, ...]
    witness: Witness
    bound: float
    state: Iterate | None
    """Where the solver has got to. A closed case needs it no longer."""
    history: tuple[float, ...] = ()
    """The bound that each round spent on this case gave."""

    @classmethod
    def new(
        cls, decisions: tuple[Decision, ...], witness: Witness, state: Iterate, instance: Instance
    ) -> "Node":
        return cls(decisions, witness, witness.bound(instance, fixed_pairs(decisions, instance.count)), state)

    def is_closed(self, best: Incumbent) -> bool:
        return self.bound <= best.w + CLOSING_GAP


@dataclass(frozen=True)
class Task:
    instance: Instance
    node: Node
    best: Incumbent
    seed: int
    patience: int


@dataclass(frozen=True)
class Outcome:
    nodes: tuple[Node, ...]
    """The case, or the two that it was split into."""
    best: Incumbent
    rounds: int


def advance(task: Task) -> Outcome:
    """Work on a case until it closes, it stalls and is split, or the chunk's rounds are spent."""
    instance, node, best = task.instance, task.node, task.best
    fixed = fixed_pairs(node.decisions, instance.count)
    path = [decision.together for decision in node.decisions]
    rng = np.random.default_rng([task.seed, len(node.history), len(path), *path])
    state, rounds = node.state, 0
    assert state is not None
    while rounds < _rounds_per_chunk(instance.count) and not node.is_closed(best):
        rounds += 1
        precise = node.bound - best.w < _PRECISE_BELOW_GAP * instance.unit
        state = iterate(state, instance, fixed, rng, precise=precise)
        bound = state.witness.bound(instance, fixed)
        node = replace(node, state=state, history=(*node.history, bound))
        if bound < node.bound:
            node = replace(node, witness=state.witness, bound=bound)
        best = best.or_better(_rounded(state, instance, rng))
        if node.is_closed(best) or not _should_split(node, state, best, task.patience):
            continue
        if pair := pair_to_decide(state.together, fixed):
            cases = [(*node.decisions, Decision(*pair, together)) for together in (True, False)]
            return Outcome(
                tuple(Node.new(case, node.witness, state, instance) for case in cases), best, rounds
            )
    return Outcome((node,), best, rounds)


def _rounds_per_chunk(count: int) -> int:
    """Under a second's work."""
    return min(max(round(5 * (330 / count) ** 2), 2), 20)


def _rounded(state: Iterate, instance: Instance, rng: np.random.Generator) -> Incumbent:
    labels = nearest_partition(state.together, instance.k)
    climbed = search(instance.objective, instance.k, rng, 1, labels).labels[0]
    return Incumbent.of(labels, instance).or_better(Incumbent.of(climbed, instance))


def _should_split(node: Node, state: Iterate, best: Incumbent, patience: int) -> bool:
    """A stalled case is split if X is fractional. An integral X is still converging, so it gets longer."""
    if len(node.history) <= 1.4 * patience:
        return False
    earlier = min(node.history[: len(node.history) - patience])
    stalled = min(node.history) - best.w > _STALLED_SHARE * (earlier - best.w)
    return stalled and (undecided(state.together).max() > _FRACTIONAL or len(node.history) > 10 * patience)
