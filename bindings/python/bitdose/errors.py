"""An exception for each status of the C interface."""


class BitdoseError(Exception):
    """Any failure."""


class BadInputError(BitdoseError, ValueError):
    """The message begins with the field or argument at fault."""


class NoDeviceError(BitdoseError):
    """A device or CPU target that was asked for is absent or not trusted."""


class OutOfMemoryError(BitdoseError, MemoryError):
    """On the host, or past the engine's limit."""


class CancelledError(BitdoseError):
    """The run was cancelled."""


class MismatchError(BitdoseError):
    """An audit found two devices that disagree, or a record does not match."""
