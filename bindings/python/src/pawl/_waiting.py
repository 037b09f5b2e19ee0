"""Blocking waits. They go in slices, since Python handles Ctrl-C only between calls into C."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable

import pawl
from pawl import raw
from pawl._errors import check

_SLICE = 0.05
_MOST_STALLS = 10  # in a row: the last frame's callbacks may take a few polls to end a wait


def _is_stalled(device: pawl.Device) -> bool:
    """Neither the GPU nor another thread is there to change anything."""
    threads = len(sys._current_frames())  # `threading` would also count any thread of pawl's that has ever logged
    return threads == 1 and not device.stats().frames_in_flight


def wait(attempt: Callable[[int], int], timeout: float | None, endless: tuple[pawl.Device, str] | None = None) -> None:
    """Calls `attempt` with nanoseconds for as long as it gives PAWL_PENDING.

    The library finds a wait endless only if it has no timeout, which slices do. So where that can happen, `endless` has
    the device, and the cause to report.
    """
    left = math.inf if timeout is None else timeout
    deadline = time.monotonic() + left
    stalls = 0
    while (status := attempt(int(max(0, min(left, _SLICE)) * 1e9))) == raw.PAWL_PENDING:
        left = deadline - time.monotonic()
        if not left > 0:
            raise TimeoutError(f"the wait did not end within {timeout} seconds")
        if endless and timeout is None:
            stalls = stalls + 1 if _is_stalled(endless[0]) else 0
            if stalls == _MOST_STALLS:
                check(raw.pawl_report(b"wait", 0, b"wait.endless", endless[1].encode()))
    check(status)
