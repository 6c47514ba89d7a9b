"""Previews a fit, so that a form need not work out its defaults."""

from contextlib import suppress
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Field

from chromalex.errors import ChromalexError
from chromalex.memory.category_sources import Categories
from chromalex.memory.fit_preview import FitDraft, FitPreview, preview_fit, preview_fit_choices
from chromalex.memory.selection import MOST_COMPARISONS
from chromalex.schema import Name, validated
from chromalex.service.http.dependencies import ServicesDep
from chromalex.service.kinds.data import stored_trials
from chromalex.service.kinds.memory import CategorySource, projected_choices
from chromalex.service.store.library import Library

router = APIRouter(tags=["Color memory"])


class DraftRequest(FitDraft):
    """This is the request of a `fit` or `fit-choices` job, whose categories may be unfinished."""

    kind: Literal["fit", "fit-choices"]
    dataset: Name
    categories: dict[str, Any] | None = None
    group_categories: dict[Name, dict[str, Any] | None] = Field(
        default_factory=dict, max_length=MOST_COMPARISONS
    )


@router.post("/fit-preview", summary="Show a fit's defaults, models and design, without fitting")
def preview(draft: DraftRequest, services: ServicesDep) -> FitPreview:
    library = services.library
    given = ({"": draft.categories} if draft.categories else {}) | draft.group_categories
    sources = {name: _if_finished(source, library) for name, source in given.items()}
    if draft.kind == "fit":
        return preview_fit(stored_trials(library, dataset=draft.dataset), sources, draft)
    return preview_fit_choices(projected_choices(library, dataset=draft.dataset), sources, draft)


def _if_finished(source: dict[str, Any] | None, library: Library) -> Categories | None:
    with suppress(ChromalexError):
        return validated(CategorySource, source or {}).resolve(library, "categories")
    return None
