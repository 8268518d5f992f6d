"""Monte Carlo radiation dose in voxels, equal to the bit on any mix of devices.

Describe a Job, open an Engine, run the job and read its Result. Units are millimetres, MeV (kinetic), g/cm3, tesla,
degrees and gray. Voxel arrays are indexed [z, y, x]. Files, patients, plans and machines are in bitdose.clinic.
"""

from . import _engine_c
from .channels import By, Channels
from .engine import Device, DeviceState, Engine
from .errors import (
    BadInputError,
    BitdoseError,
    CancelledError,
    MismatchError,
    NoDeviceError,
    OutOfMemoryError,
    WrongTypeError,
)
from .job import BaseJob, DoseTo, Job, Physics
from .linac import Beamlets, Block, Cone, Delivery, Emitter, Head, Leaves, Origin, Wedge
from .phantom import Geometry, Grid, Material
from .result import Merge, Result, Share, Summary
from .run import CheckpointFunction, Checkpoints, Progress, Run, RunOptions
from .source import Beam, Emission, Particle, Particles, Volume
from .stream import Stream

__version__: str = _engine_c.version().decode()
"""The release of the library."""
PHYSICS_VERSION: int = _engine_c.physics_version()
"""Releases with one physics version give the same bits for a job and a seed."""

__all__ = [
    "PHYSICS_VERSION",
    "BadInputError",
    "BaseJob",
    "Beam",
    "Beamlets",
    "BitdoseError",
    "Block",
    "By",
    "CancelledError",
    "Channels",
    "CheckpointFunction",
    "Checkpoints",
    "Cone",
    "Delivery",
    "Device",
    "DeviceState",
    "DoseTo",
    "Emission",
    "Emitter",
    "Engine",
    "Geometry",
    "Grid",
    "Head",
    "Job",
    "Leaves",
    "Material",
    "Merge",
    "MismatchError",
    "NoDeviceError",
    "OutOfMemoryError",
    "Origin",
    "Particle",
    "Particles",
    "Physics",
    "Progress",
    "Result",
    "Run",
    "RunOptions",
    "Share",
    "Stream",
    "Summary",
    "Volume",
    "Wedge",
    "WrongTypeError",
]
