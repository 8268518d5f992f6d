"""Jobs, their doses and parts, records and checkpoints."""

import copy
import ctypes as ct
import os
from collections.abc import Mapping
from functools import partial
from typing import Any, Self

from .. import _clinic_c as clinic
from .. import _engine_c as c
from .._calls import Handle, Pointer, Unchanging, call, create
from .._structs import Path, fetched, filled, lines, listed, text
from .._values import checking
from ..engine import Engine
from ..errors import BadInputError, refusal
from ..job import BaseJob
from ..phantom import Geometry, Grid, Material
from ..result import Merge, Result
from ..run import Checkpoints, RunOptions
from ._json import json_text


@checking
def limit_grid_memory(host_memory_mib: int) -> None:
    """For the whole process: refuses a grid too large for so much memory before it is allocated. 0: no limit."""
    clinic.limit_grid_memory(host_memory_mib)


class JobFile(BaseJob):
    """A job from a JSON file, or from a dict of its keys. Changed by one thread at a time."""

    def __init__(self, path: Path | Mapping[str, Any]) -> None:
        if isinstance(path, Mapping):
            vars(self).update(vars(JobFile.parse(path)))
        else:
            self._held = create(clinic.job_file_read, clinic.job_file_free, text("path", path))
            self._maker = partial(JobFile, os.path.abspath(path))

    @staticmethod
    def parse(job: str | Mapping[str, Any], folder: Path = ".") -> "JobFile":
        """A job from JSON text or a dict. Its relative paths start from `folder`."""
        written = json_text("", job)
        arguments = text("job", written), text("folder", folder), None
        pointer = create(clinic.job_file_parse, clinic.job_file_free, *arguments)
        return JobFile._holding(pointer, partial(JobFile.parse, written, os.path.abspath(folder)))

    @staticmethod
    def of_part(path: Path) -> "JobFile":
        """The job that a part file belongs to."""
        pointer = create(clinic.part_read_job, clinic.job_file_free, text("path", path))
        return JobFile._holding(pointer, partial(JobFile.of_part, os.path.abspath(path)))

    def __copy__(self) -> Self:
        return self._twin(create(clinic.job_file_copy, clinic.job_file_free, self._pointer))

    def _own_options(self) -> dict[str, Any]:
        raw = fetched(c.RunOptions, c.run_options_init, clinic.job_file_run_options, self._pointer)
        return {"histories": raw.histories, "seed": raw.seed, "uncertainty_percent": raw.uncertainty_percent}

    def _fingerprint(self) -> object:
        if not clinic.job_file_job(self._pointer):
            raise TypeError("a plan whose beams differ in their bolus or couch cannot be pickled; read its job anew")
        try:
            return self.hash(), self._own_options()
        except BadInputError:  # it has no histories yet
            return self.hash()

    def _described(self) -> str:
        raw = fetched(c.Grid, c.grid_init, clinic.job_file_grid, self._pointer)
        return f"{' x '.join(map(str, raw.voxels))} voxels, in {self.dose_unit}"

    @property
    def _job(self) -> Pointer:
        file = self._pointer
        job = Pointer(clinic.job_file_job(file))
        if not job:
            raise refusal("job", "its plan's beams differ in their bolus or couch, so only JobFile.run computes it")
        job.needs = file
        return job

    def set(self, key: str, value: Any) -> None:
        """Replaces "histories", "seed", "uncertainty_percent" or a physics key. Text is as typed in the file.

        Of "channels" it changes the keys that `value` has; True gives a job channels, and False takes them away.
        """
        written = json_text(key, value)
        call(clinic.job_file_set, self._pointer, text("key", key), text("value", written))
        self._steps = [step for step in self._steps if step[1][0] != key or key == "channels"]
        self._record("set", key, written)

    def run_options(self) -> RunOptions:
        """The job's own histories, seed and target uncertainty, with which an engine runs it by default."""
        return RunOptions(**self._own_options())

    def run(self, engine: Engine, options: RunOptions | None = None) -> Result:
        """As Engine.run, but also for a plan whose beams differ in their bolus or couch. A Canceller ends it."""
        options = options or self.run_options()
        if clinic.job_file_job(self._pointer):
            return engine.run(self, options)
        if options.checkpoint:
            raise refusal("checkpoint", "a sum of runs has none")
        raw = filled(c.RunOptions, c.run_options_init, **vars(options))
        return Result._of(copy.copy(self), clinic.job_file_run, self._pointer, engine._pointer, raw)

    def grid(self) -> Grid:
        """The voxels of the dose, with their materials and densities."""
        file = self._pointer
        return Grid._read(fetched(c.Grid, c.grid_init, clinic.job_file_grid, file))

    def scoring_geometry(self) -> Geometry:
        """The voxels that are the rows of Result.matrix()."""
        file = self._pointer
        return Geometry(**Geometry._fields_of(fetched(c.Grid, c.grid_init, clinic.job_file_scoring_grid, file)))

    def channel_names(self) -> list[str]:
        """Each channel's name, such as "beam 3", in the order of the columns of Result.matrix()."""
        return lines(clinic.job_file_channel_name, self._pointer)

    def materials(self) -> list[Material]:
        """The phantom's materials, in the order of their numbers in grid()."""
        file = self._pointer
        return listed(lambda i: Material._read(fetched(c.Material, c.material_init, clinic.job_file_material, file, i)))

    def notes(self) -> list[str]:
        """What the user should be told, such as how many CT numbers were clamped."""
        return lines(clinic.job_file_note, self._pointer)

    @property
    def dose_unit(self) -> str:
        """The dose's unit: "Gy" for a plan or beamlets, and "Gy per history" for any other source."""
        return str(clinic.job_file_dose_unit(self._pointer).decode())

    def check_dose_path(self, path: Path) -> None:
        """Raises, before a run, what would stop write_dose."""
        call(clinic.dose_check_path, text("path", path), self._pointer)

    def write_dose(self, path: Path, result: Result) -> None:
        """Writes NAME.mha or NAME.3ddose with the uncertainty, NAME.dcm or the matrix NAME.npz; and its record."""
        call(clinic.dose_write, text("path", path), self._pointer, result._pointer)

    def check_part_path(self, path: Path) -> None:
        """Raises, before a run, what would stop write_part."""
        call(clinic.part_check_path, text("path", path), self._pointer)

    def write_part(self, path: Path, result: Result) -> None:
        """Writes the exact sums of one part of a run, with its job."""
        call(clinic.part_write, text("path", path), self._pointer, result._pointer)


