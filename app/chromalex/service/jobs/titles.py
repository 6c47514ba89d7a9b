"""Words a request as a title: what it is, its data's names, and the settings that are not the defaults."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from typing import Any, Self

from chromalex.analysis import setting_parameters
from chromalex.errors import ChromalexError, InputError, NotFoundError
from chromalex.memory.presets import PRESETS
from chromalex.naming.shipped import shipped_languages
from chromalex.partitions.methods import default_starts
from chromalex.schema import validated
from chromalex.service.bundles.methods.wording import listed, percent
from chromalex.service.jobs.phrases import ITEMS, KINDS, PERCENTAGES, SWITCHES, TEMPLATES, VALUES
from chromalex.service.kind import Kind
from chromalex.service.languages import resolve_language
from chromalex.service.store.datasets import DatasetInfo
from chromalex.service.store.library import Library

_MOST_LISTED = 4
# The optional fields that say what is analyzed, where a kind requires no data.
_SUBJECTS = ("dataset", "language", "languages", "points")
_DATASET_FIELDS = ("dataset", "ratings", "naming")
_STORED_ID = re.compile(r"[0-9a-f]{12}(-\d+)?|[0-9a-f]{8,}-.+")


def kind_words(kind: str) -> tuple[str, str]:
    """Gives what people call a kind, and the word that leads to its data."""
    return KINDS.get(kind, (kind.replace("-", " ").capitalize(), "of"))


class Names:
    """This turns ids into names, and keeps in `datasets` the name of each dataset that it has met, by id."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._found: dict[str, DatasetInfo | None] = {}
        self.datasets: dict[str, str] = {}

    def anew(self) -> Self:
        """Gives names for another request, which look up no dataset a second time."""
        names = copy(self)
        names.datasets = {}
        return names

    def of(self, text: str, field: str) -> str:
        """Text that is no id stays as it is."""
        whole, _, other = text.rpartition("@")
        if whole:
            return f"{self.of(whole, field)} on the colors of {self.of(other, field)}"
        if text in PRESETS:
            return f"the {text.capitalize()} preset"
        if text in shipped_languages():
            return shipped_languages()[text].name
        if text.startswith("map-"):
            return "a given partition"
        if text.startswith(("bk-", "optimum-")):
            with suppress(ChromalexError):
                return resolve_language(text, self._library).name
        owner = text if field in _DATASET_FIELDS else re.sub(r"-\d{1,4}$", "", text)
        for key in dict.fromkeys((text, owner)):
            if found := self._dataset(key):
                self.datasets[key] = found.name
                own = dict(zip(found.languages, found.language_names, strict=True)).get(text, found.name)
                name = own if own == found.name else f"{own} ({found.name})"
                return f"“{name}”" if re.search("[,:]", name) else name  # apart from the settings
        if field in _DATASET_FIELDS or _STORED_ID.fullmatch(text):
            self.datasets[owner] = ""
            return "a deleted dataset"
        return text

    def _dataset(self, key: str) -> DatasetInfo | None:
        if key not in self._found:
            self._found[key] = None
            with suppress(NotFoundError):
                self._found[key] = self._library.datasets.get(key)
        return self._found[key]


def title(kind: Kind, fields: Mapping[str, Any], names: Names) -> str:
    """Gives a title such as "Partition of the WCS chips, k = 6, PAM"."""
    derived = derived_fields(kind.kind, changed := _changed(kind, fields))
    changed = {name: each for name, each in changed.items() if name not in derived}
    data = [each for resolver in kind.resolvers.values() for each in setting_parameters(resolver)]
    subjects = [
        each.name
        for each in data
        if each.default is each.empty and isinstance(changed.get(each.name), str | list)
    ] or [name for name in _SUBJECTS if name in changed][:1]
    if not subjects and data and isinstance(data[0].default, str):
        subjects = [data[0].name]
        changed.setdefault(data[0].name, data[0].default)
    noun, leading = kind_words(kind.kind)
    about = listed(_value(name, changed.pop(name), names) for name in dict.fromkeys(subjects))
    ids = {each.name for each in data}
    # What must be given tells the most, so it comes first.
    required = [name for name, field in kind.request.model_fields.items() if field.is_required()]
    settings = sorted(changed, key=lambda name: name not in required)
    phrases = [_phrase(name, changed[name], names if name in ids else None) for name in settings]
    return ", ".join([f"{noun} {leading} {about}" if about else noun, *filter(None, phrases)])


