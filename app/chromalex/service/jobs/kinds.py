"""Every kind of job: the analyses that have no route, and the repeat of a bundle."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, Protocol

import chromalex
from chromalex.assets import asset_path
from chromalex.digest import data_sha256
from chromalex.result import Result, environment
from chromalex.schema import validated
from chromalex.service.bundles.contents import Contents
from chromalex.service.bundles.making import ENDING
from chromalex.service.bundles.repeating import Repetition, check_repeatable, repeat
from chromalex.service.jobs.titles import Names, kind_words, title
from chromalex.service.kind import Kind
from chromalex.service.registry import ANALYSES
from chromalex.service.store.jobs import Label
from chromalex.service.store.library import Library
from chromalex.work import Work

Fields = dict[str, Any]
Files = Mapping[str, bytes]

BUNDLE_FILE = f"bundle{ENDING}"


@dataclass(frozen=True)
class Prepared:
    """A prepared job has read its data. Two that have one fingerprint give the same result."""

    request: Fields
    fingerprint: str
    datasets: dict[str, str]
    """The name of each stored dataset that it read, by id."""
    run: Callable[[Work], Result]


class JobKind(Protocol):
    name: str
    result: type[Result]
    inputs: tuple[str, ...]
    """The files that are submitted with the request, and kept among the job's."""

    def prepare(self, fields: Fields, files: Files, library: Library, *, check: bool) -> Prepared:
        """Reads the data. With `check`, it refuses now what would otherwise fail only once the job runs."""

    def title(self, fields: Fields, names: Names) -> str: ...


class _Analysis:
    inputs: tuple[str, ...] = ()

    def __init__(self, kind: Kind) -> None:
        self._kind, self.name, self.result = kind, kind.kind, kind.result

    def prepare(self, fields: Fields, files: Files, library: Library, *, check: bool) -> Prepared:
        request = validated(self._kind.request, fields)
        data, reads = self._kind.read(request, library)
        checked = self._kind.check(request, data) if check else fields
        stored = library.versions(reads.datasets)
        return Prepared(
            checked,
            _fingerprint(self.name, checked, _program(), data_sha256(data), stored, vars(reads)),
            {key: version[0] for key, version in stored.items()},
            partial(self._kind.run, request, data, reads),
        )

    def title(self, fields: Fields, names: Names) -> str:
        return title(self._kind, fields, names)


class _Repeat:
    name = "repeat"
    result: type[Result] = Repetition
    inputs: tuple[str, ...] = (BUNDLE_FILE,)

    def prepare(self, fields: Fields, files: Files, library: Library, *, check: bool) -> Prepared:
        contents = Contents(files[BUNDLE_FILE])
        check_repeatable(contents, library.sources)
        # The request lists the bundle's datasets, so that erasing an experiment's answers finds this copy.
        datasets = [entry.id for entry in contents.manifest.imports if entry.id]
        datasets += [f"{each}-means" for each in contents.manifest.experiments]
        request = {"analysis": contents.kind.kind, "bundle": fields["bundle"], "datasets": datasets}
        fingerprint = _fingerprint(
            self.name, request, _program(), hashlib.sha256(files[BUNDLE_FILE]).hexdigest()
        )
        run = partial(repeat, contents, library.sources, scratch=library.scratch)
        return Prepared(request, fingerprint, {}, run)

    def title(self, fields: Fields, names: Names) -> str:
        return f"{kind_words(self.name)[0]} of {fields['bundle']}"


_ALL: list[JobKind] = [*(_Analysis(kind) for kind in ANALYSES.values() if kind.route is None), _Repeat()]
JOB_KINDS = {kind.name: kind for kind in _ALL}


def earlier_label(kind: str, fields: Fields, result: str | None, names: Names) -> Label:
    """Labels a job from before there were labels. What its data were is not known, so it is never reused."""
    names = names.anew()
    # Only its result shows which uploads a frontier took, and it has import notes even of those it left out.
    found = json.loads(result) if result and kind == "frontier" else {}
    for language in (*found.get("languages", ()), *found.get("left_out", ())):
        names.of(language["id"], "language")
    return Label(JOB_KINDS[kind].title(fields, names), _fingerprint(kind, fields), names.datasets)


def _fingerprint(*parts: object) -> str:
    # A default may be written 1 where a request gives 1.0.
    return hashlib.sha256(ascii(json.loads(json.dumps(parts), parse_int=float)).encode()).hexdigest()


@cache
def _program() -> str:
    """A hash of the code, its data and its libraries' versions: one version number can cover several."""
    sources = sorted([*Path(chromalex.__file__).parent.rglob("*.py"), *asset_path("data").glob("*.*")])
    return data_sha256([environment(), [hashlib.sha256(path.read_bytes()).digest() for path in sources]])
