"""Holds `bitdose compare` against PyMedPhys and plastimatch: pass rates and processor time, on one thread each.

python validation/gamma_peers.py BITDOSE RTDOSE...

Each dose is compared with copies of itself that are shifted, scaled and noisy. Needs pymedphys, numba and plastimatch.
"""

import json
import os
import re
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy import ndimage


@dataclass(frozen=True)
class Trial:
    dose_percent: float
    distance_mm: float
    local: bool
    noise_percent: float
    same_grid: bool = False


TRIALS = [Trial(3, 2, False, 0, same_grid=True), Trial(3, 2, False, 0), Trial(3, 2, False, 1), Trial(2, 2, True, 0)]
SHIFT_MM = np.array([1.5, -1.0, 1.2])
SCALE = 1.03


@dataclass(frozen=True)
class Image:
    path: Path
    first_mm: Any
    spacing_mm: Any
    values: Any  # indexed by z, y and x

    def axes_mm(self) -> tuple[Any, ...]:
        counts = self.values.shape[::-1]
        return tuple(self.first_mm[i] + self.spacing_mm[i] * np.arange(counts[i]) for i in (2, 1, 0))

    def save(self) -> "Image":
        keys = {"Offset": self.first_mm, "ElementSpacing": self.spacing_mm, "DimSize": self.values.shape[::-1]}
        header = "".join(f"{key} = {' '.join(map(str, numbers))}\n" for key, numbers in keys.items())
        header = f"ObjectType = Image\nNDims = 3\n{header}ElementType = MET_FLOAT\nElementDataFile = LOCAL\n"
        self.path.write_bytes(header.encode() + self.values.astype("<f4").tobytes())
        return self


def output(*words: object) -> str:
    return subprocess.run([str(word) for word in words], capture_output=True, text=True).stdout


def converted(dose: str, path: Path) -> Image:
    with TemporaryDirectory() as folder:
        shutil.copy(dose, Path(folder, "RD.dcm"))
        output("plastimatch", "convert", "--input", folder, "--output-dose-img", path)
    header, data = path.read_bytes().split(b"ElementDataFile = LOCAL\n", 1)
    keys = {key: value.split() for key, value in (line.split(" = ") for line in header.decode().splitlines())}
    values = np.frombuffer(data, "<f4").reshape([int(count) for count in keys["DimSize"][::-1]])
    return Image(path, np.array(keys["Offset"], float), np.array(keys["ElementSpacing"], float), values)


def disturbed(reference: Image, trial: Trial, path: Path) -> Image:
    """The noise is as in a Monte Carlo dose: `noise_percent` at the maximum, and with the root of the dose."""
    sigmas = trial.noise_percent / 100 * np.sqrt(reference.values * reference.values.max())
    values = SCALE * reference.values + sigmas * np.random.default_rng(1).standard_normal(sigmas.shape)
    if trial.same_grid:
        values = ndimage.shift(values, (SHIFT_MM / reference.spacing_mm)[::-1], order=1, mode="nearest")
        return replace(reference, path=path, values=values).save()
    return Image(path, reference.first_mm + SHIFT_MM, reference.spacing_mm, values.astype("f4")).save()


def by_bitdose(reference: Image, evaluated: Image, trial: Trial) -> float:
    flags = ["--gamma", f"{trial.dose_percent}%/{trial.distance_mm}mm", "--json", "--threads", "1"]
    printed = output(sys.argv[1], "compare", reference.path, evaluated.path, *flags, *["--local"] * trial.local)
    return float(json.loads(printed)["pass_percent"])


def by_plastimatch(reference: Image, evaluated: Image, trial: Trial) -> float:
    flags = f"--interp-search --ref-only-threshold --dose-tolerance {trial.dose_percent / 100}".split()
    flags += ["--dta-tolerance", str(trial.distance_mm), *["--local-gamma"] * trial.local]
    printed = output("plastimatch", "gamma", *flags, reference.path, evaluated.path)
    return float(re.findall(r"Pass rate = *([\d.]+)", printed)[0])


def by_pymedphys(reference: Image, evaluated: Image, trial: Trial, steps: int = 10) -> float:
    import pymedphys

    gamma = pymedphys.gamma(
        *(reference.axes_mm(), reference.values.astype(float), evaluated.axes_mm(), evaluated.values.astype(float)),
        *(trial.dose_percent, trial.distance_mm),
        lower_percent_dose_cutoff=10,
        interp_fraction=steps,
        max_gamma=1.1,
        local_gamma=trial.local,
        ram_available=2**29,
    )
    return float(100 * np.mean(gamma[~np.isnan(gamma)] <= 1))


def convergence(reference: Image, evaluated: Image, trial: Trial) -> str:
    """PyMedPhys searches in steps. Finer ones are slow, so only the maximum and a fortieth of the points are kept."""
    kept = np.random.default_rng(2).random(reference.values.shape) < 1 / 40
    values = reference.values * (kept | (reference.values == reference.values.max()))
    few = replace(reference, path=reference.path.with_name("few.mha"), values=values).save()
    rates = [f"{by_pymedphys(few, evaluated, trial, steps):.2f}% with {steps} steps" for steps in (10, 20, 40)]
    return f"bitdose {by_bitdose(few, evaluated, trial):.2f}%; PyMedPhys {', '.join(rates)}"


def processor_s() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(method: Callable[[Image, Image, Trial], float], reference: Image, evaluated: Image, trial: Trial) -> str:
    start_s = processor_s()
    return f"{method(reference, evaluated, trial):.2f}% in {processor_s() - start_s:.2f} s"


def main() -> None:
    os.environ |= dict.fromkeys(["NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS"], "1")
    tiny = Image(Path(), np.zeros(3), np.ones(3), np.ones((3, 3, 3)))
    by_pymedphys(tiny, tiny, TRIALS[0])  # so that importing and compiling are not timed
    print("| Dose | Trial | bitdose | PyMedPhys | plastimatch |")
    with TemporaryDirectory() as folder:
        for dose in sys.argv[2:]:
            reference = converted(dose, Path(folder, "reference.mha"))
            for trial in TRIALS:
                evaluated = disturbed(reference, trial, Path(folder, "evaluated.mha"))
                cells = [timed(by, reference, evaluated, trial) for by in (by_bitdose, by_pymedphys, by_plastimatch)]
                print(f"| {Path(dose).name} | {trial} | {' | '.join(cells)} |", flush=True)
            print("The last, on fewer points:", convergence(reference, evaluated, TRIALS[-1]), flush=True)


if __name__ == "__main__":
    main()
