"""The base of every validated record."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    ValidationError,
    create_model,
    model_validator,
)

from chromalex import startup
from chromalex.refusals import is_type_name, refusal

Seed = Annotated[int, Field(ge=0, lt=2**32, description="Fixes every random draw, to make a run repeatable.")]
Name = Annotated[str, Field(min_length=1, max_length=200)]
AnyModel = TypeVar("AnyModel", bound=BaseModel)


class Record(BaseModel):
    """A record refuses unknown fields, NaN and infinity: a value that is undefined is None."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, use_attribute_docstrings=startup.describes_fields
    )


class RequestRecord(Record):
    """A request takes a single value for a list of one, at any depth. R cannot tell the two apart."""

    @model_validator(mode="wrap")
    @classmethod
    def _take_one_for_a_list(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        try:
            return validate(given)
        except ValidationError as refusal:
            paths = [problem["loc"] for problem in refusal.errors() if problem["type"] == "list_type"]
            if not paths or not isinstance(given, dict):
                raise
            listed = reduce(_in_a_list, paths, given)
            if not any(is_type_name(str(path[-1])) for path in paths):
                return validate(listed)
            # The value may have been meant for another member of a union, as the first refusal says.
            with suppress(ValidationError):
                return validate(listed)
            raise


def _in_a_list(value: Any, path: Sequence[int | str]) -> Any:
    """Copies the value, with the number or text at the path's end in a list. Unions add steps to a path."""
    if isinstance(value, str | int | float):
        return [value]
    for at, step in enumerate(path, 1):
        if (isinstance(value, dict) and step in value) or (isinstance(value, list) and isinstance(step, int)):
            changed: Any = value.copy()
            changed[step] = _in_a_list(changed[step], path[at:])
            return changed
    return value


class Input(RequestRecord):
    """An input is a record that users build themselves, so a wrong field is refused as any other input is."""

    if not TYPE_CHECKING:  # type checkers derive the signature from the fields

        def __init__(self, /, **fields):
            try:
                super().__init__(**fields)
            except ValidationError as error:
                raise refusal(error.errors()) from None

        # Otherwise pydantic would call it for a nested record too, and lose the path to the wrong field.
        __init__.__pydantic_base_init__ = True


def record_type(name: str, base: type[AnyModel], fields: Mapping[str, Any]) -> type[AnyModel]:
    """A new subclass of `base` with more fields, each a type and its default."""
    # It has no source to read docstrings from, and looking for one takes pydantic 8 ms.
    return create_model(name, __base__=base, __cls_kwargs__={"use_attribute_docstrings": False}, **fields)


def validated(record: type[AnyModel], fields: Mapping[str, Any]) -> AnyModel:
    """The record with those fields, or an InputError that names each wrong one."""
    try:
        return record.model_validate(fields)
    except ValidationError as error:
        raise refusal(error.errors()) from None
