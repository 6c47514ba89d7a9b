"""The `chromalex` command, which kills itself or a worker when a test has ordered that.

A step is a chunk sent to the workers, or the storing of a result. Each adds a letter to `steps` in the home.
If `order` there is "server 3" or "worker 3", the third is fatal: no polling could hit a quick job's middle.
"""

import os
from contextlib import contextmanager, nullcontext
from pathlib import Path

import psutil

from chromalex.cli import main
from chromalex.startup import prepare_process


@contextmanager
def step(letter):
    steps, order = (Path(os.environ["CHROMALEX_HOME"], name) for name in ("steps", "order"))
    with steps.open("a") as file:
        file.write(letter)
    victim, count = order.read_text().split() if order.exists() else (None, 0)
    if steps.stat().st_size != int(count):
        yield
        return
    order.unlink()
    server = psutil.Process()
    family = server.children(recursive=True)
    order.with_name("family").write_text(" ".join(str(each.pid) for each in family))
    workers = [each for each in family if "spawn_main" in " ".join(each.cmdline())]
    if victim == "worker":
        for each in workers:
            each.suspend()  # or a quick chunk could be done before the kill lands
    yield
    (server if victim == "server" else workers[0]).kill()


if __name__ == "__main__":
    prepare_process()
    from chromalex.service.jobs.executors import _Pool
    from chromalex.service.store.jobs import JobStore
    from chromalex.stopping import run_as

    submit, finish = _Pool.submit, JobStore.finish

    def submit_as_a_step(pool, function, *given):
        with step("c") if function is run_as else nullcontext():
            return submit(pool, function, *given)

    def finish_as_a_step(*given, **named):
        with step("f"):
            pass  # the kill comes before the result is stored
        finish(*given, **named)

    _Pool.submit, JobStore.finish = submit_as_a_step, finish_as_a_step
    main()
