"""Ending a long call from another thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from .. import _clinic_c as clinic
from .._calls import Handle, Pointer, create

_of_thread = threading.local()


def watched_here() -> Pointer | None:
    return getattr(_of_thread, "watched", None)


class Canceller(Handle):
    """Ends long calls of bitdose.clinic from another thread. Any number of threads may watch one canceller."""

    def __init__(self) -> None:
        self._held = create(clinic.canceller_create, clinic.canceller_free)

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Within the block, this thread's long calls of bitdose.clinic raise CancelledError after cancel()."""
        before = watched_here()
        _of_thread.watched = self._pointer
        try:
            clinic.canceller_watch(_of_thread.watched)
            yield
        finally:
            clinic.canceller_watch(before)
            _of_thread.watched = before

    def cancel(self) -> None:
        """Ends the calls of every thread that watches this canceller. Any thread may call it; it cannot be undone."""
        clinic.canceller_cancel(self._pointer)
