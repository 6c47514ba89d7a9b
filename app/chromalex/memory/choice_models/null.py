"""The null model of choices."""

from dataclasses import dataclass

from chromalex.memory.choice_models.base import ChoiceModel
from chromalex.memory.models.base import Values
from chromalex.memory.traced import Array, Space, jnp


@dataclass(frozen=True)
class Null(ChoiceModel):
    """Accuracy depends only on how far apart the pair is (Eq 16 with no bias)."""

    name = "null"
    title = "Null"
    citation = "Cibelli, Xu, Austerweil, Griffiths and Regier (2016)"

    def log_odds(self, p: Values, pairs: Values, space: Space) -> Array:
        return p["similarity_scale"] * jnp.abs(pairs["step"])