def _changed(kind: Kind, fields: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return validated(kind.request, fields).model_dump(mode="json", exclude_defaults=True)
    except InputError:  # an earlier version's request may hold what this one refuses
        known = kind.request.model_fields
        return {name: each for name, each in fields.items() if name in known and each != known[name].default}


def derived_fields(kind: str, request: Mapping[str, Any]) -> list[str]:
    """Names the fields in which a stored request for a partition spells out its default budget."""
    if kind == "optimize" and "k" in request:
        method = request.get("method", "search")
        usual = {"starts": default_starts(method, request["k"]), "persist": method == "search"}
        if usual.items() <= request.items():
            return list(usual)
    return []


def _in_words(field: str) -> str:
    return re.sub(r"\bsd\b", "SD", field.replace("_", " "))


def _phrase(field: str, value: Any, names: Names | None) -> str:
    words = _in_words(field)
    if isinstance(value, bool):
        return SWITCHES.get(field, (f"no {words}", f"with {words}"))[value]
    if value == {} and field in ("design", "priors"):  # the usual ones
        return ""
    if field == "vary" and value in ({}, {"*": "free"}):
        return "one model"
    if value is None or value in ([], {}):
        return f"no {words}"
    template = TEMPLATES.get(field, words.replace("{", "{{").replace("}", "}}") + " {}")
    if value == 1 and template.startswith("{} "):
        template = template.removesuffix("s")
    return template.format(_value(field, value, names))


def _value(field: str, value: Any, names: Names | None) -> str:
    if isinstance(value, str):
        return VALUES.get(field, {}).get(value) or (names.of(value, field) if names else value)
    if isinstance(value, Mapping):
        return _mapping(field, value, names)
    if isinstance(value, list):
        return _list(field, value, names)
    if isinstance(value, float):
        return percent(value) if field in PERCENTAGES else f"{value:g}"
    return f"{value:,}" if isinstance(value, int) and field != "seed" else str(value)


def _mapping(field: str, members: Mapping[str, Any], names: Names | None) -> str:
    """Words a record by its fields, and a table, whose keys are the user's, by its entries."""
    if field == "spectrum":
        return f"{members.get('start')} to {members.get('end')}"
    if field in ("languages", "group_categories"):
        inner = "language" if field == "languages" else "categories"
        texts = {group: _value(inner, each, names) for group, each in members.items()}
        # A study's datasets are named for their groups, and in full would crowd out the settings.
        for task in ("naming", "ratings"):
            if all(f"({group}): {task} (" in text for group, text in texts.items()):
                return f"from each group's own {task}"
        return listed(text if text == group else f"{text} for {group}" for group, text in texts.items())
    if field in ITEMS:
        return f"{len(members):,} {ITEMS[field]}"
    if field == "vary":
        return listed(
            f"{'the rest' if key == '*' else _in_words(key)} ({_value(key, each, None)})"
            for key, each in sorted(members.items(), key=lambda member: member[0] == "*")
            if (key, each) != ("*", "free")
        )
    if field == "categories" and (terms := members.get("terms")):
        source = _mapping(field, {key: each for key, each in members.items() if key != "terms"}, names)
        return f"{source} ({_value('terms', terms, names)})"
    # In a design, `naming` is a task and no dataset.
    keys = sorted(members, key=lambda key: key not in _DATASET_FIELDS)  # the source before its settings
    phrases = [_phrase(key, members[key], names) for key in keys if names or key != "naming"]
    return ", ".join(phrases)


def _list(field: str, items: Sequence[Any], names: Names | None) -> str:
    if field == "hues":
        return " to ".join(map(str, items))
    simple = all(isinstance(item, str | int | float) for item in items)
    # Worded even if they are only counted, so that `names` meets every dataset.
    texts = [_value(field, item, names) for item in items] if simple else []
    numbers = simple and not any(isinstance(item, str) for item in items)
    if field == "rating_scale":
        return " to ".join(texts)
    if simple and len(items) <= _MOST_LISTED and not (numbers and field in ITEMS):
        return listed(texts)
    if field in ITEMS or not numbers:
        return f"{len(items):,} {ITEMS.get(field, 'given')}"
    span = f"{min(items):g} to {max(items):g}"
    return span if max(items) - min(items) == len(items) - 1 else f"{span} ({len(items):,} values)"
