"""Runs jobs through the command line, several at a time, and each only once."""

import json
import tempfile
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from validation.grids import Array, Edges, Json, read_json, read_metaimage, rebin, volumes_mm3, voxel_edges
from validation.program import call

LARGE_RUNS_AT_ONCE = 3  # one computes while the others start or write
FEWEST_HISTORIES = 1000


@dataclass(frozen=True)
class Run:
    job: Json
    dose_gy: Array
    sigma_gy: Array
    record: Json

    @property
    def edges(self) -> Edges:
        return voxel_edges(self.job["phantom"])

    def binned_gy(self, bins: Edges) -> Array:
        return rebin(self.dose_gy, self.edges, bins)

    def least_variance_gy2(self, bins: Edges) -> Array:
        """Of bins of whole, even voxels, as if those were independent; a track that crosses several adds more."""
        return rebin(self.sigma_gy**2, self.edges, bins) * float(volumes_mm3(self.edges).mean()) / volumes_mm3(bins)


class Runner:
    def __init__(self, program: Path, flags: list[str], scale: float, workers: int) -> None:
        self._program = program
        self._flags = flags
        self._scale = scale
        self._large = ThreadPoolExecutor(min(workers, LARGE_RUNS_AT_ONCE))
        self._small = ThreadPoolExecutor(workers)
        self._runs: dict[str, Future[Run]] = {}
        self._lock = threading.Lock()

    def start(self, job: Json) -> Future[Run]:
        """On the devices that the user chose."""
        return self._submit(self._large, job, self._flags)

    def start_small(self, job: Json) -> Future[Run]:
        """On one core, for a job that would take a GPU less time than its start. The bits are the same."""
        return self._submit(self._small, job, ["--devices", "cpu", "--threads", "1"])

    def finished(self) -> list[Run]:
        return [future.result() for future in self._runs.values() if future.done() and not future.exception()]

    def _submit(self, pool: ThreadPoolExecutor, job: Json, flags: list[str]) -> Future[Run]:
        job = job | {"histories": max(round(job["histories"] * self._scale), FEWEST_HISTORIES)}
        key = json.dumps(job, sort_keys=True)
        with self._lock:
            if key not in self._runs:
                self._runs[key] = pool.submit(self._run, job, flags)
            return self._runs[key]

    def _run(self, job: Json, flags: list[str]) -> Run:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "job.json").write_text(json.dumps(job))
            call(self._program, "run", folder / "job.json", "--out", folder / "dose.mha", *flags)
            dose_gy, sigma_gy = (read_metaimage(folder / file) for file in ("dose.mha", "dose.sigma.mha"))
            return Run(job, dose_gy, sigma_gy, read_json(folder / "dose.record.json"))
