"""Finds the datasets and sources from which a request's result came, though the home has changed since."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from pydantic_core import to_json

from chromalex.digest import data_sha256
from chromalex.errors import ConflictError, MissingSourceError, NotFoundError
from chromalex.memory.data import Choices
from chromalex.naming.information.records import EfficiencyResult
from chromalex.naming.mapping import comparable_peers
from chromalex.result import Provenance, Result
from chromalex.schema import Record, validated
from chromalex.service.bundles.homes import narrowed
from chromalex.service.bundles.originals import Packing
from chromalex.service.kind import Kind
from chromalex.service.projections import is_projection
from chromalex.service.store.library import Library, Reads

_UNCONFIRMED = (
    "An earlier Chromalex computed this result, and took the hash of its data in another way. The data here "
    "are those that its request names now, and could not be confirmed."
)


@dataclass(frozen=True)
class Resolved:
    data: dict[str, Any]
    reads: Reads
    sha256: str


def pack_request(
    kind: Kind,
    result: Result,
    provenance: Provenance,
    library: Library,
    made_at: str | None,
    packing: Packing,
) -> tuple[Result, Mapping[str, Any], str | None]:
    """Packs what the request read. Gives the result to bundle, its data, and their hash if confirmed."""
    request = validated(kind.request, {name: v for name, v in provenance.request.items() if name != "kind"})
    try:
        now = _resolve(kind, request, library)
    except NotFoundError:
        raise ConflictError(
            "A dataset that this result was computed from has been deleted, and a bundle needs its files. "
            "Import them again with the same settings, or run the analysis on the data that you have now."
        ) from None
    earlier = _as_it_was(kind, request, library, now, made_at)
    found = next((each for each in earlier if each.sha256 == provenance.data_sha256), None)
    if not found and provenance.environment:
        raise ConflictError(
            "The data that this result was computed from are no longer all here: a dataset or a public "
            "source has been deleted, or is read differently now. Run the analysis again, and bundle that "
            "result."
        )
    used = found or now
    if (needed := _needed(result, provenance, used)) != used.reads.datasets:
        used = _resolve(kind, request, narrowed(library, needed, used.reads.sources))
        result = _without_others(result, provenance, used, needed)
    packing.sources += used.reads.sources
    packing.notes += [] if found else [_UNCONFIRMED]
    # A request that reads every upload takes them in the order in which they were stored.
    stored = [key.rpartition("-")[0] for key in library.datasets.language_digests()]
    for dataset_id in sorted(needed, key=lambda key: stored.index(key) if key in stored else -1):
        _add_dataset(dataset_id, library, packing)
    return result, used.data, used.sha256 if found else None


def _resolve(kind: Kind, request: Record, library: Library) -> Resolved:
    data, reads = kind.read(request, library)
    return Resolved(data, reads, data_sha256(data))


def _as_it_was(
    kind: Kind, request: Record, library: Library, now: Resolved, made_at: str | None
) -> Iterator[Resolved]:
    """What the request reads now, and then what it read before each later upload or source was added."""
    yield now
    datasets, sources = now.reads.datasets, now.reads.sources
    older = [key for key in datasets if not made_at or library.datasets.get(key).created_at <= made_at]
    for count in range(len(sources), -1, -1):
        for some in combinations(sources, count):
            for uploads in [older, datasets][: 1 + (older != datasets)]:
                try:
                    yield _resolve(kind, request, narrowed(library, uploads, some))
                except (MissingSourceError, NotFoundError):
                    continue


def _needed(result: Result, provenance: Provenance, used: Resolved) -> list[str]:
    """A request for all languages at hand looks at every upload. Those that it passed over stay private."""
    # The search for the nearest counts the languages that it does not list.
    counted = []
    if "limit" in provenance.request and "language" in used.data:
        candidates = used.data.get("among") or used.data["peers"]
        counted = [peer.id for peer, _ in comparable_peers(used.data["language"], candidates)]
    return mentioned(used.reads.datasets, [provenance.request, counted], result)


def mentioned(datasets: Collection[str], request: object, result: Result) -> list[str]:
    """Gives those of the datasets that the request names or the result uses, or whose languages they do."""
    if not datasets:
        return []
    text = to_json(request) + result.model_dump_json(exclude={"provenance", "left_out"}).encode()
    ids = set(re.findall(rb'(?<=["@])[\w-]+(?=["@])', text))
    ids |= {each.rpartition(b"-")[0] for each in ids}  # a language's dataset
    return [key for key in datasets if key.encode() in ids]


def _without_others(result: Result, provenance: Provenance, used: Resolved, needed: list[str]) -> Result:
    """The result as it is in a home that lacks the uploads which it passed over."""
    changes: dict[str, Any] = {
        "provenance": provenance.model_copy(
            update={"data_sha256": used.sha256, "import_notes": used.reads.notes}
        )
    }
    if isinstance(result, EfficiencyResult):
        kept = [
            each for each in result.left_out if each.source != "upload" or each.id.startswith(tuple(needed))
        ]
        changes |= {
            "left_out": kept,
            "notes": [note for note in result.notes if not note.startswith("Left out")],
        }
    return result.model_copy(update=changes)


def _add_dataset(dataset_id: str, library: Library, packing: Packing) -> None:
    info = library.datasets.get(dataset_id)
    projected = info.kind == "choices" and is_projection(
        dataset_id, Choices.of(library.datasets.content(dataset_id)), library.experiments
    )
    packing.add_import(
        *library.datasets.originals(dataset_id),
        info.report,
        id=dataset_id,
        name=info.name,
        settings=info.settings,
        from_experiment=info.from_experiment,
        projected=projected,
    )
