"""Compiles numeric kernels with numba, on first call, into the user's cache folder.

A kernel may call only kernels of its own file: numba does not notice that another file has changed.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

if not numba.config.CACHE_DIR:
    # The environment as well as the setting, because numba reloads one from the other.
    _cache = str(Path(platformdirs.user_cache_dir("chromalex"), "numba"))
    numba.config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = _cache


def kernel(function: Function) -> Function:
    """Serial, GIL-free and cached, with strict floating-point arithmetic."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def vector_kernel(function: Function) -> Function:
    """As `kernel`, but free to reorder sums so that loops vectorise. Inputs must be finite."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=True)(function))


def inner_kernel(function: Function) -> Function:
    """As `kernel`, for a hot step that allocates nothing: it skips reference counting on its arrays."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))
