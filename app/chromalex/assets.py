"""Locates the files shipped with the package: data tables, the dashboard and the migrations."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds them inside the package; a checkout holds them beside app/.
_ROOT = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parents[1]


def asset_path(*parts: str) -> Path:
    return _ROOT.joinpath(*parts)
