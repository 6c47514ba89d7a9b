"""Writes a proof as the NumPy archive that `chromalex.checker` reads."""

import io
import zipfile
from typing import Any

import numpy as np

from chromalex.arrays import Ints
from chromalex.color.colorimetry import ColorSpace
from chromalex.partitions.bounds.proof import Proof

FORMAT = 1


def certificate_arrays(
    proof: Proof, labels: Ints, *, on_chips: bool = False, color_space: ColorSpace = "cielab"
) -> dict[str, Any]:
    """`labels` is the proof's best partition, numbered as the reader will see it elsewhere."""
    objective = proof.instance.objective
    arrays: dict[str, Any] = {
        "format": FORMAT,
        "points": objective.points,
        "on_chips": on_chips,
        "color_space": color_space,
        "k": proof.instance.k,
        "similarity_scale": objective.scale,
        "s_weight": objective.s_weight,
        "labels": labels,
        "w": proof.best.w,
        "upper_bound": proof.upper_bound,
        "leaves": len(proof.leaves),
    }
    for number, leaf in enumerate(proof.leaves):
        cuts = leaf.witness.cuts
        parts = {
            "decisions": np.array(leaf.decisions, np.int64).reshape(-1, 3),
            "factor": leaf.witness.factor,
            "cut_sizes": cuts.sizes,
            "cut_members": cuts.members,
            "cut_coefficients": cuts.coefficients,
            "cut_least": cuts.least(proof.instance.k).astype(np.int32),
            "multipliers": cuts.multipliers,
        }
        arrays |= {f"{number}/{name}": array for name, array in parts.items()}
    return arrays


def pack(arrays: dict[str, Any]) -> bytes:
    """As `numpy.savez_compressed`, but at the quickest level: most of the bytes are incompressible digits."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return packed.getvalue()
