"""Decides which requests get in: by Host, origin, token and size."""

import secrets
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chromalex.assets import asset_path
from chromalex.io.limits import MAX_UPLOAD_BYTES
from chromalex.service.bundles.archive import MAX_BUNDLE_BYTES
from chromalex.service.http.problems import problem
from chromalex.service.http.root_path import route_path
from chromalex.service.settings import Settings, is_loopback

_MEGABYTE = 2**20
# By the start of the path; the first match applies. An upload's body holds its form as well as its files.
_BODY_LIMITS = {
    "/api/v1/datasets": MAX_UPLOAD_BYTES + _MEGABYTE // 2,
    "/api/v1/sources": MAX_UPLOAD_BYTES + _MEGABYTE // 2,
    "/api/v1/bundles": MAX_BUNDLE_BYTES + _MEGABYTE // 2,
    "/api/v1/participate": _MEGABYTE // 16,
    "/api/v1/figures": 32 * _MEGABYTE,  # a whole result comes back to be drawn
    "": 4 * _MEGABYTE,
}
# These hold no data, or check a participant's own link.
_OPEN_PATHS = ("/health", "/api/v1/health")
_OPEN_FOLDERS = ("/static/", "/participate/", "/api/v1/participate/")
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")
_CHALLENGE = {"WWW-Authenticate": "Bearer"}
_COOKIE = "chromalex_token"
_COOKIE_SECONDS = 30 * 24 * 3600

_POLICY = "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; frame-ancestors 'none'"
# Swagger UI starts from an inline script.
_DOCS_POLICY = _POLICY + "; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, token: str | None) -> None:
        self._app, self._settings, self._token = app, settings, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Content-Security-Policy", _DOCS_POLICY if path == "/docs" else _POLICY)
                headers.setdefault("Cache-Control", "no-cache")
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
            await send(message)

        request, path = Request(scope), route_path(scope)
        limit = next(size for start, size in _BODY_LIMITS.items() if path.startswith(start))
        respond = (
            self._check_host(request)
            or _check_origin(request)
            or self._check_token(request)
            or _check_size(request, limit)
            or RequestBodyLimitMiddleware(self._app, limit)  # for bodies that do not declare their size
        )
        return await respond(scope, receive, send_with_headers)

    def _check_host(self, request: Request) -> Response | None:
        """Stops a web page from reaching a server with no token by pointing its own name at this machine."""
        if self._token and not self._settings.allowed_hosts:
            return None
        name = _host_name(request.headers.get("host", ""))
        if is_loopback(name) or name in self._settings.allowed_hosts:
            return None
        advice = "Add it to CHROMALEX_ALLOWED_HOSTS" + (
            "" if self._token else "; the server then asks for a token"
        )
        return problem(400, f"Host: {name!r} is not this server's name. {advice}.")

    def _check_token(self, request: Request) -> Response | None:
        path = route_path(request.scope)
        if path in _OPEN_PATHS or path.startswith(_OPEN_FOLDERS):
            return None
        if self._token is None:
            return _check_not_forwarded(request)
        if path == "/" and self._is_token(request.query_params.get("token", "").strip()):
            # Redirect, so that the token does not stay in the address bar.
            response = RedirectResponse("./", 303)
            secure = request.scope["scheme"] == "https"
            # With no path of its own, a cookie is sent only within the folder that the browser sees.
            response.set_cookie(
                _COOKIE, self._token, _COOKIE_SECONDS, path=None, httponly=True, secure=secure
            )
            return response
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        offered = bearer if scheme.lower() == "bearer" else request.cookies.get(_COOKIE)
        if self._is_token(offered):
            return None
        if path == "/":  # the dashboard holds no data, and asks for the token itself
            return FileResponse(asset_path("frontend", "index.html"), 401, _CHALLENGE)
        fault = "that token is wrong" if offered else "this server needs its token"
        detail = (
            f"Authorization: {fault}. Open the link that the server printed when it started, "
            "or send the header 'Authorization: Bearer TOKEN'."
        )
        return problem(401, detail, _CHALLENGE)

    def _is_token(self, offered: str | None) -> bool:
        return bool(
            offered and self._token and secrets.compare_digest(offered.encode(), self._token.encode())
        )


def _check_not_forwarded(request: Request) -> Response | None:
    """Through a proxy or a tunnel, anyone's request arrives from this machine."""
    if not any(name.startswith(_PROXY_HEADERS) for name in request.headers):
        return None
    detail = (
        "Authorization: this request came through a proxy, and so needs a token, but the server has none. "
        "Start it with CHROMALEX_TOKEN set."
    )
    return problem(401, detail, _CHALLENGE)


def _check_origin(request: Request) -> Response | None:
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return None
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site is not None:
        allowed = site in ("same-origin", "none")
    else:
        allowed = origin is None or origin.partition("://")[2] == request.headers.get("host")
    return None if allowed else problem(403, "Origin: pages from other sites may not change anything here.")


def _check_size(request: Request, limit: int) -> Response | None:
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        size = f"{limit // _MEGABYTE} MB" if limit >= _MEGABYTE else f"{limit // 1024} kB"
        return problem(413, f"body: too large. The limit here is {size}; send less at a time.")
    return None


def _host_name(header: str) -> str:
    try:
        return urlsplit("//" + header).hostname or ""
    except ValueError:
        return header
