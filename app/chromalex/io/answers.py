"""One language's naming of the chips, answer by answer."""

from dataclasses import dataclass

from chromalex.arrays import Floats, Ints


@dataclass(frozen=True)
class Answers:
    """Parallel indices: `speaker` gave `term` to `chip` (its WCS number less one), `count` times."""

    speaker: Ints
    chip: Ints
    term: Ints
    count: Floats


@dataclass(frozen=True)
class NamingData:
    """`speakers` is empty, and every speaker index 0, where the source does not tell speakers apart."""

    name: str
    terms: tuple[str, ...]
    speakers: tuple[str, ...]
    answers: Answers
    # Where `terms` are abbreviations, the words they stand for, in the same order.
    words: tuple[str, ...] | None = None
    # The chips picked as each term's best examples.
    foci: Answers | None = None
