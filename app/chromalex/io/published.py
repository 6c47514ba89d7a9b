"""Recognizes published files by their contents, so that every interface reads them alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from chromalex.io.catalogue import SOURCES, Recipe, SourceFile
from chromalex.io.files import File
from chromalex.io.settings import ImportSettings, import_settings
from chromalex.io.unzipped import ZIPPED_AGAIN

PUBLISHED = {file.sha256: (name, file) for name, source in SOURCES.items() for file in source.files}
PUBLISHED[ZIPPED_AGAIN[1]] = "wcs", replace(SOURCES["wcs"].files[0], size=ZIPPED_AGAIN[0])
_SIZES = {file.size for _, file in PUBLISHED.values()}


def published_as(file: File) -> tuple[str, SourceFile] | None:
    """The source that has this very file, and its entry there."""
    return PUBLISHED.get(file.sha256) if len(file.content) in _SIZES else None


@dataclass(frozen=True)
class Published:
    """Files that are all of one source: those that a recipe reads, its lookup, and the others."""

    recipe: Recipe
    names: list[str]
    data: list[File]
    lookup: File | None
    others: list[File]

    @property
    def settings(self) -> dict[str, Any]:
        return self.recipe.settings_for(self.names)


def recognize(files: Sequence[File]) -> Iterator[Published]:
    """Each way in which these files are known to be read."""
    entries = [(published_as(file), file) for file in files]
    for key, source in SOURCES.items():
        given = [(entry[1].name if entry and entry[0] == key else "", file) for entry, file in entries]
        for recipe in source.recipes if all(name for name, _ in given) else ():
            data = [(name, file) for name, file in given if name in recipe.files]
            others = [file for name, file in given if name not in (*recipe.files, recipe.lookup)]
            # Files that share a lookup are downloaded, and so dropped, together.
            if data and (recipe.lookup or not others):
                lookup = next((file for name, file in given if name == recipe.lookup), None)
                yield Published(
                    recipe, [name for name, _ in data], [file for _, file in data], lookup, others
                )


def as_published(
    files: Sequence[File], settings: ImportSettings, lookup: File | None, notes: list[str]
) -> tuple[Sequence[File], ImportSettings, File | None]:
    """A published study in its own codes is read as its paper did, in whatever the user left unsaid."""
    found = next((each for each in recognize(files) if each.settings["kind"] == settings.kind), None)
    if not (found and found.recipe.lookup and (lookup := lookup or found.lookup)):
        return files, settings, lookup
    declared = settings.model_dump(exclude_defaults=True)
    unsaid = {name: value for name, value in found.settings.items() if name not in declared}
    if "filters" in unsaid:
        notes.append(
            f"These are the published data of {found.settings['name']}, so only {found.recipe.keeps} were "
            "kept. Give `filters` to choose other rows, or an empty list for all."
        )
    notes += [
        f"{file.name} was not read, because it is not {settings.kind} data. Import it apart, with the same "
        "lookup."
        for file in found.others
    ]
    if any(each.lookup for each in recognize([*found.data, lookup])):
        notes += found.recipe.notes
    return found.data, import_settings(**declared | unsaid), lookup
