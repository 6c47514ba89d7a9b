"""Runs chunks on a Dask cluster. Needs the `dask` extra; see docs/deployment.md."""

import logging
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, InvalidStateError
from contextlib import suppress
from functools import cache, partial
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from threadpoolctl import threadpool_limits

from chromalex import version
from chromalex.errors import ConflictError, InputError
from chromalex.service.settings import Settings, is_loopback
from chromalex.startup import prepare_worker
from chromalex.stopping import AbandonedError, Order, give_order

logger = logging.getLogger(__name__)

_CONNECT_SECONDS = 5
_RETRY_SECONDS = 0.5
_RELAY_SECONDS = 1.0


def connect(settings: Settings) -> "ClusterWorkers":
    address = scheduler_address(settings)
    if find_spec("distributed") is None:
        raise InputError("CHROMALEX_DASK_ADDRESS: Dask is not installed. Run: pip install '.[dask]'")
    try:
        return ClusterWorkers(partial(_open_client, address, settings), settings.workers)
    except OSError as error:
        raise InputError(
            f"CHROMALEX_DASK_ADDRESS: cannot connect to {address} ({error}). Check that the scheduler is "
            "running and, with TLS, that one authority signed its certificate and this one."
        ) from None


def scheduler_address(settings: Settings) -> str:
    """The address to connect to, if it is safe. A Dask connection carries code, which both ends run."""
    given = settings.dask_address or ""
    malformed = InputError("CHROMALEX_DASK_ADDRESS: write it as tcp://127.0.0.1:8786 or tls://HOST:8786.")
    try:
        parts = urlsplit(given if "://" in given else f"tcp://{given}")
        host, port = parts.hostname, parts.port
    except ValueError:
        raise malformed from None
    if parts.scheme not in ("tcp", "tls") or not host or not port:
        raise malformed
    files = {"CA": settings.dask_tls_ca, "CERT": settings.dask_tls_cert, "KEY": settings.dask_tls_key}
    if parts.scheme == "tls":
        for name, path in files.items():
            if path is None or not path.is_file():
                raise InputError(
                    f"CHROMALEX_DASK_TLS_{name}: a tls:// address needs this to name a PEM file."
                )
    elif not is_loopback(host):
        raise InputError(
            f"CHROMALEX_DASK_ADDRESS: {host} is beyond loopback, so TLS is required. Use a tls:// address, "
            "and set CHROMALEX_DASK_TLS_CA, CHROMALEX_DASK_TLS_CERT and CHROMALEX_DASK_TLS_KEY."
        )
    elif any(files.values()):
        raise InputError(
            "CHROMALEX_DASK_ADDRESS: TLS files are set, but tcp:// would not use them. Use tls://."
        )
    # Rebuilt from the parts that were checked, so that Dask cannot read it another way.
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}:{port}"


class ClusterWorkers(Executor):
    """Dask itself runs a dead worker's chunks again. A lost scheduler breaks the executor, and so the job."""

    def __init__(self, open_client: Callable[[], Any], least_count: int) -> None:
        self._open_client, self._least_count = open_client, least_count
        self._client = open_client()
        self._reconnecting = threading.Lock()
        self._closed = threading.Event()

    @property
    def executor(self) -> Executor:
        return self

    @property
    def count(self) -> int:
        """The cluster's threads now, with a floor for a cluster whose workers are still joining."""
        with suppress(OSError):
            if self._client.status == "running":
                return max(sum(self._client.nthreads().values()), self._least_count)
        return self._least_count

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if self._client.status != "running":
            raise BrokenExecutor("The Dask scheduler is not connected.")
        # As bytes, so that Dask does not take it apart, and a worker checks its version before loading it.
        chunk = partial(_run_chunk, version.__version__, pickle.dumps(partial(function, *args, **kwargs)))
        task = self._client.get_executor(pure=False).submit(chunk)
        outcome: Future[Any] = Future()
        outcome.add_done_callback(lambda _: task.cancel())
        task.add_done_callback(partial(_pass_on, outcome))
        return outcome

    def relay(self, name: str, order: Order) -> None:
        """Send an order by way of the scheduler. A worker that does not answer holds nobody up."""

        def send() -> None:
            # A cluster fails in many ways, and the chunks' own futures report them.
            with suppress(Exception):
                self._client.run(give_order, name, order, on_error="ignore")

        sender = threading.Thread(target=send, daemon=True)
        sender.start()
        sender.join(_RELAY_SECONDS)

    def recover(self, broken: Executor) -> None:
        """Wait for the scheduler to come back, so that jobs do not use up their attempts meanwhile."""
        with self._reconnecting:
            if self._client.status != "running" and not self._closed.is_set():
                logger.warning("The Dask scheduler is gone. Jobs will go on when it is back.")
            while self._client.status != "running" and not self._closed.wait(_RETRY_SECONDS):
                # A client tries for a while by itself, and then closes.
                if self._client.status == "closed":
                    with suppress(OSError):
                        self._client = self._open_client()

    def close(self) -> None:
        self._closed.set()
        self._client.close()


def _open_client(address: str, settings: Settings) -> Any:
    import distributed

    security = distributed.Security(require_encryption=False)
    if address.startswith("tls:"):
        security = distributed.Security(
            require_encryption=True,
            tls_ca_file=str(settings.dask_tls_ca),
            tls_client_cert=str(settings.dask_tls_cert),
            tls_client_key=str(settings.dask_tls_key),
        )
    # Results come by way of the scheduler, so its address is the only one that this process connects to.
    return distributed.Client(
        address, security=security, timeout=_CONNECT_SECONDS, set_as_default=False, direct_to_workers=False
    )


def _pass_on(outcome: Future[Any], task: Future[Any]) -> None:
    import distributed

    with suppress(InvalidStateError):  # the job has already let go of it
        if task.cancelled() or isinstance(task.exception(), distributed.KilledWorker):
            outcome.set_exception(BrokenExecutor("The Dask cluster lost a chunk."))
        elif error := task.exception():
            outcome.set_exception(error)
        else:
            outcome.set_result(task.result())


def _run_chunk(server_version: str, chunk: bytes) -> Any:
    if server_version != version.__version__:
        raise ConflictError(
            f"A Dask worker has Chromalex {version.__version__} and the server {server_version}. "
            "Install the same version everywhere."
        )
    _use_one_thread()
    try:
        return pickle.loads(chunk)()
    except AbandonedError:
        return None  # Dask would log it as a failure


@cache
def _use_one_thread() -> None:
    """As on local workers: threads would reorder sums, and results would depend on the machine's cores."""
    prepare_worker()
    threadpool_limits(1)  # numpy has been loaded already
