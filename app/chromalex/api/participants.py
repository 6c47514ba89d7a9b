"""The participants endpoints."""

from fastapi import APIRouter

router = APIRouter(tags=["Experiments"])
# Mounted at the root, not under /api/v1.
pages = APIRouter(include_in_schema=False)
