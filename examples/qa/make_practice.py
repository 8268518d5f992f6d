"""Makes the practice data of docs/physicist/first-report.md: a made-up linac's measurements, and a plan for it.

Nothing here was measured, and the dose that stands in for a planning system's is bitdose's own, on a generic machine.
"""

import argparse
import shutil
from pathlib import Path

from make_case import Planner, make_case
from rt_plans import open_field
from tank_scans import ptw_file

HERE = Path(__file__).resolve().parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, where the data are written")
    parser.add_argument("--bitdose", default="bitdose", help="the program, if it is not on the PATH")
    arguments = parser.parse_args()
    folder, program = arguments.folder, shutil.which(arguments.bitdose)
    if program is None:
        parser.error(f"{arguments.bitdose} was not found; put it on the PATH, or give its place with --bitdose")
    if folder.exists():
        parser.error(f"{folder} exists already; name a new folder, so that none of your files is replaced")

    (folder / "scans").mkdir(parents=True)
    (folder / "scans/6MV.mcc").write_text(ptw_file())
    for name in ("CLINIC.json", "settings.json"):
        shutil.copyfile(HERE / "practice" / name, folder / name)
    shutil.copyfile(HERE.parent / "density-curve.csv", folder / "scanner.csv")
    beams = [open_field(f"Gantry {angle_deg}", angles_deg=(angle_deg, 0, 0)) for angle_deg in (200, 270, 340)]
    make_case(folder / "export", Planner(Path(program), flags=("--uncertainty", "2.6")), beams=beams)
    print(f"The practice data are in {folder}.")


if __name__ == "__main__":
    main()
