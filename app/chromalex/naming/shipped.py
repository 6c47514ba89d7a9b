"""The maps that ship with the package, from scripts/build_languages.py and scripts/build_methods.py."""

import json
import re
import unicodedata
from collections.abc import Mapping
from functools import cache

from chromalex.arrays import Ints
from chromalex.assets import asset_path
from chromalex.errors import InputError, NotFoundError
from chromalex.naming.language import Language, decode_labels
from chromalex.naming.mapping import optimum_language

METHODS = ("rkk", "pso", "pam", "cec")
METHOD_SIZES = range(3, 12)


@cache
def shipped_languages() -> Mapping[str, Language]:
    """The 110 languages of the World Color Survey, then the English and Russian of Marjieh et al., by id."""
    languages = {}
    for record in json.loads(asset_path("data", "languages.json").read_text(encoding="utf-8")):
        labels = decode_labels(record["labels"])
        labels.flags.writeable = False
        parsed = {"labels": labels, "terms": tuple(record["terms"]), "words": tuple(record["words"])}
        languages[record["id"]] = Language(**record | parsed)
    return languages


def shipped_wcs() -> list[Language]:
    """Lists the mode maps of the 110 WCS languages."""
    return [language for language in shipped_languages().values() if language.source == "wcs"]


def load_language(name: str) -> Language:
    """A mode map that ships with Chromalex, by its language's name or id, or `optimum-2` to `optimum-20`.

    It comes without the speakers' answers: `read_naming` reads those from the survey's own files.

    >>> load_language("buglere")
    Language Buglere: 6 terms on 330 chips
    """
    wanted = plain_text(str(name))
    if best := named_optimum(wanted):
        return best
    found = [
        each
        for each in shipped_languages().values()
        if wanted in (each.id, plain_text(each.name), plain_text(each.name).partition(" (")[0])
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"name: {name!r} could be {' or '.join(each.name for each in found)}. Say which.")
    raise NotFoundError(
        f"name: there is no {str(name)[:60]!r}. Use a name or id from list_languages(), such as wcs-16, "
        "or one of optimum-2 to optimum-20."
    )


def named_optimum(name: str) -> Language | None:
    """Returns the stored optimum for a name such as `optimum-6`, if there is one."""
    match = re.fullmatch("optimum-([0-9]{1,3})", name)
    return optimum_language(int(match[1])) if match else None


def plain_text(text: str) -> str:
    """The text in lower case, without accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


@cache
def method_solutions() -> Mapping[tuple[str, int], Ints]:
    """The labels that each of the paper's optimizers finds on the chips, by method and k."""
    records = json.loads(asset_path("data", "methods.json").read_text(encoding="utf-8"))
    return {(record["method"], record["k"]): decode_labels(record["labels"]) for record in records}
