"""What a process that Chromalex owns sets for itself. The library never changes its caller's."""

import atexit
import gc
import os

# Reading the fields' docstrings takes a sixth of a start, and only the HTTP schema shows them.
describes_fields = True


def prepare_process() -> None:
    """Comes before numpy loads."""
    # Work is shared out by chunk, not inside BLAS.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"
    # What importing makes all stays, and looking through it for garbage takes a sixth of the start.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # and as long again at the end


def prepare_worker() -> None:
    """Comes before a local or a Dask worker's first chunk, and so before JAX loads."""
    prepare_process()
    os.environ.setdefault("PJRT_NPROC", "1")  # XLA's threads, of which a chunk needs one
