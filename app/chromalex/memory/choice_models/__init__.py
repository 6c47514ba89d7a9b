"""The models of two-alternative forced choice, one to a file, and which of them a fit is asked for."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from chromalex.memory.choice_models.adjustment import Named
from chromalex.memory.choice_models.base import ChoiceModel
from chromalex.memory.choice_models.drift import Drift
from chromalex.memory.choice_models.null import Null
from chromalex.memory.choice_models.paper import paper_models
from chromalex.memory.choice_models.smooth import Smooth

CHOICE_MODELS: dict[str, ChoiceModel] = {model.name: model for model in (Null(), Drift(), Named(), Smooth())}

ModelName = Literal["null", "drift", "named", "smooth", "paper"]
ModelNames = ModelName | Annotated[list[ModelName], Field(min_length=1, max_length=40)]


def chosen_models(asked: Sequence[str], categories: Sequence[str], swapped: bool) -> dict[str, ChoiceModel]:
    """Gives one group's models by name, with the null first. Those that lack their categories are left out.

    With `swapped`, both `named` and `paper` bring a model with the other group's categories.
    """
    models = [CHOICE_MODELS["null"]]
    for name in asked:
        if name == "paper":
            models += paper_models(categories, swapped)
        elif categories or not CHOICE_MODELS[name].needs_categories:
            models.append(CHOICE_MODELS[name])
    if "named" in asked and swapped:
        other = "named swapped" if "paper" in asked else "swapped"
        models.append(Named(name=other, title="The other group's named categories", swapped=True))
    return {model.name: model for model in models}
