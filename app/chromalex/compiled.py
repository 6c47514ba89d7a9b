"""Compiles numeric kernels with numba, on first call, into the user's cache folder.

A kernel may call only kernels of its own file: numba does not notice that another file has changed.
"""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event
from numba.extending import intrinsic

from chromalex.assets import cache_path
from chromalex.stopping import stop_if_abandoned

Function = TypeVar("Function", bound=Callable[..., Any])

if not numba.config.CACHE_DIR and (_folder := cache_path("numba")):
    # The environment as well as the setting, because numba reloads one from the other.
    numba.config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = str(_folder)


def kernel(function: Function) -> Function:
    """Serial, GIL-free and cached, with strict floating-point arithmetic."""
    return _compile(function)


def vector_kernel(function: Function) -> Function:
    """As `kernel`, but free to reorder sums so that loops vectorise. Inputs must be finite."""
    return _compile(function, fastmath=True)


def inner_kernel(function: Function) -> Function:
    """As `kernel`, for a hot step that allocates nothing: it skips reference counting on its arrays."""
    return _compile(function, _nrt=False)


@intrinsic  # type: ignore[untyped-decorator]
def is_set(_: Any, flag: Any) -> Any:
    """Whether a `stop_flag` is set, inside a kernel. The compiler could hoist a plain read out of a loop."""

    def read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(flag)(context, builder, arguments[0])
        byte = builder.load_atomic(array.data, "monotonic", 1)
        return builder.icmp_unsigned("!=", byte, byte.type(0))

    return numba.boolean(flag), read


def _compile(function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        dispatcher._cache = _OptionalCache(function)
    return cast(Function, dispatcher)


class _OptionalCache(caching.FunctionCache):  # type: ignore[misc]
    """The cache of `cache=True`, except that a full disk or another user's files only cost a compilation."""

    def _guard_against_spurious_io_errors(self) -> AbstractContextManager[None]:
        return suppress(OSError)


class _StopBetweenPasses(event.Listener):  # type: ignore[misc]
    """Compiling takes many seconds, so an abandoned chunk leaves that too."""

    def on_start(self, _: Any) -> None:
        stop_if_abandoned()

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:run_pass", _StopBetweenPasses())
