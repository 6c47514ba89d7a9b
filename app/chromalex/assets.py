"""Locates the files shipped with the package (data, the dashboard, migrations) and the user's cache."""

from contextlib import suppress
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds them inside the package; a checkout holds them beside app/.
_ROOT = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parents[1]


def asset_path(*parts: str) -> Path:
    return _ROOT.joinpath(*parts)


def cache_path(name: str) -> Path | None:
    """A place in the user's cache folder, unless the user has none."""
    # With no home folder platformdirs raises, or leaves the "~" in the path, depending on its version.
    with suppress(RuntimeError):
        if (path := Path(platformdirs.user_cache_dir("chromalex"), name)).is_absolute():
            return path
    return None
