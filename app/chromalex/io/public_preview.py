"""What a preview says of the published files among those given."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from chromalex.io.catalogue import SOURCES
from chromalex.io.files import File
from chromalex.io.published import published_as
from chromalex.io.settings import Kind
from chromalex.io.unzipped import member_name
from chromalex.io.uploads import belongs_with_published, public_files, public_readings
from chromalex.schema import Record


class PublicPreview(Record):
    source: str
    title: str
    credit: str
    files: list[int]
    """Which of the files are this source's, counting from 0."""
    missing: list[str]
    """Those of its files that were not given."""


def known_reading(files: Sequence[File], kind: Kind | None) -> dict[str, Any]:
    """How published files are read if nothing is said: as this kind if they can be, or else as any."""
    readings = public_readings(files) if all(map(belongs_with_published, files)) else []
    known = next(chain((each for each in readings if each.settings.kind == kind), readings), None)
    places = {file.content: place for place, file in enumerate(files)} if known else {}
    if not known or known.files[0].content not in places:
        return {"known_settings": None, "known_lookup": None, "known_files": []}
    return {
        "known_settings": known.settings.model_dump(mode="json", exclude_defaults=True),
        "known_lookup": places[known.lookup.content] if known.lookup else None,
        "known_files": [places[file.content] for file in known.files],
    }


def public_previews(files: Sequence[File]) -> list[PublicPreview]:
    sources = [entry[0] if (entry := published_as(file)) else member_name(file) and "wcs" for file in files]
    return [
        PublicPreview(
            source=found.source,
            title=SOURCES[found.source].title,
            credit=SOURCES[found.source].credit,
            files=[place for place, source in enumerate(sources) if source == found.source],
            missing=found.missing,
        )
        for found in public_files(files)
    ]
