"""The maps that ship with the package, from scripts/build_languages.py and scripts/build_methods.py."""

import json
from collections.abc import Mapping
from functools import cache

from chromalex.arrays import Ints
from chromalex.assets import asset_path
from chromalex.naming.language import Language, decode_labels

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


@cache
def method_solutions() -> Mapping[tuple[str, int], Ints]:
    """The labels that each of the paper's optimizers finds on the chips, by method and k."""
    records = json.loads(asset_path("data", "methods.json").read_text(encoding="utf-8"))
    return {(record["method"], record["k"]): decode_labels(record["labels"]) for record in records}
