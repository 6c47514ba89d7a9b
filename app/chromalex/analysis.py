"""Makes a typed function an analysis: its settings are checked, and its result says where it came from.

An analysis takes its data as positional parameters and its settings as keyword-only ones. The settings are
declared once, in the signature, and described once, under `Args:` in the docstring.
"""

import inspect
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from types import NoneType, UnionType
from typing import Annotated, Any, ParamSpec, TypeVar, Union, get_args, get_origin

from pydantic import ConfigDict, Field

from chromalex.digest import data_sha256
from chromalex.errors import InputError
from chromalex.result import Provenance, Result, environment
from chromalex.schema import Input, Record, RequestRecord, record_type, validated
from chromalex.version import __version__

Parameters = ParamSpec("Parameters")
AnyResult = TypeVar("AnyResult", bound=Result)

_ARGUMENT = re.compile(r"^    (\w+): (.*(?:\n {8}.*)*)", re.MULTILINE)
_depth: ContextVar[int] = ContextVar("running_analyses", default=0)
_listeners: ContextVar[tuple[dict[str, Any], ...]] = ContextVar("derived_settings", default=())


class Options(Input):
    """Options are settings that several analyses share. In a request, they stand beside the other fields."""

    model_config = ConfigDict(frozen=True)


def analysis(function: Callable[Parameters, AnyResult]) -> Callable[Parameters, AnyResult]:
    """Decorates a function that returns a `Result`. One that another analysis calls gets no provenance."""

    @wraps(function)
    def checked(*args: Parameters.args, **kwargs: Parameters.kwargs) -> AnyResult:
        names = [each.name for each in data_parameters(function)]
        data = inspect.Signature(data_parameters(function)).bind(
            *args, **{name: kwargs[name] for name in names if name in kwargs}
        )
        data.apply_defaults()
        given = data.arguments
        _check_data(function, given)
        _check_grouped(function, kwargs)
        settings = validated(_settings_record(function), {n: v for n, v in kwargs.items() if n not in names})
        token = _depth.set(_depth.get() + 1)
        try:
            with derived_settings() as derived:
                result = function(**given, **dict(settings))  # type: ignore[call-arg]
        finally:
            _depth.reset(token)
        if _depth.get():
            return result
        request = {"analysis": function.__name__, **settings.model_dump(mode="json"), **derived}
        provenance = Provenance(
            request=request,
            seed=request.get("seed"),
            version=__version__,
            data_sha256=data_sha256(given),
            import_notes=list(dict.fromkeys(_import_notes(given))),
            environment=environment(),
        )
        # A notebook goes on to add columns to its data, which must not change what the result was made from.
        kept = {name: each.snapshot() if hasattr(each, "snapshot") else each for name, each in given.items()}
        return result.with_provenance(provenance).with_inputs(kept)

    return checked


def record_settings(**settings: float | str) -> None:
    """Puts in the running analysis's provenance the defaults that it has derived from other settings."""
    for derived in _listeners.get() if _depth.get() == 1 else ():
        derived.update(settings)


@contextmanager
def derived_settings() -> Iterator[dict[str, Any]]:
    """Collects what the outermost analysis called within gives to `record_settings`."""
    derived: dict[str, Any] = {}
    token = _listeners.set((*_listeners.get(), derived))
    try:
        yield derived
    finally:
        _listeners.reset(token)


@cache
def parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return list(inspect.signature(function, eval_str=True).parameters.values())


def data_parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return [each for each in parameters(function) if each.kind is not each.KEYWORD_ONLY]


def setting_parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return [each for each in parameters(function) if each.kind is each.KEYWORD_ONLY]


def setting_fields(function: Callable[..., Any]) -> dict[str, Any]:
    """The function's settings as fields for `record_type`, with their descriptions."""
    section = (inspect.getdoc(function) or "").partition("\nArgs:\n")[2].partition("\n\n")[0]
    described = {name: " ".join(text.split()) for name, text in _ARGUMENT.findall(section)}
    return {
        each.name: (
            Annotated[each.annotation, Field(description=described[each.name])]
            if each.name in described
            else each.annotation,
            ... if each.default is each.empty else each.default,
        )
        for each in setting_parameters(function)
    }


@cache
def _settings_record(function: Callable[..., Any]) -> type[Record]:
    return record_type(function.__name__, RequestRecord, setting_fields(function))


def _check_data(function: Callable[..., Any], given: Mapping[str, object]) -> None:
    """A bare data frame in place of a data object would otherwise fail far from its cause."""
    for parameter in data_parameters(function):
        hint = parameter.annotation
        allowed = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        plain = all(isinstance(each, type) and not get_origin(each) for each in allowed)
        if plain and not isinstance(value := given[parameter.name], allowed):
            wanted = " or ".join(each.__name__ for each in allowed if each is not NoneType)
            given_type = type(value).__name__
            how = (
                f" Make one with chromalex.{allowed[0].__name__}(frame, ...)."
                if given_type == "DataFrame" and hasattr(allowed[0], "read")
                else ""
            )
            raise InputError(f"{parameter.name}: this takes {wanted}, and was given {given_type}.{how}")


def _check_grouped(function: Callable[..., Any], given: Collection[str]) -> None:
    """A request has the members of a group of options as its own fields, so people try that here too."""
    own = {each.name for each in parameters(function)}
    for each in setting_parameters(function):
        if inspect.isclass(group := each.annotation) and issubclass(group, Options):
            for name in given:
                if name in group.model_fields and name not in own:
                    raise InputError(f"{name}: give it as {each.name}={group.__name__}({name}=...).")


def _import_notes(data: object) -> Iterable[str]:
    if isinstance(data, Mapping | list | tuple):
        for item in data.values() if isinstance(data, Mapping) else data:
            yield from _import_notes(item)
    else:
        yield from getattr(data, "import_notes", ())
