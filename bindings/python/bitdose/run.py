"""A run: one job being computed."""

import atexit
import copy
import ctypes as ct
import math
import os
import threading
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _engine_c as c
from ._calls import Handle, Pointer, create
from ._structs import fetched, filled, read
from ._values import Value
from .errors import refusal
from .job import BaseJob
from .result import Result

REPORT_INTERVAL_S = 0.1
MOST_HISTORIES = 10**12


@dataclass(frozen=True)
class Progress:
    """How far a run has come."""

    histories_done: int
    histories_planned: int
    """With a target uncertainty, this is an estimate."""
    elapsed_s: float
    uncertainty_percent: float
    """The uncertainty after the last complete round; 0 before the first."""
    ended: bool
    queued: bool = False
    """Whether the run still waits for earlier ones. That time is not in elapsed_s."""


class Checkpoints(ABC):
    """The base of CheckpointFunction and clinic.CheckpointFile, which keep a run's state so that it can resume."""

    @abstractmethod
    def _attach(self, options: c.RunOptions) -> object:
        """Returns what must live as long as the run."""

    @abstractmethod
    def _raise_failure(self) -> None: ...


class CheckpointFunction(Checkpoints):
    """Gives a run's state to `save`, every few seconds and when the run is cancelled.

    To resume, pass the last such bytes as `resume_bytes`. `save` is called on the engine's threads, and what it raises
    fails the run. One object serves one run at a time.
    """

    def __init__(self, save: Callable[[bytes], object], resume_bytes: bytes | None = None) -> None:
        self._save = save
        self._resume_bytes = resume_bytes
        self._failure: BaseException | None = None

    def _receive(self, state: Any, byte_count: int, _: object) -> int:
        try:
            self._save(np.ctypeslib.as_array(state, (byte_count,)).tobytes())
        except BaseException as failure:
            self._failure = failure
            return 1
        return 0

    def _attach(self, options: c.RunOptions) -> object:
        self._failure = None
        options.checkpoint = c.CheckpointCallback(self._receive)
        if self._resume_bytes is not None:
            options.resume_bytes = (ct.c_uint8 * len(self._resume_bytes)).from_buffer_copy(self._resume_bytes)
            options.resume_byte_count = len(self._resume_bytes)
        return options.checkpoint

    def _raise_failure(self) -> None:
        if self._failure:
            raise self._failure


@dataclass(frozen=True, kw_only=True)
class RunOptions(Value):
    """How much of a job to compute, and where to keep its state."""

    histories: int | float | None = None
    """A whole number, such as 1e7. With a target uncertainty it is a ceiling, and 1e12 by default."""
    seed: int = 1
    uncertainty_percent: float = 0
    """Stop once the rms relative uncertainty is at most this, over the voxels denser than 0.1 g/cm3 whose smoothed
    dose is above half the highest among them. 0: no target."""
    part: int = 1
    """Compute only this part of the histories, from 1 to part_count, for a Merge."""
    part_count: int = 1
    audit_share: float = 0
    """The share of each device's histories that a second one computes again."""
    use_every_device: bool = False
    """Give each device some histories, even where that delays the end."""
    checkpoint: Checkpoints | None = None
    """Where the run keeps its state, and resumes from."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.histories is None:
            if not self.uncertainty_percent:
                raise refusal("histories", "is needed without an uncertainty_percent")
            vars(self)["histories"] = MOST_HISTORIES


_endings: weakref.WeakSet[threading.Event] = weakref.WeakSet()


def _stop_waiting() -> None:
    """No thread of a forked process sees its parent's runs end. The library refuses them there."""
    for ended in _endings:
        ended.set()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_stop_waiting)


def _watch(run: Pointer) -> threading.Event:
    """Holds a run until it has ended, so that neither the collector nor Python's exit frees it under a callback."""
    ended = threading.Event()
    _endings.add(ended)

    def stop() -> None:
        c.run_cancel(run)
        ended.wait()

    def wait() -> None:
        c.run_wait(None, run, None)
        atexit.unregister(stop)
        ended.set()

    atexit.register(stop)
    threading.Thread(target=wait, name="bitdose run", daemon=True).start()
    return ended


class Run(Handle):
    """A job that is being computed, from Engine.start. Threads may share a run. Closing or dropping it cancels it."""

    def __init__(self, engine: Pointer, job: BaseJob, options: RunOptions) -> None:
        job._require_shapes()
        self._job = copy.copy(job)
        self._checkpoint = options.checkpoint
        raw = filled(c.RunOptions, c.run_options_init, **vars(options) | {"checkpoint": None})
        attached = self._checkpoint._attach(raw) if self._checkpoint else None
        self._held = create(c.run_start, c.run_free, engine, self._job._job, raw)
        self._held.needs = (engine, attached)
        self._ended = _watch(self._held)
        self._cancel = weakref.finalize(self, c.run_cancel, self._held)

    def _described(self) -> str:
        now = self.poll()
        state = "ended" if now.ended else "queued" if now.queued else "running"
        return f"{state}, {now.histories_done} of {now.histories_planned} histories"

    def poll(self) -> Progress:
        """Returns the run's progress at once."""
        return read(Progress, fetched(c.Progress, c.progress_init, c.run_poll, self._pointer))

    def wait(self, *, progress: Callable[[Progress], object] | None = None, timeout_s: float = math.inf) -> Result:
        """Waits for the result, and calls `progress` on this thread, ten times a second and at the end.

        After `timeout_s` it raises TimeoutError, and the run goes on.
        """
        deadline_s = time.monotonic() + timeout_s
        while True:
            has_ended = self._ended.wait(min(REPORT_INTERVAL_S, deadline_s - time.monotonic()))
            if progress:
                progress(self.poll())
            if has_ended:
                break
            if time.monotonic() >= deadline_s:
                raise TimeoutError(f"the run has not ended after {timeout_s} s")
        if self._checkpoint:
            self._checkpoint._raise_failure()
        return Result._of(self._job, c.run_wait, self._pointer)

    def snapshot(self) -> Result:
        """The dose so far. Raises BitdoseError before the first batch is complete."""
        return Result._of(self._job, c.run_snapshot, self._pointer)

    def cancel(self) -> None:
        """Asks the run to end, and returns at once. wait() then raises CancelledError."""
        self._cancel()

    def close(self) -> None:
        """Cancels the run, and waits for its end."""
        self.cancel()
        self._ended.wait()
        super().close()
