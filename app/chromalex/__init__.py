"""Chromalex: a workbench for research on color memory and color naming."""

from importlib import import_module
from typing import Any

from chromalex.errors import ChromalexError
from chromalex.tables import to_csv
from chromalex.version import __version__

_FROM_WORKBENCH = (
    "add_dataset",
    "add_source",
    "delete_dataset",
    "fetch_source",
    "list_datasets",
    "preview_dataset",
    "run",
)
__all__ = ["ChromalexError", "__version__", "to_csv", *_FROM_WORKBENCH]


def __getattr__(name: str) -> Any:
    # On first use, so that the command line and the certificate checker need not load every analysis.
    if name in _FROM_WORKBENCH:
        return getattr(import_module("chromalex.service.workbench"), name)
    raise AttributeError(f"module 'chromalex' has no attribute {name!r}")