@checking
def add_part(merge: Merge, path: Path) -> None:
    """Adds to a Merge the part file that JobFile.write_part wrote."""
    call(clinic.part_add, merge._pointer, text("path", path))


class Record(Unchanging):
    """A NAME.record.json, from which the same dose can be computed again."""

    def __init__(self, path: Path) -> None:
        self._held = create(clinic.record_read, clinic.record_free, text("path", path))
        self._path = os.path.abspath(path)
        self._maker = partial(Record, self._path)

    def _described(self) -> str:
        return self._path

    def job(self) -> JobFile:
        """The recorded job. Raises MismatchError if an input file, the job or the physics version differs."""
        return JobFile._holding(create(clinic.record_job, clinic.job_file_free, self._pointer), copy.copy(self).job)

    def check(self, result: Result) -> None:
        """Raises MismatchError unless this is the recorded dose, and the files beside the record are as written."""
        call(clinic.record_check, self._pointer, result._pointer)

    @property
    def is_replayable(self) -> bool:
        """Whether the record has this release's physics version, which job() needs."""
        answer = ct.c_int32()
        call(clinic.record_is_replayable, answer, self._pointer)
        return bool(answer)

    def compare(self, engine: Engine) -> str:
        """For any physics version: computes the job anew, and says how well the dose beside the record agrees.

        Raises MismatchError if a file has changed, or the doses do not agree within their noise.
        """
        finding = ct.create_string_buffer(512)
        call(clinic.record_compare, finding, len(finding), self._pointer, engine._pointer, 0, 0)
        return finding.value.decode(errors="replace")


class CheckpointFile(Handle, Checkpoints):
    """A file for RunOptions.checkpoint. A run resumes from what it held when opened, and keeps its state there."""

    def __init__(self, path: Path) -> None:
        self._held = create(clinic.checkpoint_file_open, clinic.checkpoint_file_free, text("path", path))

    def remove(self) -> None:
        """Deletes the file. Call it once the result is safely stored."""
        call(clinic.checkpoint_file_remove, self._pointer)

    def _attach(self, options: c.RunOptions) -> object:
        call(clinic.checkpoint_file_attach, options, self._pointer)
        return self._pointer

    def _raise_failure(self) -> None:
        if self._held:
            call(clinic.checkpoint_file_status, self._held)
