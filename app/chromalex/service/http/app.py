"""Assembles the service: API, dashboard and guard."""

import mimetypes
from typing import Literal

from fastapi import APIRouter, FastAPI
from fastapi.responses import FileResponse
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel

from chromalex.assets import asset_path
from chromalex.service.http import (
    analyses,
    bundles,
    datasets,
    experiments,
    figures,
    fits,
    jobs,
    participants,
    sources,
    studies,
)
from chromalex.service.http.dependencies import Services
from chromalex.service.http.guard import Guard
from chromalex.service.http.problems import PROBLEMS, handle_problems
from chromalex.service.http.root_path import UnderRootPath
from chromalex.version import __version__

# Windows takes these from its registry, where other programs can have changed them.
_MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}

health = APIRouter(tags=["Service"])


class Health(BaseModel):
    status: Literal["ok"]
    version: str


@health.get("/health", summary="200 when the server is ready")
async def get_health() -> Health:
    return Health(status="ok", version=__version__)


def create_app(services: Services) -> FastAPI:
    for extension, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, extension)
    app: FastAPI = FastAPIOffline(
        title="Chromalex",
        summary="A workbench for research on color memory and color naming.",
        version=__version__,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None, "defaultModelsExpandDepth": 0},
    )
    app.state.services = services
    app.add_middleware(Guard, settings=services.settings, token=services.token)
    app.add_middleware(UnderRootPath, root_path=services.settings.root_path)
    handle_problems(app)

    areas = (analyses, fits, jobs, bundles, figures, datasets, sources, studies, experiments, participants)
    for router in (health, *(area.router for area in areas)):
        app.include_router(router, prefix="/api/v1", responses=PROBLEMS)
    app.include_router(health, include_in_schema=False)
    app.include_router(participants.pages)
    app.include_router(figures.scripts)

    @app.get("/", include_in_schema=False)
    async def dashboard() -> FileResponse:
        return FileResponse(asset_path("frontend", "index.html"))

    app.frontend("/static", directory=asset_path("frontend"), fallback=None)
    return app
