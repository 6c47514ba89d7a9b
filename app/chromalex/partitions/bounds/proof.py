"""Branch and cut: a tree of cases whose leaves cover every partition, so that their bounds always bound W."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from chromalex.arrays import Ints
from chromalex.partitions.bounds.branching import Decision
from chromalex.partitions.bounds.node import Incumbent, Node, Outcome, Task, advance
from chromalex.partitions.bounds.relaxation import STEPS_PER_ROUND, Iterate
from chromalex.partitions.bounds.tolerance import is_proved
from chromalex.partitions.bounds.witness import Instance, Witness

Mapper = Callable[[Callable[[Task], Outcome], Iterable[Task]], Iterable[Outcome]]

MAX_LEAVES = 2000
MAX_WITNESS_BYTES = 256 * 2**20
# Cases worked on side by side. It does not follow the number of workers, so that results do not either.
_WIDTH = 8


class Proof:
    """A proof under way. Between any two of `run`'s pauses it can be stopped and written as a certificate.

    `patience` is the number of rounds without real progress after which a case is split.
    """

    def __init__(self, instance: Instance, labels: Ints, seed: int = 0, patience: int = 10) -> None:
        self.instance, self._seed, self._patience = instance, seed, patience
        self.best = Incumbent.of(labels, instance)
        self.steps = 0
        root = Node.new((), Witness.trivial(instance), Iterate.at(labels, instance), instance)
        self._leaves: dict[tuple[Decision, ...], Node] = {(): root}

    @property
    def leaves(self) -> list[Node]:
        return list(self._leaves.values())

    @property
    def open_leaves(self) -> list[Node]:
        return [leaf for leaf in self.leaves if not leaf.is_closed(self.best)]

    @property
    def upper_bound(self) -> float:
        return max(leaf.bound for leaf in self.leaves)

    @property
    def proved(self) -> bool:
        return is_proved(self.best.w, self.upper_bound)

    @property
    def is_full(self) -> bool:
        """Whether the certificate has reached the largest size allowed."""
        size = sum(leaf.witness.nbytes for leaf in self.leaves)
        return len(self._leaves) >= MAX_LEAVES or size >= MAX_WITNESS_BYTES

    def run(self, map_tasks: Mapper = map) -> Iterator[None]:
        """Work until every case is closed or the proof is full, pausing after each chunk."""
        while weakest := sorted(self.open_leaves, key=lambda leaf: -leaf.bound)[:_WIDTH]:
            tasks = [Task(self.instance, leaf, self.best, self._seed, self._patience) for leaf in weakest]
            for leaf, outcome in zip(weakest, map_tasks(advance, tasks), strict=True):
                self._replace(leaf, outcome)
                yield
                if self.is_full:
                    return

    def _replace(self, leaf: Node, outcome: Outcome) -> None:
        self.best = self.best.or_better(outcome.best)
        self.steps += outcome.rounds * STEPS_PER_ROUND
        del self._leaves[leaf.decisions]
        for node in outcome.nodes:
            self._leaves[node.decisions] = replace(node, state=None) if node.is_closed(self.best) else node
