"""How a validator's findings are worded: for a program's author, and for somebody at a form."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from chromalex.errors import Fault, InputError, as_sentence

_SHOWN = 5
_PLAIN = {
    "missing": "A value is missing",
    "string_too_short": "Use at least {min_length:,} characters",
    "string_too_long": "Use at most {max_length:,} characters",
    "string_pattern_mismatch": "This is not in the form that is asked for",
    "too_short": "List at least {min_length:,}",
    "too_long": "List at most {max_length:,}, not {actual_length}",
    "greater_than": "This must be more than {gt:,.10g}",
    "greater_than_equal": "This must be at least {ge:,.10g}",
    "less_than": "This must be less than {lt:,.10g}",
    "less_than_equal": "This must be at most {le:,.10g}",
    **dict.fromkeys(["float_type", "float_parsing", "finite_number"], "Give a number"),
    **dict.fromkeys(["int_type", "int_parsing", "int_from_float"], "Give a whole number"),
}


def refusal(problems: Iterable[Mapping[str, Any]]) -> InputError:
    """Pydantic's errors as one, whose sentences each start with the field."""
    found = {_describe(problem): problem for problem in _as_meant(list(problems))}
    shown, more = list(found)[:_SHOWN], len(found) - _SHOWN
    error = InputError(" ".join(shown) + (f" There are {more} more problems." if more > 0 else ""))
    # A union fails once for each of its members, and the first says enough.
    first = {tuple(_steps(found[sentence])): found[sentence] for sentence in reversed(shown)}
    error.faults = [_fault(problem) for problem in reversed(first.values())]
    return error


def is_type_name(step: str) -> bool:
    """The members of a union appear in an error's path under generated names, such as "list[float]"."""
    return "[" in step or step.startswith("constrained-") or step in ("float", "int", "str")


def _as_meant(problems: Sequence[Mapping[str, Any]], depth: int = 0) -> Iterator[Mapping[str, Any]]:
    """Of a union's members, keeps the one of the value's shape that finds least wrong, if there is one."""
    by_step = defaultdict(list)
    for problem in problems:
        by_step[tuple(problem["loc"][depth : depth + 1])].append(problem)
    yield from by_step.pop((), [])
    if depth and any(isinstance(step, str) and is_type_name(step) and step != "[key]" for (step,) in by_step):
        alike = [own for own in by_step.values() if any(len(each["loc"]) > depth + 1 for each in own)]
        for own in [min(alike, key=len)] if alike else by_step.values():
            unnamed = [{**each, "loc": (*each["loc"][:depth], *each["loc"][depth + 1 :])} for each in own]
            yield from _as_meant(unnamed, depth)
    else:
        for own in by_step.values():
            yield from _as_meant(own, depth + 1)


def _steps(problem: Mapping[str, Any]) -> Sequence[int | str]:
    return [step for step in problem["loc"] if isinstance(step, int) or not is_type_name(step)]


def _message(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "extra_forbidden":
        return "Not a known field. Check its spelling, or remove it"
    if problem["type"] == "model_type":  # Pydantic would name a class of ours
        return "Input should be a valid dictionary"
    if problem["type"] in ("too_short", "too_long"):  # Pydantic's own words are about its validation
        return _PLAIN[problem["type"]].format_map(problem["ctx"])
    return str(problem["msg"]).removeprefix("Value error, ").rstrip(".")


def _describe(problem: Mapping[str, Any]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:60]}" for step in _steps(problem))
    field, message = "".join(steps).lstrip("."), _message(problem)
    return f"{message}." if not field or message.startswith(f"{field}:") else f"{field}: {message}."


def _fault(problem: Mapping[str, Any]) -> Fault:
    plain = _PLAIN.get(problem["type"], "").format_map(problem.get("ctx", {}))
    if problem["type"] == "string_too_short" and problem["ctx"]["min_length"] == 1:
        plain = "This cannot be empty"
    said = Fault.of(plain or re.sub(r"^Input should\b", "This must", _message(problem)))
    steps = list(_steps(problem))
    # A field's own validator may name it again.
    return said._replace(message=f"{as_sentence(said.message)}.").under(
        *steps[:-1] if steps[-1:] == [said.field] else steps
    )
