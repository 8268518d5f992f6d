"""An engine: the devices that compute. Nothing here changes a bit of the dose."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any

from . import _engine_c as c
from ._calls import Unchanging, create
from ._structs import Path, fetched, filled, read
from .job import BaseJob
from .result import Result
from .run import Progress, Run, RunOptions

_log = c.LogCallback(lambda line, _: logging.getLogger("bitdose").warning(line.decode(errors="replace")))


class DeviceState(IntEnum):
    """Only a READY device computes. An UNUSED one was not chosen, a REJECTED one failed to start or gave a wrong
    answer, and a MISSING one shows signs of being there but cannot be reached."""

    READY = c.DEVICE_READY
    UNUSED = c.DEVICE_UNUSED
    REJECTED = c.DEVICE_REJECTED
    MISSING = c.DEVICE_MISSING


@dataclass(frozen=True)
class Device:
    """A processor or a GPU that the engine has found."""

    id: str
    """Such as "cpu" or "opencl:0"."""
    name: str
    detail: str
    """The processor's instruction set and threads, or the GPU's driver and memory."""
    reason: str
    """Why the device is not ready; empty if it is."""
    state: DeviceState


class Engine(Unchanging):
    """The devices that compute. Keep one engine for many runs; no option changes a bit of the dose.

    `devices` is "all", or a comma-separated list of "cpu", "opencl", ids such as "opencl:0" and parts of names.
    `threads` and `cpu_target` ("scalar", "avx2", "avx512" or "neon") are the CPU's. `work_group` and
    `device_memory_mib` hold for each OpenCL device, and compiled kernels are kept in `cache_folder`. A run that would
    need more than `host_memory_mib` is refused. 0 and None leave each choice to the engine.

    Threads may share an engine, and its runs start in the order in which they were queued. It warns through the logger
    "bitdose". Unpickling an engine opens its devices anew.
    """

    def __init__(
        self,
        devices: str = "all",
        *,
        threads: int = 0,
        cpu_target: str | None = None,
        cache_folder: Path | None = None,
        work_group: int = 0,
        device_memory_mib: int = 0,
        host_memory_mib: int = 0,
    ) -> None:
        chosen: dict[str, Any] = {
            "devices": devices,
            "threads": threads,
            "cpu_target": cpu_target,
            "cache_folder": cache_folder,
            "work_group": work_group,
            "device_memory_mib": device_memory_mib,
            "host_memory_mib": host_memory_mib,
        }
        options = filled(c.EngineOptions, c.engine_options_init, log=_log, **chosen)
        self._held = create(c.engine_create, c.engine_free, options)
        self._maker = partial(Engine, **chosen)

    def _described(self) -> str:
        return ", ".join(f"{one.id} ({one.name})" for one in self.devices if one.state == DeviceState.READY)

    @property
    def devices(self) -> list[Device]:
        """Every device that was found, ready or not."""
        pointer = self._pointer
        indices = range(c.engine_device_count(pointer))
        return [read(Device, fetched(c.DeviceInfo, c.device_info_init, c.engine_device, pointer, i)) for i in indices]

    @property
    def is_compiling(self) -> bool:
        """Whether a device's kernels are being compiled in the background. Closing the engine waits for that."""
        return bool(c.engine_is_compiling(self._pointer))

    def start(self, job: BaseJob, options: RunOptions | None = None) -> Run:
        """Queues the job, and returns its Run at once. Without `options`, a JobFile runs with its own."""
        return Run(self._pointer, job, options or RunOptions(**job._own_options()))

    def run(
        self, job: BaseJob, options: RunOptions | None = None, *, progress: Callable[[Progress], object] | None = None
    ) -> Result:
        """Computes the job, and waits for the result. Ctrl-C, or an exception from `progress`, cancels the run."""
        with self.start(job, options) as run:
            return run.wait(progress=progress)
