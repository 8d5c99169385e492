"""Waiting for a condition, or for many calls."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

PATIENCE_SECONDS = 1200
CLIENTS = 16


def until(what: str, holds: Callable[[], object], every: float = 0.02) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting until {what}")
        time.sleep(every)


def in_parallel(work: Callable[[int], object], count: int) -> None:
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(work, range(count)))


def seconds_for(work: Callable[[], object]) -> float:
    began = time.monotonic()
    work()
    return time.monotonic() - began
