"""Puts a result, its data, its tables and figures, and its methods in one zip."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from chromalex.analysis import setting_parameters
from chromalex.digest import data_sha256
from chromalex.errors import ChromalexError, ConflictError, InputError
from chromalex.experiments.settings import ExperimentDesign
from chromalex.memory.models import MODELS
from chromalex.result import Provenance, Result
from chromalex.service.bundles.archive import safe_name, write_archive
from chromalex.service.bundles.arguments import Arguments, Loader, Saver
from chromalex.service.bundles.manifest import ARGUMENTS, FORMAT, MANIFEST, METHODS, REQUEST, RESULT, Manifest
from chromalex.service.bundles.methods import methods_text
from chromalex.service.bundles.originals import Packing
from chromalex.service.bundles.readme import readme
from chromalex.service.bundles.stored import pack_request
from chromalex.service.kind import Kind
from chromalex.service.registry import ANALYSES, AREAS
from chromalex.service.store.database import timestamp
from chromalex.service.store.deleted import deleted_data_named
from chromalex.service.store.jobs import JobStore
from chromalex.service.store.library import Library
from chromalex.tables import to_csv

ENDING = ".chromalex.zip"

_BY_FUNCTION = {kind.function.__name__: kind for kind in ANALYSES.values()}
_EARLIER = (
    "An earlier Chromalex computed this result, and recorded neither its libraries' versions nor all of "
    "today's settings. Its methods and defaults may have changed since, so a repeat may differ."
)


def make_bundle(
    result: Result, library: Callable[[], Library], made_at: str | None = None, as_stored: str | None = None
) -> bytes:
    """Gives a result's bundle. The home is opened only for a result that came from a request.

    Args:
        made_at: When the result's data were read, if that was not just now.
        as_stored: The result's JSON, which lacks the fields that later versions have added.
    """
    kind, provenance = _origin(result)
    packing, request, given = Packing(), provenance.request, result
    by_request = "kind" in request and kind not in AREAS["Experiments"]
    if by_request:
        result, data, sha256 = pack_request(kind, result, provenance, library(), made_at, packing)
    else:
        result, data = _without_people(kind, result)
        assert result.provenance
        # An experiment's request has filters too, which the methods state.
        request = {name: v for name, v in request.items() if name != "kind"} | result.provenance.request
        sha256 = result.provenance.data_sha256
        _pack_arguments(data, sha256, packing)
    packing.notes += [] if provenance.environment else [_EARLIER]
    if own := own_models(kind, request):
        packing.notes.append(
            f"A bundle holds no code, and so not that of the author's models: {', '.join(own)}."
        )
    outputs = _outputs(result, packing)
    manifest = Manifest(
        format=FORMAT,
        kind=kind.kind,
        called_as="request" if by_request else "function",
        created_at=timestamp(),
        versions={"chromalex": provenance.version, **provenance.environment},
        data_sha256=sha256,
        imports=packing.imports,
        sources=packing.named_sources(),
        experiments=[] if by_request else [*filter(None, map(provenance.request.get, ("id", "other")))],
        notes=packing.notes,
    )
    text = as_stored if as_stored and result is given else result.model_dump_json()
    members = {
        MANIFEST: manifest.model_dump_json(indent=1),
        "README.txt": readme(manifest, kind, result),
        METHODS: methods_text(manifest, request, result, data),
        REQUEST: json.dumps(request, ensure_ascii=False, indent=1 if len(str(request)) < 10_000 else None),
        RESULT: text,
    }
    return write_archive({name: each.encode() for name, each in members.items()} | outputs | packing.members)


def bundle_job(job_id: str, jobs: JobStore, library: Library) -> tuple[str, bytes]:
    """Gives a finished job's kind and bundle."""
    job = jobs.get(job_id)
    if job["kind"] not in ANALYSES:
        raise ConflictError("This job repeats a bundle, which is among its files already.")
    if job["result"] is None:
        raise ConflictError(f"A job that is {job['status']} has no result to bundle.")
    result = ANALYSES[job["kind"]].result.model_validate_json(job["result"])
    result.files.update({name: jobs.file(job_id, name) for name in job["files"]})
    with deleted_data_named(job, library, "to bundle it"):
        return job["kind"], make_bundle(result, lambda: library, job["finished_at"], job["result"])


def table_members(result: Result) -> dict[str, bytes]:
    tables = result.tables().items()
    return {f"tables/{safe_name(name)}.csv": to_csv(table) for name, table in tables if len(table)}


def own_models(kind: Kind, request: Mapping[str, Any]) -> list[str]:
    """The models of a request that are not Chromalex's."""
    asked = request.get("models") if kind.kind == "fit" else None
    return [str(name) for name in asked if name not in (*MODELS, "paper")] if isinstance(asked, list) else []


def _origin(result: object) -> tuple[Kind, Provenance]:
    if not isinstance(result, Result):
        raise InputError(f"result: give the result of an analysis, not {type(result).__name__}.")
    if not (provenance := result.provenance):
        raise InputError("result: this is only a part of a result. Bundle the whole.")
    request = provenance.request
    kind = ANALYSES.get(request.get("kind", "")) or _BY_FUNCTION.get(request.get("analysis", ""))
    if not kind or not isinstance(result, kind.result):
        raise InputError("result: it comes from an analysis of your own, and a bundle holds no code.")
    return kind, provenance


def _without_people(kind: Kind, result: Result) -> tuple[Result, Mapping[str, Any]]:
    """An experiment's means are computed again without who took part when, and what they read or wrote."""
    if (data := result.inputs()) is None:
        raise InputError(
            "result: it has been read from JSON or a pickle, and so no longer has its data. Run the analysis "
            "again, and bundle that result."
        )
    if kind not in AREAS["Experiments"]:
        return result, data
    assert result.provenance
    data = {name: value for name, value in data.items() if name != "participants"}
    if isinstance(design := data.get("design"), ExperimentDesign):
        data["design"] = ExperimentDesign(**design.model_dump(exclude={"texts"}))
    asked = result.provenance.request
    again = kind.function(
        **data, **{each.name: asked[each.name] for each in setting_parameters(kind.function)}
    )
    return again, again.inputs() or {}


def _pack_arguments(data: Mapping[str, Any], sha256: str, packing: Packing) -> None:
    saver = Saver(packing)
    text = Arguments(data={name: saver.save(value) for name, value in data.items()}).model_dump_json()
    loader = Loader(packing.members, saver.fresh.__getitem__)
    loaded = {name: loader.load(each) for name, each in Arguments.model_validate_json(text).data.items()}
    if data_sha256(loaded) != sha256:
        raise ConflictError(
            "result: its data have been changed since it was computed, or in a way that a bundle cannot "
            "record. Make them afresh from a file or a data frame, run the analysis again, and bundle that."
        )
    packing.members[ARGUMENTS] = text.encode()


def _outputs(result: Result, packing: Packing) -> dict[str, bytes]:
    outputs = table_members(result) | {
        f"files/{safe_name(name)}": each for name, each in result.files.items()
    }
    for name in result.figures():
        try:
            outputs[f"figures/{safe_name(name)}.svg"] = result.svg(name).encode()
        except Exception as error:  # one figure must not cost the whole bundle
            why = (
                error if isinstance(error, ChromalexError) else f"drawing it failed ({type(error).__name__})."
            )
            packing.notes.append(f"The figure “{name}” is left out: {why}")
    return outputs
