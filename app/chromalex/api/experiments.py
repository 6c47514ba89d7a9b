"""The experiments endpoints."""

from fastapi import APIRouter

router = APIRouter(tags=["Experiments"])
