"""An exception for each status of the C interface."""


class BitdoseError(Exception):
    """The base of the package's exceptions, and the exception for a failure of no other kind."""

    field: str
    """The setting or argument at fault; empty if there is none."""
    problem: str
    """What the message says after the field; without a field, all of it."""

    def __init__(self, message: str = "", field: str = "", problem: str = "") -> None:
        super().__init__(message)
        self.field, self.problem = field, problem or message


class BadInputError(BitdoseError, ValueError):
    """A field or an argument is at fault."""


class WrongTypeError(BadInputError, TypeError):
    """A field or an argument is not of a type that it can be."""


class NoDeviceError(BitdoseError):
    """A device or CPU target that was asked for is absent or not trusted."""


class OutOfMemoryError(BitdoseError, MemoryError):
    """The host's memory has run out, or the run would need more than the engine's limit."""


class CancelledError(BitdoseError):
    """The run, or a long call, was cancelled."""


class MismatchError(BitdoseError):
    """An audit found two devices that disagree, or a record does not match."""


def refusal(field: str, problem: str) -> BadInputError:
    """As the library words its own."""
    return BadInputError(f"{field}: {problem}", field, problem)


def wrong_type(field: str, expected: str, value: object) -> WrongTypeError:
    """For a `value` that is not what was `expected`."""
    problem = f"expected {expected}, not {'None' if value is None else type(value).__name__}"
    return WrongTypeError(f"{field}: {problem}", field, problem)
