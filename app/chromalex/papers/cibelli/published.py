"""A recomputed number beside the one that Cibelli et al. (2016) print."""

from chromalex.legacy import Request
from chromalex.schema import Record


class CibelliRequest(Request):
    pass


class CibelliRow(Record):
    label: str
    published: float | None
    computed: float | None
    printed: str | None = None
    """The published value with the digits that the paper gives."""
    agrees: bool | None = None
    """Whether the computed value rounds to the printed one."""
    note: str | None = None


def beside(
    label: str, computed: float | None, printed: str | None = None, note: str | None = None
) -> CibelliRow:
    """A printed whole number has three significant digits, as in Table 1."""
    agrees = None
    if printed and computed is not None:
        decimals = len(printed.partition(".")[2]) or 3 - len(printed)
        agrees = bool(round(computed, decimals) == float(printed))
    published = float(printed) if printed else None
    return CibelliRow(
        label=label, published=published, computed=computed, printed=printed, agrees=agrees, note=note
    )
