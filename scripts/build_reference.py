"""Writes docs/reference.md from the docstrings of the public names: `python -m scripts.build_reference`."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import BaseModel

import chromalex
from chromalex.io.settings import ImportSettings

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
_INTERNAL = ("hashed", "inputs", "of", "of_files", "snapshot", "with_inputs", "with_provenance")
_INTRODUCTION = """# Python reference

The public names, from their docstrings; `python -m scripts.build_reference` writes this page.
[The Python guide](python.md) shows them at work. Any other name is internal.
"""
_IMPORT_SETTINGS = """## Import settings

These say how [your files](file-formats.md) are read, in every interface.
"""


def reference() -> str:
    settings = "\n".join(_fields(ImportSettings)) + "\n"
    return "\n".join([_INTRODUCTION, *_module(chromalex), _IMPORT_SETTINGS, settings])


def _module(module: ModuleType) -> Iterator[str]:
    members = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
    yield f"## {module.__name__}\n\n{_prose(module)}\n"
    for name, member in members.items():
        if callable(member):
            yield from _entry(name, member)
    for member in filter(inspect.ismodule, members.values()):
        yield from _module(member)


def _entry(name: str, member: Any) -> Iterator[str]:
    is_record = inspect.isclass(member) and issubclass(member, BaseModel)
    plain = is_record or (inspect.isclass(member) and issubclass(member, Exception))
    yield f"### {name}\n"
    if not plain:
        yield f"`{name}{_signature(member)}`\n"
    if prose := _prose(member):
        yield f"{prose}\n"
    if inspect.isclass(member) and (lines := [*(_fields(member) if is_record else ()), *_methods(member)]):
        yield "\n".join(lines) + "\n"


def _fields(record: type[BaseModel]) -> Iterator[str]:
    bare = []
    for name, field in record.model_fields.items():
        if name == "provenance" and record is not chromalex.Result:
            continue
        is_setting = not (
            field.is_required() or field.default_factory or issubclass(record, chromalex.Result)
        )
        shown = f"`{name}={field.default!r}`" if is_setting else f"`{name}`"
        if field.description:
            yield f"- {shown}: {' '.join(field.description.split())}"
        else:
            bare.append(shown)
    if bare:
        yield f"- {', '.join(bare)}"


def _methods(owner: type) -> Iterator[str]:
    """Those that the package defines. What every result has is listed under `Result` alone."""
    inherited = set(dir(chromalex.Result)) if owner is not chromalex.Result else set()
    for name in sorted(set(dir(owner)) - inherited):
        member = inspect.getattr_static(owner, name)
        function = (
            getattr(member, "fget", None) or getattr(member, "func", None) or getattr(owner, name, None)
        )
        if (
            name[0] != "_"
            and name not in _INTERNAL
            and getattr(function, "__module__", "").startswith("chromalex")
            and function.__doc__
        ):
            is_call = inspect.isroutine(member) and not hasattr(member, "func")
            summary = " ".join(inspect.cleandoc(function.__doc__).partition("\n\n")[0].split())
            yield f"- `{name}{_signature(function) if is_call else ''}`: {summary}"


def _signature(function: Any) -> str:
    """Names and defaults, without the annotations, which an editor shows and which would crowd the page."""
    signature = inspect.signature(function)
    parameters = [
        each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"
    ]
    text = str(signature.replace(parameters=parameters, return_annotation=signature.empty))
    return re.sub(r"=([A-Z]\w+)\([^()]*\)", r"=\1()", text)


def _prose(member: Any) -> str:
    """A docstring as Markdown, with its arguments as a list and its examples as code."""
    text = inspect.cleandoc(member.__doc__ or "").replace("Args:\n", "")
    text = re.sub(r"^    (\w+): ", r"- `\1`: ", re.sub(r"\n {8}(?=\S)", " ", text), flags=re.MULTILINE)
    return re.sub(
        r"^>>> .*", lambda example: f"```pycon\n{example[0]}\n```", text, flags=re.MULTILINE | re.DOTALL
    )


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
