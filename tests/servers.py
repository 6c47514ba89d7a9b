"""A real `chromalex serve` process on a free loopback port."""

import os
import re
import subprocess
import sys
import tempfile
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import psutil


class _NothingHere(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def log_message(self, *_):
        pass


@cache
def empty_mirror():
    """Where test servers look for public files unless told otherwise, so that none calls a real host."""
    mirror = ThreadingHTTPServer(("127.0.0.1", 0), _NothingHere)
    threading.Thread(target=mirror.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{mirror.server_port}"


class Server:
    """Keyword arguments are settings: `Server(home, workers=2)`. `client` is rooted at /api/v1."""

    def __init__(self, home, command=(sys.executable, "-m", "chromalex"), **settings):
        self.home, self.port, self._command = Path(home), 0, command
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("CHROMALEX_")}
        settings = {"home": home, "workers": 1, "source_mirror": empty_mirror(), **settings}
        self._environment = inherited | {
            f"CHROMALEX_{name.upper()}": str(each) for name, each in settings.items()
        }
        self._errors = tempfile.TemporaryFile("a+", encoding="utf-8")  # noqa: SIM115 (it outlives restarts)

    def start(self):
        """Start, or start again on the same port, and wait until ready."""
        self.process = subprocess.Popen(
            [*self._command, "serve", "--port", str(self.port)],
            env=self._environment,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            encoding="utf-8",
        )
        self.banner = self.process.stdout.readline()
        address = re.search(r"http://[^/\s]+:(\d+)", self.banner)
        assert address, f"The server did not start:\n{self.log()}"
        self.url, self.port = address[0], int(address[1])
        # By default both ends drop an idle connection at 5 s, and a request sent just then is lost.
        limits = httpx.Limits(keepalive_expiry=2)
        self.client = httpx.Client(base_url=f"{self.url}/api/v1", timeout=120, trust_env=False, limits=limits)
        self.client.get("/health").raise_for_status()
        return self

    def workers(self):
        # On Windows, an environment's python.exe starts the real one as its child.
        children = psutil.Process(self.process.pid).children(recursive=os.name == "nt")
        return [
            each
            for each in children
            if each.status() != "zombie" and "spawn_main" in " ".join(each.cmdline())
        ]

    def log(self):
        self._errors.seek(0)
        return self._errors.read()

    def kill(self):
        self.process.kill()
        self.stop()

    def stop(self):
        """Gently, except on Windows, where one process can only kill another."""
        self.process.terminate()
        self.process.wait(30)
        self.process.stdout.close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        self.client.close()


def finished_job(client, **request):
    """Submit a job and return it once it has ended, however it ended."""
    accepted = client.post("/jobs", json=request)
    assert accepted.status_code == 202, accepted.text
    return client.get(f"/jobs/{accepted.json()['id']}", params={"wait": 200}).json()
