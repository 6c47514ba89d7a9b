"""The numbers that Cibelli et al. (2016) print, and a recomputed number beside one of them."""

import numpy as np

from chromalex.memory.presets import PRESETS, HuePairs, hue_pairs
from chromalex.schema import Record

# Printed values are text, because their digits say how closely a recomputed value has to agree.
TABLE_1_LL = {"simultaneous": ("2530", "2290", "2510", "2590"), "delayed": ("1860", "1650", "1900", "1980")}
TABLE_1_MSE = {
    "simultaneous": ("0.00011", "0.00057", "0.00015", "0.00008"),
    "delayed": ("0.00099", "0.00160", "0.00061", "0.00042"),
}
ANOVA_F = {"condition": "61.61", "hue": "4.565", "interaction": "3.763"}
# By comparison, then by the printed row (whose data) and column (whose model).
TABLE_2 = {
    "berinmo": {
        ("berinmo", "berinmo"): "0.0017",
        ("berinmo", "english"): "0.0080",
        ("english", "berinmo"): "0.0019",
        ("english", "english"): "0.0006",
    },
    "himba": {
        ("himba", "himba"): "0.0022",
        ("himba", "english"): "0.0039",
        ("english", "himba"): "0.0029",
        ("english", "english"): "0.0008",
    },
}
FIGURE_9_MSE = {"english": "0.00002", "berinmo": "0.00055", "himba": "0.00087"}

# Study 2's accuracies, by comparison and speakers: across and within green-blue, then across and within the
# other language's boundary. Roberson et al. (2000), Table 11, out of 16; Roberson et al. (2005), Table 6.
STUDY_2_OBSERVED = {
    ("berinmo", "berinmo"): np.array([9.5, 8.88, 12.63, 10.25]) / 16,
    ("berinmo", "english"): np.array([13.38, 11.38, 11.5, 12.63]) / 16,
    ("himba", "himba"): np.array([0.59, 0.61, 0.81, 0.65]),
    ("himba", "english"): np.array([0.74, 0.63, 0.73, 0.7]),
}
STUDY_2_SE = {
    ("berinmo", "berinmo"): np.array([0.38, 0.52, 0.26, 0.73]) / 16,
    ("berinmo", "english"): np.array([0.71, 0.42, 0.42, 0.53]) / 16,
}

_TABLE_5_ENGLISH = hue_pairs("5B-2.5B 5B-10BG 5BG-2.5BG 5BG-10G 7.5BG-5BG 2.5B-7.5BG 10BG-7.5BG 10BG-5BG")
# Two pairs that the released code has in place of the printed ones.
_RELEASED_PAIRS = {
    ("english", ("5BG", "2.5BG")): ("5BG", "2.5B"),
    ("berinmo", ("10Y", "5GY")): ("5GY", "10GY"),
}


def stimulus_pairs(study: int, language: str, released: bool) -> HuePairs:
    """The four pairs within a category, then the four across, at a language's boundary (Tables 5 and 6)."""
    pairs = _TABLE_5_ENGLISH if (study, language) == (2, "english") else PRESETS[language].pairs
    return tuple(_RELEASED_PAIRS.get((language, pair), pair) for pair in pairs) if released else pairs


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


def agreement(rows: list[CibelliRow]) -> list[str]:
    """The headline of a study."""
    checked = [row.agrees for row in rows if row.agrees is not None]
    missing = sum(bool(row.printed) for row in rows) - len(checked)
    line = f"{sum(checked)} of {len(checked)} recomputed values agree with the paper to its printed digits"
    return [line + f"; {missing} more need the responses" * bool(missing)]
