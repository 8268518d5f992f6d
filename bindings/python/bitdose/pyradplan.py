"""A photon dose engine for pyRadPlan, which importing this module registers as "bitdose".

It needs the extra `bitdose[pyradplan]`. docs/programmer/pyradplan.md describes it.
"""

import logging
from typing import Any, ClassVar

import numpy as np
import SimpleITK as sitk
from pyRadPlan.ct import default_hlut
from pyRadPlan.dose.engines import register_engine
from pyRadPlan.dose.engines._base_montecarlo import MonteCarloEngineAbstract

from . import clinic
from .engine import Engine
from .errors import refusal

_SCORED = "scored voxels"


def _phantom_keys(grid: Any) -> dict[str, Any]:
    """Of a pyRadPlan grid, whose origin is the centre of its first voxel."""
    if not np.allclose(grid.direction, np.eye(3)):
        raise refusal("dose_grid", "its axes must rise along x, y and z; resample the CT, or give another grid")
    voxel_mm = grid.resolution_vector
    return {"voxels": grid.dimensions, "voxel_mm": voxel_mm, "corner_mm": grid.origin - voxel_mm / 2}


class BitdoseEngine(MonteCarloEngineAbstract):  # type: ignore[misc]
    """Each bixel is a beamlet of a bitdose machine's beam. The plan's `prop_dose_calc` sets the attributes."""

    short_name: ClassVar[str] = "bitdose"
    name: ClassVar[str] = "bitdose Monte Carlo"
    possible_radiation_modes: ClassVar[list[str]] = ["photons"]

    num_histories_per_beamlet: float = 1e5
    num_histories_direct: float = 5e7
    seed: int = 1
    devices: str = "all"
    threads: int = 0
    linac: str = "varian-millennium"
    """A generic model's name, or the path of a machine file."""
    filter_free: bool = False
    monitor_units_per_weight: float = 100
    hlut: Any = None
    """Rows of CT number and relative electron density. None: pyRadPlan's default."""
    metal: str | None = None
    dose_to: str = "medium"
    shared_random_numbers: bool = False
    thinning_percent: float | None = None

    def assign_properties_from_pln(self, pln: Any, warn_when_property_changed: bool = False) -> None:
        """pyRadPlan takes the engine's name out of the plan, whose next dose would then be the pencil beam's."""
        keys = getattr(pln, "prop_dose_calc", None)
        names_engine = isinstance(keys, dict) and "engine" in keys
        super().assign_properties_from_pln(pln, warn_when_property_changed)
        if names_engine:
            pln.prop_dose_calc["engine"] = self.short_name

    def _calc_dose(self, ct: Any, cst: Any, stf: Any) -> Any:
        dij = self._init_dose_calc(ct, cst, stf)
        keys = self._job_keys(stf)
        computed, phases = self._scenarios.computed_indices(), self._scenarios.ct_phases()
        with Engine(self.devices, threads=self.threads) as engine:
            by_phase = {phase: self._matrix(engine, ct, int(phase), keys) for phase in set(phases[computed])}
        dij["physical_dose"] = np.empty(len(self._scenarios), dtype=object)
        for scenario in computed:
            dij["physical_dose"][scenario] = by_phase[phases[scenario]]

        numbers = [
            (beam_number, ray_number, bixel_number)
            for beam_number, beam in enumerate(stf.beams)
            for ray_number, ray in enumerate(beam.rays)
            for bixel_number in range(len(ray.beamlets))
        ]
        if self._calc_dose_direct:
            numbers = [(number, number, number) for number in range(len(stf.beams))]
        dij["beam_num"], dij["ray_num"], dij["bixel_num"] = np.array(numbers, float).T
        return self._finalize_dose(dij)

    def _matrix(self, engine: Engine, ct: Any, phase: int, keys: dict[str, Any]) -> Any:
        image = ct.cube_hu if ct.cube_hu.GetDimension() == 3 else ct.cube_hu[:, :, :, phase]
        # pyRadPlan turns its beams in the patient's coordinates, as for one who lies head first and supine.
        patient = clinic.Patient(clinic.Image.from_sitk(image), patient_position="HFS")
        scored = self._vct_grid_mask.reshape(sitk.GetArrayViewFromImage(image).shape)
        patient.set_structure(clinic.Structure(name=_SCORED, mask=scored))
        job = clinic.Case(patient=patient).job(keys)
        for note in job.notes():
            logging.getLogger("bitdose").warning(note)
        matrix = engine.run(job).matrix()
        if not self._calc_dose_direct:
            matrix.data *= self.monitor_units_per_weight
        return matrix

    def _job_keys(self, stf: Any) -> dict[str, Any]:
        curve = {"relative_electron_density": default_hlut() if self.hlut is None else self.hlut}
        phantom = _phantom_keys(self.dose_grid) | {"density_curve": curve, "body": "none"}
        if self.metal is not None:
            phantom["metal"] = self.metal
        if self._calc_dose_direct:
            histories = self.num_histories_direct
            channels = {"by": "beam", "even_histories": False, "thinning_percent": 0}
        else:
            histories = self.num_histories_per_beamlet * stf.total_number_of_bixels
            channels = {"by": "beamlet", "shared_random_numbers": self.shared_random_numbers}
            if self.thinning_percent is not None:
                channels["thinning_percent"] = self.thinning_percent
        isocentre_mm = clinic.Machine(self.linac).to_dict()["collimators"]["isocentre_mm"]
        return {
            "phantom": phantom,
            "sources": [self._source_keys(beam, isocentre_mm) for beam in stf.beams],
            "channels": channels | {"structures": [_SCORED]},
            "histories": round(histories),
            "seed": self.seed,
            "dose_to": self.dose_to,
        }

    def _source_keys(self, beam: Any, isocentre_mm: float) -> dict[str, Any]:
        bixels = [(ray, bixel) for ray in beam.rays for bixel in ray.beamlets]
        energies_mv = {bixel.energy for _, bixel in bixels}
        if any(getattr(bixel, "is_field_based", False) for _, bixel in bixels):
            raise refusal("stf", "a beam is shaped as a whole field; bitdose computes its bixels, or a DICOM plan")
        if len(energies_mv) != 1:
            raise refusal("stf", f"a beam must have one energy, not {sorted(energies_mv)}")
        if abs(beam.sad - isocentre_mm) > 1:
            raise refusal("stf", f"a beam's SAD is {beam.sad:g} mm, but {isocentre_mm:g} mm on {self.linac}")
        # The x and z of the beam's eye view are the collimator's X and Y.
        centres_mm = np.array([ray.ray_pos_bev[[0, 0, 2, 2]] for ray, _ in bixels])
        weights = np.array([bixel.weight if self._calc_dose_direct else 1 for _, bixel in bixels], float)
        return {
            "machine": self.linac,
            "energy_mv": energies_mv.pop(),
            "filter_free": self.filter_free,
            "isocentre_mm": beam.iso_center,
            "gantry_deg": beam.gantry_angle,
            "couch_deg": beam.couch_angle,
            "beamlets": centres_mm + beam.bixel_width / 2 * np.array([-1, 1, -1, 1]),
            "monitor_units": self.monitor_units_per_weight * weights,
        }


register_engine(BitdoseEngine)
