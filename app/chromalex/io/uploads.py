"""From what a user hands over to the imports that it calls for: of which kind, and whether of public data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from chromalex.errors import InputError
from chromalex.io import public
from chromalex.io.catalogue import SOURCES, Recipe
from chromalex.io.files import FRAME_FORMAT, File, frame_file, unpack
from chromalex.io.kinds import possible_kinds
from chromalex.io.published import published_as
from chromalex.io.roles import ROLES
from chromalex.io.settings import ImportSettings, Kind, import_settings, space_settings
from chromalex.io.signatures import ZIP
from chromalex.io.tidy import tidy_frame
from chromalex.io.unzipped import NEEDED, member_name, zipped_again

BUNDLE_MANIFEST = "chromalex-bundle.json"


class UploadSettings(ImportSettings):
    kind: Kind | None = None  # type: ignore[assignment]
    """It may be left out where the columns make it plain, and for published files."""

    @staticmethod
    def of(settings: ImportSettings) -> "UploadSettings":
        """The settings alone, without any other fields that they came with."""
        return UploadSettings(**_fields(settings))

    def of_kind(self, kind: Kind) -> ImportSettings:
        return ImportSettings(**_fields(self) | {"kind": kind})


def _fields(settings: ImportSettings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in ImportSettings.model_fields}


class UnclearKindError(InputError):
    def __init__(self, name: str, kinds: list[Kind]) -> None:
        doubt = (
            f"could be {' or '.join(kinds)} data" if kinds else "does not show by its headers what it holds"
        )
        super().__init__(f"kind: {name} {doubt}. Give one of: {', '.join(kinds or ROLES)}.")
        self.kinds = kinds


@dataclass(frozen=True)
class Reading:
    """A reading is one dataset that is to be made."""

    files: Sequence[File]
    settings: ImportSettings
    lookup: File | None = None
    # Of public data: the source, and the dataset's id in every home if none of its files is missing.
    source: str | None = None
    dataset_id: str | None = None


@dataclass(frozen=True)
class PublicFiles:
    """These are the files of one source that are among those given, under their published names."""

    source: str
    files: dict[str, File] = field(default_factory=dict)

    @property
    def missing(self) -> list[str]:
        return [file.name for file in SOURCES[self.source].files if file.name not in self.files]


def public_files(files: Sequence[File]) -> list[PublicFiles]:
    found = {name: PublicFiles(name) for name in SOURCES}
    for file in [*zipped_again(files), *files]:
        if published := published_as(file):
            source, name = published[0], published[1].name
            found[source].files[name] = File(name, file.content)
    return [each for each in found.values() if each.files]


def public_readings(files: Sequence[File]) -> list[Reading]:
    """Every dataset that the published files among these give."""
    return [reading for found in public_files(files) for reading in _readings(found)]


def is_bundle(content: bytes) -> bool:
    """Whether a file is meant to be a result's bundle, damaged or not."""
    return content.startswith(ZIP) and BUNDLE_MANIFEST.encode() in content


def plan(files: Sequence[File], declared: UploadSettings, lookup: File | None = None) -> list[Reading]:
    """The datasets to make, with the main one first. Only published files give more than one.

    Those are read as their authors meant, unless the user says more of them than their kind and name.
    """
    if bundle := next((file for file in files if is_bundle(file.content)), None):
        raise InputError(
            f"{bundle.name}: this is a bundle. Open it on the Bundles page, or with `chromalex run`. "
            "To import its data, unzip it and give the files in its folder `data`."
        )
    said = declared.model_dump(exclude_defaults=True, exclude={"kind", "name"})
    if not said and (lookup is None or published_as(lookup)):
        known = public_readings([*files, lookup] if lookup else files)
        if wanted := [each for each in known if declared.kind in (None, each.settings.kind)]:
            _check_all_published(files, wanted[0])
            named = wanted[0].settings.model_copy(update={"name": declared.name or wanted[0].settings.name})
            return [replace(wanted[0], settings=named), *wanted[1:]]
    if declared.kind:
        return [Reading(files, declared.of_kind(declared.kind), lookup)]
    _check_not_unzipped(files)
    published = {each.settings.kind for each in public_readings(files)}
    kinds = (
        list(published) if len(published) == 1 else possible_kinds(files, declared.of_kind("naming"), lookup)
    )
    if len(kinds) != 1:
        raise UnclearKindError(files[0].label, kinds)
    return [Reading(files, declared.of_kind(kinds[0]), lookup)]


def _check_not_unzipped(files: Sequence[File]) -> None:
    members = [*unpack(files[0]), *files[1:]] if files else []
    if "term.txt" in map(member_name, members):
        raise InputError(
            "file: these are the World Color Survey's own answers, unzipped, and would become copies of its "
            f"110 languages. Give the zip as it was published, or its files {', '.join(NEEDED)} together. To "
            "import them all the same, set the kind to naming."
        )


def belongs_with_published(file: File) -> bool:
    return bool(published_as(file) or member_name(file)) or "readme" in file.name.casefold()


def _check_all_published(files: Sequence[File], reading: Reading) -> None:
    if own := [file for file in files if not belongs_with_published(file)]:
        raise InputError(
            f"file: {own[0].name} is not one of the published files of “{reading.settings.name}”, which are "
            "read in a way of their own. Import it apart from them."
        )


def _readings(found: PublicFiles) -> Iterator[Reading]:
    source, files = found.source, found.files
    for recipe in SOURCES[source].recipes:
        if names := [name for name in recipe.files if name in files]:
            yield _by_recipe(found, recipe, names)
    title = SOURCES[source].title
    if source in public.SURVEYS and not found.missing:
        settings = public.survey_settings(source).model_copy(update={"name": title})
        yield Reading([files[each.name] for each in SOURCES[source].files], settings, None, source, source)
    elif source == "wcs-table":
        yield Reading([*files.values()], ImportSettings(kind="points", name=title, white="C"), None, source)
    elif source == "cibelli":
        study = public.parse_study1(*files.values())
        for kind, content in (("reconstruction", study.reconstructions), ("ratings", study.ratings)):
            name = f"Cibelli et al. 2016, Study 1: {kind}"
            settings = import_settings(kind=kind, name=name, **space_settings(content.space), **FRAME_FORMAT)
            file = frame_file(tidy_frame(content), f"S1Data {kind}.csv")
            yield Reading([file], settings, None, source, f"{source}-{kind}")


def _by_recipe(found: PublicFiles, recipe: Recipe, names: list[str]) -> Reading:
    settings = ImportSettings(**recipe.settings_for(names))
    lookup = found.files.get(recipe.lookup or "")
    is_whole = len(names) == len(recipe.files)
    if not is_whole:
        settings.name = f"{settings.name} ({', '.join(found.files[name].stem for name in names)})"[:200]
    dataset_id = f"{found.source}-{settings.kind}" if is_whole else None
    return Reading([found.files[name] for name in names], settings, lookup, found.source, dataset_id)
