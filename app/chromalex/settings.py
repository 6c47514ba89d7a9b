"""Settings, read from environment variables that start with CHROMALEX_."""

import ipaddress
import os
from pathlib import Path
from typing import Annotated, Any

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from chromalex.errors import InputError

TOKEN_RULE = "a token travels in an HTTP header, so use only ASCII letters, digits and punctuation"


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _usual_home() -> Path:
    try:
        return platformdirs.user_data_path("chromalex")
    except RuntimeError:
        raise InputError(
            "CHROMALEX_HOME: this user has no home folder. Set it to a folder for the data."
        ) from None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def fits_a_header(token: str) -> bool:
    return token.isascii() and token.isprintable() and token == token.strip()


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CHROMALEX_", env_ignore_empty=True)

    home: Path = Field(default_factory=_usual_home)
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: int = Field(default_factory=lambda: min(_usable_cores(), 8), ge=1, le=256)

    token: SecretStr | None = Field(None, min_length=16)
    no_token: bool = False
    allowed_hosts: Annotated[list[str], NoDecode] = []

    source_mirror: str | None = None
    max_queued_jobs: int = Field(1000, ge=1)

    dask_address: str | None = None
    dask_tls_ca: Path | None = None
    dask_tls_cert: Path | None = None
    dask_tls_key: Path | None = None

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("token")
    @classmethod
    def _fits_a_header(cls, token: SecretStr | None) -> SecretStr | None:
        if token and not fits_a_header(token.get_secret_value()):
            raise ValueError(TOKEN_RULE)
        return token

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _split_at_commas(cls, hosts: object) -> object:
        return hosts.lower().replace(",", " ").split() if isinstance(hosts, str) else hosts

    @property
    def needs_token(self) -> bool:
        """An outside name means that other machines reach the server, through a proxy if not directly."""
        named_outside = not all(map(is_loopback, self.allowed_hosts))
        return self.token is not None or named_outside or not (self.no_token or is_loopback(self.host))


def load_settings(**overrides: Any) -> Settings:
    """The environment's settings, with any override that is not None."""
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        problems = [
            f"CHROMALEX_{str(each['loc'][0]).upper()}: {each['msg'].removeprefix('Value error, ')}."
            for each in error.errors()
        ]
        raise InputError(" ".join(problems)) from None
