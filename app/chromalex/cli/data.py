"""`chromalex data`."""

import typer

app = typer.Typer(no_args_is_help=True, help="Get the public data sets.")
