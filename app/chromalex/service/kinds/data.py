"""The resolvers that turn an uploaded dataset's id into a data object."""

from chromalex.io import observations
from chromalex.memory.data import Choices, Trials
from chromalex.schema import Name
from chromalex.service.kind import usual_resolver
from chromalex.service.store.library import Library


@usual_resolver
def stored_trials(library: Library, *, dataset: Name) -> Trials:
    """Finds uploaded trials.

    Args:
        dataset: The id of uploaded reconstruction trials.
    """
    return Trials.of(library.dataset(dataset, observations.Reconstructions))


@usual_resolver
def stored_choices(library: Library, *, dataset: Name) -> Choices:
    """Finds uploaded choices.

    Args:
        dataset: The id of uploaded 2AFC choices.
    """
    return Choices.of(library.dataset(dataset, observations.Choices))
