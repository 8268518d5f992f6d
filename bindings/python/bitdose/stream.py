"""A phase space that is read when it is needed."""

import ctypes as ct
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from . import _engine_c as c
from ._calls import Pointer, call
from ._structs import filled
from ._values import Value
from .errors import BadInputError
from .source import Particles

_readers: dict[int, Callable[[int, int], Particles]] = {}
_payloads = count(1)


def _read_page(first: int, wanted: int, *arguments: Any) -> int:
    *targets, payload, error = arguments
    try:
        page = _readers[payload](first, wanted)._raw()
        if page.count != wanted:
            raise BadInputError(f"expected {wanted} particles, not {page.count}")
        sources = (page.particles, page.energies_mev, page.positions_mm, page.directions, page.weights)
        for target, source, width in zip(targets, sources, (1, 1, 3, 3, 1), strict=True):
            if source:
                ct.memmove(target, source, wanted * width * ct.sizeof(source._type_))
    except BaseException as failure:
        error.contents.message = f"read: {failure!r}".encode(errors="replace")[: c.Error.message.size - 1]
        return c.BAD_INPUT if isinstance(failure, ValueError) else c.FAILED
    return c.OK


_CALLBACKS = {"read": c.ReadCallback(_read_page), "release": c.ReleaseCallback(_readers.pop)}
ct.pythonapi.Py_IncRef(ct.py_object(_CALLBACKS))  # a job may outlive this module when Python exits


@dataclass(frozen=True, kw_only=True)
class Stream(Value):
    """A phase space of any size, which is read in pages when it is needed. Dose is per original history."""

    count: int
    """The number of particles."""
    read: Callable[[int, int], Particles]
    """A function of the first particle's number, from 0, and a count, that returns those Particles. It must give the
    same arrays each time, and is called on any thread. What it raises fails the call or the run."""
    original_histories: float = 0
    """The number of histories that made the particles. 0: one for each particle."""
    weight: float = 1
    """This source's share of the histories, relative to the others'."""
    page_particles: int | None = None
    """The particles in a page: 2**10 to 2**22, which is the default. It is part of the job, and changes the bits."""

    def _add_to(self, job: Pointer) -> None:
        raw = filled(c.Stream, c.stream_init, **vars(self) | _CALLBACKS)
        raw.payload = next(_payloads)
        _readers[raw.payload] = self.read
        try:
            call(c.job_add_stream, job, raw)
        except Exception:
            del _readers[raw.payload]
            raise
