"""Runs vl-convert in a process of its own, started on first use.

vl-convert holds the interpreter's lock while it works, which would stall every other request of a server.
This file is also that process's script, so it imports nothing from Chromalex.
"""

import atexit
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

_PATIENCE_SECONDS = 120
_lock = threading.Lock()
_process: subprocess.Popen[bytes] | None = None


class ConversionError(Exception):
    """vl-convert refused its input, or its process ended."""


def convert(function: str, *arguments: Any, **options: Any) -> Any:
    """What that function of vl-convert returns."""
    global _process
    with _lock:
        if _process is None or _process.poll() is not None:
            _stop()
            _process = subprocess.Popen(
                [sys.executable, "-P", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        assert _process.stdin and _process.stdout
        watchdog = threading.Timer(_PATIENCE_SECONDS, _process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            pickle.dump((function, arguments, options), _process.stdin)
            _process.stdin.flush()
            succeeded, answer = pickle.load(_process.stdout)
        except BaseException as error:
            # After an interruption too, or the next caller would get this one's answer.
            _stop()
            if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise ConversionError("the converter stopped before it had finished") from error
            raise
        finally:
            watchdog.cancel()
    if not succeeded:
        raise ConversionError(answer)
    return answer


@atexit.register
def _stop() -> None:
    global _process
    if _process:
        with suppress(OSError), _process:
            _process.kill()
    _process = None


def _serve() -> None:
    import vl_convert

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments, options = pickle.load(sys.stdin.buffer)
            try:
                answer = True, getattr(vl_convert, function)(*arguments, **options)
            except ValueError as error:
                answer = False, str(error)
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
