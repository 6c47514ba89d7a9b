"""Takes in what a user hands over, through any interface: their own data, public files, or a new reading."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from chromalex.errors import ConflictError, InputError
from chromalex.io import public
from chromalex.io.catalogue import SOURCES, find_recipes
from chromalex.io.files import File
from chromalex.io.importing import import_files
from chromalex.io.published import as_published, published_as
from chromalex.io.uploads import PublicFiles, Reading, UploadSettings, plan, public_files, public_readings
from chromalex.schema import validated
from chromalex.service.store.datasets import DatasetInfo
from chromalex.service.store.identity import derived_id, listing
from chromalex.service.store.library import Library


def take_in(
    library: Library, files: Sequence[File], declared: UploadSettings, lookup: File | None = None
) -> DatasetInfo:
    """Stores the files and gives their dataset. Published ones are added to their sources as well."""
    given = [*files, lookup] if lookup else files
    found = public_files(given)
    try:
        first, *others = (_keep(library, _as_public(each, given)) for each in plan(files, declared, lookup))
    except InputError as error:
        if not all(map(published_as, given)) or public_readings(given):
            raise
        # Such as a source's dictionary or its table of codes.
        added = " ".join(_add_source(library, each) for each in found)
        raise InputError(f"file: {added} By themselves they give no dataset: {error}") from None
    notices = [_add_source(library, each) for each in found]
    notices += [f"These files also gave the dataset “{each.name}” ({each.id})." for each in others]
    if declared.kind:
        notices += [
            f"{each.files[0].name} was not read, because it is not {declared.kind} data. Import it apart."
            for each in public_readings(given)
            if each.settings.kind != declared.kind and len(given) > len(first.files)
        ]
    return first.model_copy(update={"notices": first.notices + notices})


def import_source(library: Library, name: str) -> list[DatasetInfo]:
    """Imports the files of a source that has been added as datasets, under their usual ids."""
    find_recipes(name)
    return [
        library.datasets.add(each.files, each.settings, each.dataset_id, lookup=each.lookup)
        for each in public_readings(library.sources.files(name))
    ]


def read_again(
    library: Library, dataset_id: str, changes: Mapping[str, Any], lookup: File | None = None
) -> DatasetInfo:
    """Imports a dataset's own files under its settings with these changes, of which None unsets one.

    The earlier reading stays, so that the results which used it can be repeated.
    """
    earlier = library.datasets.get(dataset_id)
    if earlier.from_experiment:
        raise ConflictError(
            f"dataset: “{earlier.name}” holds an experiment's answers, and erasing a participant would not "
            "reach a second reading. Choose the answers on the experiment's page."
        )
    files, own_lookup = library.datasets.originals(dataset_id)
    fields = earlier.settings | {"name": _free_name(library, earlier.name)} | dict(changes)
    declared = validated(UploadSettings, {name: value for name, value in fields.items() if value is not None})
    return take_in(library, files, declared, lookup or own_lookup)


def _free_name(library: Library, name: str) -> str:
    taken, stem = library.datasets.names(), re.sub(r" \(\d{1,3}\)$", "", name)[:190]
    return next(each for number in count(2) if (each := f"{stem} ({number})") not in taken)


def _as_public(reading: Reading, given: Sequence[File]) -> Reading:
    """A reading that spells out a source's own settings is that source's dataset."""
    known = [] if reading.source else public_readings(given)
    same = next((each for each in known if _identity(each) == _identity(reading)), None)
    return replace(reading, source=same.source, dataset_id=same.dataset_id) if same else reading


def _identity(reading: Reading) -> str:
    files, settings, lookup = as_published(reading.files, reading.settings, reading.lookup, [])
    return derived_id(listing(files, lookup), settings.model_dump(mode="json", exclude_defaults=True))


def _keep(library: Library, reading: Reading) -> DatasetInfo:
    imported = import_files(reading.files, reading.settings, reading.lookup)
    if reading.dataset_id not in public.SURVEYS:
        files = as_published(reading.files, reading.settings, reading.lookup, [])[0]
        return library.datasets.keep(imported, files, usual_id=reading.dataset_id)
    languages = public.survey_languages(reading.dataset_id, imported)
    library.sources.remember(reading.dataset_id, languages)
    imported = replace(imported, content=list(languages.values()))
    return library.datasets.keep(
        imported, reading.files, reading.dataset_id, public_languages=list(languages)
    )


def _add_source(library: Library, found: PublicFiles) -> str:
    library.sources.add_files(found.files.values(), found.source)
    source = SOURCES[found.source]
    missing = [file.name for file in source.files if not library.sources.has_file(found.source, file)]
    state = f"also needs {', '.join(missing)}" if missing else "has been added"
    return f"These are published files of {source.credit}. The public data set “{source.title}” {state}."
