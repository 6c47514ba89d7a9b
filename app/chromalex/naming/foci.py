"""The best example of each of a language's categories."""

from typing import Literal

import numpy as np

from chromalex.arrays import Floats
from chromalex.naming.language import Language
from chromalex.naming.modemap import tally
from chromalex.partitions.objective import squared_distances
from chromalex.partitions.summary import centroids

FocusBasis = Literal["picked", "agreement", "centroid"]


def focal_chips(language: Language, lab: Floats) -> list[tuple[int, FocusBasis]]:
    """For each category, the index of its focal chip and the best evidence that there was for it.

    That is the chip that speakers picked most as the term's best example; failing that, the category's
    chip with the most agreement; failing that, any of its chips. Ties go to the one nearest its centroid.
    """
    distances = squared_distances(centroids(lab, language.labels), lab)
    data, proportions = language.data, language.proportions
    picks = tally(data.foci, len(data.terms))[:, language.columns] if data and data.foci else None
    foci: list[tuple[int, FocusBasis]] = []
    for label, distance in enumerate(distances):
        member = language.labels == label
        basis: FocusBasis
        if picks is not None and picks[:, label].any():
            basis, evidence = "picked", picks[:, label]
        elif proportions is not None and np.ptp(proportions[member, label]) > 0:
            basis, evidence = "agreement", member * proportions[:, label]
        else:
            basis, evidence = "centroid", member
        foci.append((int(np.where(evidence == evidence.max(), distance, np.inf).argmin()), basis))
    return foci
