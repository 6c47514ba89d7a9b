"""The datasets endpoints."""

from fastapi import APIRouter

router = APIRouter(tags=["Datasets"])
