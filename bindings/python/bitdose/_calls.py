"""Calls into C, and the handles that they give."""

import copy
import ctypes as ct
import dataclasses
import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Self, cast

import numpy as np

from . import _engine_c as c
from . import errors
from ._values import Method, checking, is_ours

_EXCEPTIONS = {
    c.BAD_INPUT: errors.BadInputError,
    c.NO_DEVICE: errors.NoDeviceError,
    c.OUT_OF_MEMORY: errors.OutOfMemoryError,
    c.CANCELLED: errors.CancelledError,
    c.MISMATCH: errors.MismatchError,
}


def call(function: Callable[..., int], *arguments: Any) -> None:
    error = c.Error()
    if function(*arguments, error) != c.OK:
        texts = (error.message, c.error_field(error), c.error_problem(error))
        raise _EXCEPTIONS.get(error.status, errors.BitdoseError)(*(text.decode(errors="replace") for text in texts))


class Pointer(ct.c_void_p):
    """Freed with its last reference, so never under a call that another thread is making."""

    free: Callable[[Any], None] | None = None
    needs: object = None  # what must live as long

    def __del__(self) -> None:
        if self.free:
            self.free(self.value)


def create(function: Callable[..., int], free: Callable[[Any], None], *arguments: Any) -> Pointer:
    pointer = Pointer()
    pointer.free = free
    call(function, pointer, *arguments)
    return pointer


def snapshot(value: Any) -> Any:
    """What the caller's later changes cannot reach. Functions are shared."""
    if isinstance(value, Handle):
        return copy.copy(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type) and not callable(value):
        twin = copy.copy(value)
        vars(twin).update(snapshot(vars(value)))
        return twin
    if isinstance(value, Mapping):
        return {key: snapshot(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [snapshot(item) for item in value]
    is_array = isinstance(value, memoryview) or (hasattr(value, "__array__") and not np.isscalar(value))
    return np.array(value) if is_array else value


def recorded(method: Method) -> Method:
    """For a method that changes a handle: unpickling calls it again."""

    @functools.wraps(method)
    def change(self: "Handle", *arguments: Any, **keywords: Any) -> Any:
        returned = method(self, *arguments, **keywords)
        self._record(method.__name__, *snapshot(arguments), **snapshot(keywords))
        return returned

    return cast(Method, change)


def _rebuilt(maker: Callable[[], "Handle"], steps: list[Any], fingerprint: object) -> "Handle":
    handle = maker()
    for name, arguments, keywords in steps:
        getattr(handle, name)(*arguments, **keywords)
    if handle._fingerprint() != fingerprint:
        raise errors.MismatchError(f"the files of this {type(handle).__name__} have changed since it was read")
    return handle


class Handle:
    """Frees what it holds on close(), at the end of a with block, or when it is collected."""

    _held: Pointer | None = None
    _maker: Callable[[], Any] | None = None  # makes it anew, as it was before the steps; None: it cannot be
    _steps: Sequence[tuple[str, Any, Any]] = ()
    _replacing: ClassVar[tuple[str, ...]] = ()  # the methods that undo their earlier calls

    def __init_subclass__(cls) -> None:
        for name, member in list(vars(cls).items()):
            if is_ours(cls) and (name == "__init__" or not name.startswith("_")):
                if isinstance(member, staticmethod):
                    setattr(cls, name, staticmethod(checking(member.__func__)))
                elif inspect.isfunction(member):
                    setattr(cls, name, checking(member))

    @classmethod
    def _holding(cls, pointer: Pointer, maker: Callable[[], Any] | None = None) -> Self:
        handle = cls.__new__(cls)
        handle._held, handle._maker = pointer, maker
        return handle

    def _record(self, method: str, /, *arguments: Any, **keywords: Any) -> None:
        steps = vars(self).setdefault("_steps", [])
        names = [step[0] for step in steps] if method in self._replacing else []
        place = names.index(method) if method in names else len(steps)
        steps[place : place + 1] = [(method, arguments, keywords)]

    def _fingerprint(self) -> object:
        """Changes with the files that it was read from."""
        return None

    def _twin(self, pointer: Pointer) -> Self:
        twin = self._holding(pointer)
        vars(twin).update(vars(self), _held=pointer, _steps=list(self._steps))
        return twin

    def _described(self) -> str:
        """For its repr."""
        return ""

    def __reduce__(self) -> tuple[Any, ...]:
        if self._pointer and self._maker is None:
            raise TypeError(f"this {type(self).__name__} cannot be copied or pickled")
        return _rebuilt, (self._maker, self._steps, self._fingerprint())

    def __deepcopy__(self, _: object) -> Self:
        return copy.copy(self)

    def __repr__(self) -> str:
        described = "closed" if self._held is None else self._described()
        return f"<{type(self).__name__}{': ' if described else ''}{described}>"

    @property
    def _pointer(self) -> Pointer:
        if (pointer := self._held) is None:
            raise errors.BadInputError(f"this {type(self).__name__} is closed")
        return pointer

    def close(self) -> None:
        """Frees the object, once no other thread is using it."""
        vars(self).update(_held=None, _maker=None, _steps=[])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Unchanging(Handle):
    """Its copies share what it holds."""

    def __copy__(self) -> Self:
        return self._twin(self._pointer)
