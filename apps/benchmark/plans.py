"""Times the two patients' plans, on voxels of 2.5 mm.

usage: python3 -m apps.benchmark.plans BITDOSE_BENCHMARK SHARED_FOLDER [ITS OPTIONS...]

Both are on the CT of a breast case: its own sliding-window plan, and another patient's four arcs, moved onto it.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from validation.clinic import unpack
from validation.clinic_cases import VMAT_ISOCENTRE_MM, VMAT_PLAN, moved_onto
from validation.dicom_files import read_dicom

GRID_OVER_BODY = {"voxels": [191, 125, 118], "voxel_mm": 2.5, "corner_mm": [-230.537, -419.537, -123.941]}  # as qa's


def write_jobs(folder: Path, case: Path, arcs: Path) -> list[Path]:
    unpack(case, folder)
    breast = read_dicom(case / "RP.dcm")
    jobs = []
    for name, plan in {"breast": breast, "vmat": moved_onto(read_dicom(arcs), breast, VMAT_ISOCENTRE_MM)}.items():
        plan.save_as(folder / f"{name}.dcm")
        phantom = {"ct": "CT", "structures": "RS.dcm"} | GRID_OVER_BODY
        source = {"plan": f"{name}.dcm", "machine": "varian-millennium"}
        jobs.append(folder / f"{name}.json")
        jobs[-1].write_text(json.dumps({"phantom": phantom, "source": source, "histories": 10**8}))
    return jobs


def main(benchmark: str, shared: str, *options: str) -> int:
    case, arcs = Path(shared, "files/case-breast-imrt"), Path(shared, "files", VMAT_PLAN)
    if not (case.is_dir() and arcs.is_file()):
        print(f"skipped: {shared} lacks the patients' files")
        return 0
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run([benchmark, *write_jobs(Path(folder), case, arcs), *options]).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
