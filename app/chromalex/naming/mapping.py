"""The settings that turn answers into a mode map, and bare partitions as languages."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from chromalex.analysis import Options
from chromalex.arrays import Ints
from chromalex.color.chips import CHIP_COUNT
from chromalex.color.palette import Palette
from chromalex.errors import InputError, MissingSourceError
from chromalex.io.answers import NamingData
from chromalex.io.limits import MAX_TERMS
from chromalex.naming.common import enough_in_common, labels_on
from chromalex.naming.data import Languages, Naming, as_language, language_list
from chromalex.naming.language import LABEL_CHARACTERS, Language, consecutive, encode_labels
from chromalex.naming.modemap import MinorRule, Rules, TieRule, one_speaker
from chromalex.partitions.bounds.optima import stored_optima
from chromalex.partitions.indices import shared_chips
from chromalex.partitions.objective import UNNAMED
from chromalex.schema import Name, Seed

# The settings that can leave colors unnamed.
_NARROWING = ("min_agreement", "min_chips", "keep", "ties", "speaker")


class MapSettings(Options):
    """How single answers become a mode map. Any setting but the defaults needs those answers."""

    ties: TieRule = "frequency"
    """A tied chip goes to the term used most in the language, the first by alphabet, one by lot, or none."""
    min_chips: int = Field(default=1, ge=1, le=100_000)
    """A term that is modal on fewer chips than this is minor."""
    minor: MinorRule = "reassign"
    """A minor term's chips go to their next most frequent term, or are left unnamed."""
    min_agreement: float = Field(default=0.0, ge=0, le=1)
    """Leave a chip unnamed if its term has less than this share of its answers."""
    keep: list[Name] = Field(default=[], max_length=MAX_TERMS)
    """Count only these terms (or their words). Empty counts all."""
    speaker: Name | None = None
    """Use only this speaker's answers."""
    seed: Seed = 0

    def shared_rules(self) -> Rules:
        """The settings that apply to any language, unlike the terms to keep and the speaker."""
        seed = self.seed if self.ties == "random" else 0
        minor = self.minor if self.min_chips > 1 else "reassign"
        return Rules(self.ties, self.min_chips, minor, self.min_agreement, seed=seed)

    def rules(self, data: NamingData) -> Rules:
        index = {text: term for texts in (data.words or (), data.terms) for term, text in enumerate(texts)}
        for text in self.keep:
            if text not in index:
                raise InputError(f"keep: {text!r} is not a term of {data.name}. Use {_some(data.terms)}.")
        return replace(self.shared_rules(), keep=tuple({index[text] for text in self.keep}))


def apply_settings(language: Naming | Language, settings: MapSettings) -> Language:
    """The language with the mode map that `settings` give. The default settings leave its map as it is."""
    language = as_language(language)
    if settings.shared_rules() == Rules() and not settings.keep and settings.speaker is None:
        return language
    data = require_answers(language)
    if settings.speaker is not None:
        data = one_speaker(data, _speaker_index(data, settings.speaker))
        language = replace(language, name=f"{language.name}, speaker {settings.speaker}")
    language = language.mapped_from(data, settings.rules(data))
    if not language.k:
        strict = [name for name in _NARROWING if getattr(settings, name) != getattr(MapSettings(), name)]
        raise InputError(
            f"{', '.join(strict)}: these settings leave {language.name} with no named {language.unit}. "
            "Relax them."
        )
    return language


def under_rules(language: Language, rules: Rules) -> Language:
    """The language mapped by `rules`, unless it lacks answers or has been given rules of its own."""
    if language.data and language.rules == Rules() != rules:
        return language.mapped_from(language.data, rules)
    return language


def comparable_peers(language: Language, peers: Languages) -> list[tuple[Language, Ints]]:
    """The other languages that share enough colors with this one, each with its labels on this one's palette.

    They follow its rules for ties and minor terms.
    """
    rules, named, found = replace(language.rules, keep=()), int(language.named.sum()), []
    for given in language_list(peers, "peers"):
        if given.id not in (language.id, language.part_of):
            labels = labels_on(peer := under_rules(given, rules), language.palette)
            if enough_in_common(int(shared_chips(labels, language.labels)), named):
                found.append((peer, labels))
    return found


def same_rules(one: Language, other: Language) -> bool:
    """Whether two maps follow the same rules for ties and minor terms."""
    return replace(one.rules, keep=()) == replace(other.rules, keep=())


def require_answers(language: Language) -> NamingData:
    """Returns a language's single answers, or says where to get them."""
    if language.data is not None:
        return language.data
    if language.source in ("wcs", "marjieh", "berlin-kay"):
        raise MissingSourceError(language.source)
    raise InputError(
        f"language: {language.name} is a bare partition, and this needs speakers' answers. "
        "Choose a language, or leave the mode map's settings at their defaults."
    )


def partition_language(
    labels: ArrayLike | Sequence[int | None], name: str = "Partition", palette: Palette | None = None
) -> Language:
    """Any labeling of the chips, or of other colors, as a language whose terms are its category numbers.

    Args:
        labels: A whole number for each chip in number order, with None, NaN or -1 for unnamed.
        name: What results call it.
        palette: The colors that `labels` follow, if they are not the chips.
    """
    try:
        numbers = np.nan_to_num(np.array(labels, dtype=float), nan=UNNAMED, posinf=np.nan)
    except (TypeError, ValueError):
        numbers = np.array(np.nan)
    if numbers.ndim != 1 or (numbers % 1 != 0).any() or (numbers < UNNAMED).any():
        raise InputError("labels: give a whole number from 0 for each chip, or None where it is unnamed.")
    renumbered, used = consecutive(numbers.astype(np.intp))
    if not len(used):
        raise InputError("labels: no chip is named. Give at least one chip a category.")
    if palette is not None and len(palette) != len(numbers):
        raise InputError(f"labels: there are {len(numbers):,}. Give one for each of {len(palette):,} colors.")
    terms, palette = tuple(str(label) for label in used), palette or Palette.wcs()
    has_id = palette.grid is not None and len(numbers) == CHIP_COUNT and len(used) < len(LABEL_CHARACTERS)
    identity = partition_id(renumbered) if has_id else "partition"
    return Language(
        id=identity,
        name=name,
        source="partition",
        palette=palette,
        labels=renumbered,
        terms=terms,
        words=terms,
    )


def partition_id(labels: Ints) -> str:
    """Writes a partition of the chips as a language id."""
    return f"map-{encode_labels(labels)}"


def optimum_language(k: int) -> Language | None:
    """The stored best partition into k categories, if there is one."""
    if k not in stored_optima():
        return None
    language = partition_language(stored_optima()[k].labels, f"Optimum for k = {k}")
    return replace(language, id=f"optimum-{k}", source="optimum")


def _speaker_index(data: NamingData, speaker: str) -> int:
    if not data.speakers:
        raise InputError(f"speaker: the data of {data.name} do not tell speakers apart. Leave it out.")
    if speaker not in data.speakers:
        raise InputError(f"speaker: {data.name} has no speaker {speaker!r}. Use {_some(data.speakers)}.")
    return data.speakers.index(speaker)


def _some(texts: tuple[str, ...]) -> str:
    return "one of " + ", ".join(texts[:30]) + (" and others" if len(texts) > 30 else "")
