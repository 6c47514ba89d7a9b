"""`chromalex serve`."""

from typing import Annotated

import typer


def serve(
    host: Annotated[
        str | None, typer.Option(help="Beyond 127.0.0.1, the default, a token is required.")
    ] = None,
    port: Annotated[int | None, typer.Option(help="The default is 8000; 0 picks a free one.")] = None,
    open_browser: Annotated[bool, typer.Option("--open", help="Open the dashboard in a browser.")] = False,
) -> None:
    """Serve the dashboard and the HTTP API."""
    from chromalex.service.http import server
    from chromalex.service.settings import load_settings

    server.serve(load_settings(host=host, port=port), open_browser)
