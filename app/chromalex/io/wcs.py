"""The files that come with a WCS-style term.txt: language names, the dictionary and the foci."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from chromalex.errors import InputError
from chromalex.io import cells
from chromalex.io.answers import Answers, NamingData
from chromalex.io.files import File, read_sheets
from chromalex.io.limits import MAX_LABEL_LENGTH, MAX_ROWS, check_limit
from chromalex.io.settings import ImportSettings
from chromalex.io.table import clean

_TABBED = ImportSettings(kind="naming", separator="\t")
_ESCAPED_BYTE = re.compile(r"\{\\x([0-9A-Fa-f]{2})\}")
_FOCI_OF_ROW = re.compile(r"([A-J])((?:[0-9]{1,2}(?:\.\.[0-9]{1,2})?,?){1,41})")
_FOCI_RANGE = re.compile(r"([0-9]{1,2})(?:\.\.([0-9]{1,2}))?")
_COMPANIONS = ("lang", "dict", "foci", "foci-exp", "chip", "spkr-lsas")


def _part(file: File) -> str:
    """`term` for term.txt and for Berlin and Kay's BK-term.txt."""
    return file.name.casefold().removeprefix("bk-").removesuffix(".txt")


def split_companions(files: Sequence[File]) -> tuple[list[File], dict[str, File]]:
    """The tables of answers, and the files that describe them if these are a WCS-style set."""
    if sum(_part(file) == "term" for file in files) != 1:
        return list(files), {}
    companions = {_part(file): file for file in files if _part(file) in _COMPANIONS}
    return [
        file for file in files if _part(file) not in companions and "readme" not in _part(file)
    ], companions


def describe(languages: list[NamingData], companions: dict[str, File], notes: list[str]) -> list[NamingData]:
    """Gives languages that are known by number their names, words and foci."""
    names = {line[0]: _unescape(line[1]) for line in _lines(companions.get("lang"), 2)}
    words, numbered = _dictionary(companions.get("dict"))
    picks = defaultdict(list)
    for line in _lines(companions.get("foci") or companions.get("foci-exp"), 4):
        # Berlin and Kay's file gives a term's number where the WCS's gives its abbreviation as well.
        term, chips = (line[3], line[4]) if len(line) > 4 else (numbered.get((line[0], line[2]), ""), line[3])
        picks[line[0]].append((line[1], term, chips))
    described, unmatched = [], 0
    for language in languages:
        foci, lost = _foci(language, picks[language.name])
        unmatched += lost
        spelled = tuple(" / ".join(words.get((language.name, term), [term])) for term in language.terms)
        name = names.get(language.name, language.name)[:MAX_LABEL_LENGTH] or language.name
        described.append(replace(language, name=name, words=spelled if words else None, foci=foci))
    if unmatched:
        notes.append(
            f"{unmatched:,} lines of foci were left out: their speaker or term is not in the naming data, "
            "or they give no chip."
        )
    return described


def _lines(file: File | None, fields: int) -> Iterator[list[str]]:
    for sheet in read_sheets(file, _TABBED) if file else []:
        for number, row in enumerate(sheet.rows(), 1):
            line = [cell.strip() for cell in row[:5]]
            if not any(line) or line[0].startswith("#"):
                continue
            if len(line) < fields:
                raise InputError(
                    f"{sheet.label}, row {number}: the WCS format needs {fields} fields, separated by tabs."
                )
            yield line


def _unescape(name: str) -> str:
    r"""lang.txt writes an accented letter as its Mac Roman byte: Cof{\x87}n."""
    return clean(_ESCAPED_BYTE.sub(lambda byte: bytes.fromhex(byte[1]).decode("mac_roman"), name))


def _dictionary(
    file: File | None,
) -> tuple[dict[tuple[str, str], dict[str, None]], dict[tuple[str, str], str]]:
    """The words of each (language, abbreviation), and the abbreviation of each (language, term number)."""
    words: dict[tuple[str, str], dict[str, None]] = {}
    numbered = {}
    berlin_kay = file is not None and file.name.casefold().startswith("bk-")
    for language, *fields in _lines(file, 4):
        number, word, term = (fields[1], fields[2], fields[0]) if berlin_kay else fields[:3]
        if word:
            words.setdefault((language, clean(term)), {})[clean(word)[:MAX_LABEL_LENGTH]] = None
        numbered[language, number] = term
    return words, numbered


def _foci(language: NamingData, picks: list[tuple[str, str, str]]) -> tuple[Answers | None, int]:
    speakers = {speaker: index for index, speaker in enumerate(language.speakers)}
    terms = {term: index for index, term in enumerate(language.terms)}
    found: set[tuple[int, int, int]] = set()
    lost = 0
    for speaker, term, written in picks:
        chips = focal_chips(written)
        if chips and speaker in speakers and clean(term) in terms:
            found.update((speakers[speaker], chip, terms[clean(term)]) for chip in chips)
            check_limit(len(found), MAX_ROWS // 10, "foci in one language", "foci")
        else:
            lost += 1
    if not found:
        return None, lost
    speaker_index, chip_index, term_index = np.array(sorted(found), dtype=np.int32).T.copy()
    return Answers(speaker_index, chip_index, term_index, np.ones(len(found))), lost


@lru_cache(maxsize=4096)
def focal_chips(written: str) -> frozenset[int]:
    """The chips of a notation such as `F1..3G1,40`."""
    chips = set()
    for row, columns in _FOCI_OF_ROW.findall(written[:400]):
        for first, last in _FOCI_RANGE.findall(columns):
            chips |= {cells.chip(f"{row}{column}") for column in range(int(first), int(last or first) + 1)}
    return frozenset(chips - {-1})
