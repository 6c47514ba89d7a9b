"""Computes data/chips.csv and data/spectra.json: `python -m scripts.build_colors`.

The chips' numbering and Munsell notations are the palette's definition, and are read from chips.csv itself.
"""

import csv
import json
from dataclasses import asdict

import numpy as np

from chromalex.assets import asset_path
from chromalex.color.colorimetry import xyy_to_lab
from chromalex.color.display import in_gamut, lab_to_srgb, srgb_to_hex
from chromalex.color.munsell import parse_notation
from chromalex.color.renotation import munsell_to_xyy
from chromalex.color.spectrum import STUDIES_2_AND_3, STUDY_1, compute_spectrum


def chip_table() -> str:
    with asset_path("data", "chips.csv").open(encoding="utf-8", newline="") as file:
        palette = list(csv.DictReader(file))
    lab = xyy_to_lab(np.array([munsell_to_xyy(parse_notation(chip["munsell"])) for chip in palette]))
    srgb = lab_to_srgb(lab)
    lines = ["number,row,column,munsell,L,a,b,hex,in_gamut"]
    for chip, color, hex_color, shown in zip(palette, lab, srgb_to_hex(srgb), in_gamut(srgb), strict=True):
        definition = [chip[name] for name in ("number", "row", "column", "munsell")]
        coordinates = [f"{axis:z.8f}" for axis in color]
        lines.append(",".join([*definition, *coordinates, hex_color, str(shown).lower()]))
    return "\n".join(lines) + "\n"


def spectra() -> str:
    computed = [asdict(compute_spectrum(*definition)) for definition in (STUDY_1, STUDIES_2_AND_3)]
    return json.dumps(computed, default=np.ndarray.tolist) + "\n"


if __name__ == "__main__":
    asset_path("data", "chips.csv").write_text(chip_table(), encoding="utf-8")
    asset_path("data", "spectra.json").write_text(spectra(), encoding="utf-8")
