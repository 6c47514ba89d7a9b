"""Stops chunks that are already running.

Chunks run under a name, and each process has one flag for each name. Long code looks at its flag between
short native calls. Until an order is given that changes nothing, so results do not depend on it.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from enum import IntEnum
from typing import TypeVar
from weakref import WeakValueDictionary

import numpy as np

from chromalex.arrays import Ints

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Order(IntEnum):
    FINISH = 1  # time is up: return the best so far
    ABANDON = 2  # nobody wants the outcome


class AbandonedError(BaseException):
    """Unwinds work that nobody wants. Like KeyboardInterrupt, it passes through `except Exception`."""


_NEVER_SET = np.zeros(1, np.uint8)
_current: ContextVar[Ints] = ContextVar("stop_flag", default=_NEVER_SET)
_flags: WeakValueDictionary[str, Ints] = WeakValueDictionary()
_flags_lock = threading.RLock()  # collecting a dropped `Work.map` gives an order, on any thread at any time
# An order can arrive before its chunks start, so the latest flags are kept alive.
_ordered: deque[Ints] = deque(maxlen=4096)


def run_as(name: str, function: Callable[[Item], Outcome], chunk: Item) -> Outcome:
    """Run a chunk that obeys the orders given to `name`."""
    token = _current.set(_flag_of(name))
    try:
        stop_if_abandoned()
        return function(chunk)
    finally:
        _current.reset(token)


def give_order(name: str, order: Order) -> None:
    """Tell this process's chunks of that name, whether running or yet to start."""
    flag = _flag_of(name)
    flag[0] = max(flag[0], order)
    _ordered.append(flag)


def stop_if_abandoned() -> None:
    """Raise if the running chunk has been abandoned. Any loop that can be long calls this."""
    if _current.get()[0] == Order.ABANDON:
        raise AbandonedError


def while_time_remains(items: Iterable[Item]) -> Iterator[Item]:
    """Yield the first item, and the others until time is up, for a loop that has a best so far."""
    for item in items:
        yield item
        stop_if_abandoned()
        if _current.get()[0]:
            return


def stop_flag() -> Ints:
    """The running chunk's flag, for a kernel to watch with `compiled.is_set`."""
    return _current.get()


def _flag_of(name: str) -> Ints:
    with _flags_lock:
        return _flags.setdefault(name, np.zeros(1, np.uint8))
