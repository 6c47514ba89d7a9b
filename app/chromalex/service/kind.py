"""An analysis as a kind of request, whose fields are derived from the function's signature.

Each of the function's data parameters has a resolver: a function of the library, whose own keyword-only
parameters, such as a dataset's id, are fields of the request too. Its other positional parameters are given
the data of those names that were resolved before it.
"""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from chromalex.analysis import Options, data_parameters, derived_settings, setting_fields, setting_parameters
from chromalex.result import Provenance, Result
from chromalex.running import checks_only, using
from chromalex.schema import Record, RequestRecord, record_type, validated
from chromalex.service.store.library import Library, Reads
from chromalex.work import Work

Resolver = Callable[..., Any]

_RESOLVERS: dict[object, Resolver] = {}


def usual_resolver(resolver: Resolver) -> Resolver:
    """Decorates the resolver for every data parameter of its return type, unless a kind names another."""
    _RESOLVERS[inspect.signature(resolver).return_annotation] = resolver
    return resolver


class Kind:
    """A kind names an analysis for HTTP, the command line and `chromalex.run`.

    With a `route` such as "GET /languages/{id}" it answers at once, in the server: it must be quick and use
    no compiled kernel, so that compiling never blocks a page. Without one it is a job.
    """

    def __init__(
        self, kind: str, function: Callable[..., Result], route: str | None = None, **resolvers: Resolver
    ) -> None:
        self.kind, self.function, self.route, self._resolvers = kind, function, route, resolvers
        self.result: type[Result] = inspect.signature(function).return_annotation
        summary, _, rest = (inspect.getdoc(function) or "").partition("\n\n")
        self.summary = " ".join(summary.split())
        self.description = re.split(r"^Args:|^>>>", rest, flags=re.MULTILINE)[0].strip()

    @cached_property
    def resolvers(self) -> dict[str, Resolver]:
        data = data_parameters(self.function)
        return {each.name: self._resolvers.get(each.name) or _RESOLVERS[each.annotation] for each in data}

    @cached_property
    def request(self) -> type[Record]:
        fields: dict[str, Any] = {}
        for function in (*self.resolvers.values(), self.function):
            groups = _option_groups(function)
            for name, definition in setting_fields(function).items():
                members = groups[name].model_fields if name in groups else None
                fields |= (
                    {n: (f.annotation, f) for n, f in members.items()} if members else {name: definition}
                )
        return record_type(f"{self.kind.title().replace('-', '')}Request", RequestRecord, fields)

    def check(self, request: Record, data: Mapping[str, Any]) -> dict[str, Any]:
        """Refuses now what would otherwise fail only once the job runs, and gives the fields to queue."""
        with derived_settings() as derived, checks_only():
            self._call(request, data)
        return request.model_dump(mode="json") | derived

    def execute(self, request: Record, library: Library, work: Work) -> Result:
        return self.run(request, *self.read(request, library), work)

    def read(self, request: Record, library: Library) -> tuple[dict[str, Any], Reads]:
        """The function's data, by parameter, and where in the home they came from."""
        fields, library = dict(request), library.noting(reads := Reads())
        data: dict[str, Any] = {}
        for name, resolver in self.resolvers.items():
            earlier = [data[each.name] for each in data_parameters(resolver)[1:] if each.name in data]
            data[name] = resolver(library, *earlier, **_arguments(resolver, fields))
        return data, reads

    def run(self, request: Record, data: Mapping[str, Any], reads: Reads, work: Work) -> Result:
        """The one path from a request to a result, whichever interface it came through."""
        with derived_settings() as derived, using(work):
            result = self._call(request, data)
        assert result.provenance is not None
        provenance = Provenance(
            request={"kind": self.kind, **request.model_dump(mode="json"), **derived},
            seed=getattr(request, "seed", None),
            version=result.provenance.version,
            data_sha256=result.provenance.data_sha256,
            environment=result.provenance.environment,
            import_notes=reads.notes,
        )
        return result.with_provenance(provenance)

    def _call(self, request: Record, data: Mapping[str, Any]) -> Result:
        return self.function(**data, **_arguments(self.function, dict(request)))


def _option_groups(function: Callable[..., Any]) -> dict[str, type[Options]]:
    hints = {each.name: each.annotation for each in setting_parameters(function)}
    return {name: hint for name, hint in hints.items() if inspect.isclass(hint) and issubclass(hint, Options)}


def _arguments(function: Callable[..., Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    groups = {
        name: validated(group, {member: fields[member] for member in group.model_fields})
        for name, group in _option_groups(function).items()
    }
    return {
        each.name: groups[each.name] if each.name in groups else fields[each.name]
        for each in setting_parameters(function)
    }
