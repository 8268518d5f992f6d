"""A treatment plan, and the planning system's dose. bitdose/clinic/plan.h gives each field's meaning and limits."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _clinic_c as clinic
from .._calls import Handle, call, create, recorded
from .._structs import Path, fetched, filled, frozen, numbers, read, require_shape, shape_of, text
from .._values import Value
from ..errors import refusal
from ..source import Particle
from .dose import Dose

_POINT_SHAPES = {"isocentre_mm": (3,), "jaws_mm": (4,)} | dict.fromkeys(
    ["gantry_deg", "collimator_deg", "couch_deg", "pitch_deg", "roll_deg", "ssd_mm"], ()
)


class Rotation(IntEnum):
    """The direction in which the gantry turns. An argument may also give it by name, such as "clockwise"."""

    COUNTERCLOCKWISE = clinic.COUNTERCLOCKWISE
    SHORTER_WAY = clinic.SHORTER_WAY
    CLOCKWISE = clinic.CLOCKWISE


class WedgeType(IntEnum):
    """A wedge's type. DYNAMIC is Varian's enhanced dynamic wedge. An argument may also give a type by name."""

    NONE = clinic.NO_WEDGE
    PHYSICAL = clinic.PHYSICAL_WEDGE
    MOTORISED = clinic.MOTORISED_WEDGE
    DYNAMIC = clinic.DYNAMIC_WEDGE


@dataclass(frozen=True, kw_only=True, eq=False)
class PlanBlock(Value):
    """A block in a photon beam."""

    corners_mm: ArrayLike
    """X and Y, with a row for each corner."""
    is_aperture: bool = False
    """True: the metal is outside the outline. False: it is inside."""
    is_divergent: bool = True
    """True: the block's edges point at the target. False: they are parallel to the axis."""
    transmission: float | None = None
    """The share of photons that passes. None: found from the beam's block_material and thickness_mm."""
    thickness_mm: float = 0


def _block_fields(blocks: Sequence[PlanBlock]) -> dict[str, Any]:
    outlines = [numbers("corners_mm", block.corners_mm, np.float64) for block in blocks]
    if any(outline.ndim != 2 or outline.shape[1] != 2 for outline in outlines):
        raise refusal("corners_mm", "expected X and Y, with a row for each corner")
    if not blocks:
        return {}
    return {
        "block_count": len(blocks),
        "block_corner_counts": [len(outline) for outline in outlines],
        "block_corners_mm": np.vstack(outlines),
        "block_flags": [
            clinic.BLOCK_APERTURE * bool(block.is_aperture) + clinic.BLOCK_PARALLEL * (not block.is_divergent)
            for block in blocks
        ],
        "block_transmissions": [-1 if block.transmission is None else block.transmission for block in blocks],
        "block_thicknesses_mm": [block.thickness_mm for block in blocks],
    }


def _blocks_of(raw: clinic.PlanBeam) -> tuple[PlanBlock, ...]:
    ends = np.cumsum([0, *(raw.block_corner_counts[i] for i in range(raw.block_count))])
    corners_mm = frozen(raw.block_corners_mm, ends[-1], 2)
    return tuple(
        PlanBlock(
            corners_mm=corners_mm[ends[i] : ends[i + 1]],
            is_aperture=bool(raw.block_flags[i] & clinic.BLOCK_APERTURE),
            is_divergent=not raw.block_flags[i] & clinic.BLOCK_PARALLEL,
            transmission=None if raw.block_transmissions[i] < 0 else raw.block_transmissions[i],
            thickness_mm=raw.block_thicknesses_mm[i],
        )
        for i in range(raw.block_count)
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class PlanBeam(Value):
    """A beam as a DICOM plan states it: by IEC 61217, projected to the isocentre, and before the machine's offsets.

    The isocentre, the angles, the jaws, the leaves and the SSD each have a row for each control point, or one value for
    all of them.
    """

    number: int | None = None
    """The beam's number in its plan. None: a new number."""
    name: str = ""
    particle: Particle | str = Particle.PHOTON
    energy: float
    """The nominal energy, in MV or MeV."""
    is_filter_free: bool = False
    fluence_mode: str = ""
    """The mode of photons that are neither standard nor filter-free, such as "SRS"."""
    monitor_units: float
    """The monitor units of one fraction."""
    meterset_weights: ArrayLike = (0, 1)
    """Cumulative, from 0, on any scale: one for each control point."""
    isocentre_mm: ArrayLike
    gantry_deg: ArrayLike = 0
    """Each angle takes the shorter way to the next, so an arc may be 359, 1."""
    collimator_deg: ArrayLike = 0
    couch_deg: ArrayLike = 0
    pitch_deg: ArrayLike = 0
    """The table top's pitch."""
    roll_deg: ArrayLike = 0
    """The table top's roll."""
    jaws_mm: ArrayLike | None = None
    """X1, X2, Y1 and Y2."""
    leaves_mm: ArrayLike | None = None
    """For each layer in turn, the bank on the negative side, then the other."""
    ssd_mm: ArrayLike = 0
    """The stated distance from the source to the skin, which is checked against the patient. 0: not stated."""
    gantry_direction: Rotation | str = Rotation.SHORTER_WAY
    """Needed where the gantry turns in a beam of up to 4 points."""
    leaf_boundaries_mm: Sequence[Any] | None = None
    """The leaves' sides, rising across their travel; or a list of those for each layer. None: the machine's."""
    leaves_travel_along_y: bool = False
    applicator: str = ""
    """The applicator's name, such as "A10"; electrons need it, or applicator_mm. For photons, the name of a cone."""
    applicator_mm: Sequence[float] = (0, 0)
    """The applicator's opening along X and Y. 0: found from its name."""
    cutout_mm: ArrayLike | None = None
    """The opening of an electron beam's cutout: X and Y, with a row for each corner."""
    cone_mm: float = 0
    """The diameter of a photon beam's cone. 0: none, or by the name in applicator."""
    blocks: Sequence[PlanBlock] = ()
    block_material: str = ""
    """Cerrobend, lead or tungsten, for blocks without a transmission."""
    block_tray_mm: float = 0
    """From the target to the blocks' tray. 0: the machine's."""
    tray_factor: float = 0
    """The transmission of the blocks' tray. 0: the machine's."""
    blocks_hang_below: bool = False
    """True: the blocks are on the patient's side of their tray."""
    wedge_type: WedgeType | str = WedgeType.NONE
    wedge_name: str = ""
    wedge_angle_deg: float = 0
    wedge_orientation_deg: float = 0
    """The thin end points to the collimator's +Y at 0, to -X at 90, to -Y at 180 and to +X at 270."""
    wedge_tray_mm: float = 0
    """From the target to the wedge, which is checked against the machine's. 0: not stated."""
    wedge_positions: Sequence[int] | None = None
    """Where a motorised wedge is at each control point: 1 in, and 0 out."""
    bolus_numbers: Sequence[int] = ()
    """The numbers of the patient's structures that are this beam's bolus."""
    not_modelled: str = ""
    """Name here all that no field holds, such as a compensator: the beam is then refused."""
    patient_position: str = ""
    """How the patient lies for this beam, such as "HFS". Empty: as in the CT."""
    machine_name: str = ""
    delivery_type: str = ""
    """DICOM's TreatmentDeliveryType, such as "TREATMENT" or "SETUP"."""
    source_axis_mm: float = 0
    """From the source to the isocentre, which is checked against the machine's. 0: not stated."""
    dose_gy: float = 0
    """The dose that the planning system states at dose_point_mm, for one fraction."""
    dose_point_mm: ArrayLike | None = None
    fractions: int = 0
    """The fractions of the beam's group, where a file has several groups. 0: all the plan's fractions. It changes
    nothing, and a plan that would give the beam another number of fractions refuses the beam."""

    def _at_each_point(self, name: str, count: int, *shape: int) -> NDArray[np.float64] | None:
        if (given := getattr(self, name)) is None:
            return None
        values = numbers(name, given, np.float64)
        if values.shape not in (shape, (count, *shape)):
            raise refusal(name, f"expected the shape {(count, *shape)}, for the meterset_weights, not {values.shape}")
        return np.broadcast_to(values, (count, *shape))

    def _boundaries(self) -> dict[str, Any]:
        given = self.leaf_boundaries_mm
        if given is None or len(given) == 0:
            return {"leaf_boundaries_mm": None}
        layers = [numbers("leaf_boundaries_mm", one, np.float64) for one in (given if np.ndim(given[0]) else [given])]
        if len(layers) > 2 or any(layer.ndim != 1 or layer.size < 2 for layer in layers):
            raise refusal("leaf_boundaries_mm", "expected one or two layers, each of two boundaries or more")
        return {"pair_counts": [*(layer.size - 1 for layer in layers), 0][:2], "leaf_boundaries_mm": np.hstack(layers)}

    def _raw(self) -> clinic.PlanBeam:
        count = numbers("meterset_weights", self.meterset_weights, np.float64).size
        leaves, corners = (
            (*shape_of("leaves_mm", self.leaves_mm)[-1:], 0)[0],
            (*shape_of("cutout_mm", self.cutout_mm), 0)[0],
        )
        require_shape("meterset_weights", self.meterset_weights, count)
        require_shape("cutout_mm", self.cutout_mm, corners, 2)
        require_shape("wedge_positions", self.wedge_positions, count)
        require_shape("dose_point_mm", self.dose_point_mm, 3)
        require_shape("bolus_numbers", self.bolus_numbers, len(self.bolus_numbers))
        shapes = _POINT_SHAPES | {"leaves_mm": (leaves,)}
        fields = vars(self) | {name: self._at_each_point(name, count, *shape) for name, shape in shapes.items()}
        fields |= self._boundaries() | {"point_count": count, "leaves_per_point": leaves}
        fields |= {"cutout_point_count": corners, "bolus_count": len(self.bolus_numbers)}
        fields |= _block_fields(fields.pop("blocks"))
        return filled(clinic.PlanBeam, clinic.plan_beam_init, **fields)

    @staticmethod
    def _read(raw: clinic.PlanBeam) -> "PlanBeam":
        shapes = _POINT_SHAPES | {"meterset_weights": ()}
        arrays = {
            name: frozen(getattr(raw, name), raw.point_count, *shape) if raw.point_count else np.empty((0, *shape))
            for name, shape in shapes.items()
        }
        ends = np.cumsum([pairs + 1 for pairs in raw.pair_counts if pairs])
        return read(
            PlanBeam,
            raw,
            **arrays,
            leaves_mm=frozen(raw.leaves_mm, raw.point_count, raw.leaves_per_point),
            leaf_boundaries_mm=tuple(np.split(frozen(raw.leaf_boundaries_mm, ends[-1]), ends[:-1]))
            if len(ends)
            else None,
            cutout_mm=frozen(raw.cutout_mm, raw.cutout_point_count, 2),
            blocks=_blocks_of(raw),
            bolus_numbers=tuple(raw.bolus_numbers[i] for i in range(raw.bolus_count)),
            wedge_positions=tuple(raw.wedge_positions[: raw.point_count]) if raw.wedge_positions else None,
            dose_point_mm=frozen(raw.dose_point_mm, 3),
        )


@dataclass(frozen=True, kw_only=True)
class PlanInfo(Value):
    """What a plan says beside its beams. A plan without a patient or a frame of reference takes those of its CT."""

    label: str = ""
    fractions: int
    prescription_gy: float = 0
    """The prescribed dose of all fractions together."""
    patient_id: str = ""
    patient_name: str = ""
    uid: str = ""
    frame_of_reference: str = ""
    institution: str = ""
    planning_system: str = ""
    date: str = ""
    approval: str = ""


class Plan(Handle):
    """A treatment plan, and the planning system's dose. One thread at a time may change a plan.

    Plan(fractions=25) takes the fields of a PlanInfo, and has no beams yet.
    """

    def __init__(self, **info: Any) -> None:
        raw = filled(clinic.PlanInfo, clinic.plan_info_init, **vars(PlanInfo(**info)))
        self._held, self._maker = create(clinic.plan_create, clinic.plan_free, raw), partial(Plan, **info)

    @staticmethod
    def read(path: Path, choice: Path = "") -> "Plan":
        """Reads an RTPLAN file, or a folder's plan with its doses. `choice` is a file, label or UID among several."""
        pointer = create(clinic.plan_read, clinic.plan_free, text("path", path), text("choice", choice))
        return Plan._holding(pointer, partial(Plan.read, os.path.abspath(path), choice))

    def __copy__(self) -> Self:
        return self._twin(create(clinic.plan_copy, clinic.plan_free, self._pointer))

    def _raw_info(self) -> clinic.PlanInfo:
        return fetched(clinic.PlanInfo, clinic.plan_info_init, clinic.plan_describe, self._pointer)

    def _fingerprint(self) -> object:
        return self._raw_info().files_hash

    def _described(self) -> str:
        return f"{self.info.label or 'no label'}, {self._raw_info().beam_count} beams, {self.info.fractions} fractions"

    @property
    def info(self) -> PlanInfo:
        """The plan's label, fractions, prescription and patient."""
        return read(PlanInfo, self._raw_info())

    @property
    def beams(self) -> tuple[PlanBeam, ...]:
        """Copies of the beams, setup fields among them. To change a beam, call set_beam."""
        get = partial(fetched, clinic.PlanBeam, clinic.plan_beam_init, clinic.plan_get_beam, self._pointer)
        return tuple(PlanBeam._read(get(index)) for index in range(self._raw_info().beam_count))

    def beam(self, number: int) -> PlanBeam:
        """A copy of the beam of that number."""
        for beam in self.beams:
            if beam.number == number:
                return beam
        raise refusal("number", f"the plan has no beam {number}")

    @recorded
    def set_beam(self, beam: PlanBeam | int, /, **changes: Any) -> None:
        """Adds a beam, or replaces the one of its number.

        Given a number and fields, it changes that beam: set_beam(2, monitor_units=90).
        """
        given = replace(beam if isinstance(beam, PlanBeam) else self.beam(beam), **changes)
        call(clinic.plan_set_beam, self._pointer, given._raw())

    @recorded
    def remove_beam(self, number: int) -> None:
        """Removes the beam of that number, and any planned dose of that beam alone."""
        call(clinic.plan_remove_beam, self._pointer, numbers("number", number, np.int32).item())

    @recorded
    def set_dose(self, dose: Dose, *, beam_number: int | None = None, is_one_fraction: bool = False) -> None:
        """Gives the plan a planning system's dose in gray: of the whole plan, or of the beam `beam_number`.

        The dose is of all fractions, unless `is_one_fraction`. A dose that was read from an RTDOSE says both itself.
        """
        number = -1 if beam_number is None else numbers("beam_number", beam_number, np.int32).item()
        call(clinic.plan_set_dose, self._pointer, dose._pointer, number, bool(is_one_fraction))

    def dose(self) -> Dose:
        """The planning system's dose, for all fractions. Raises BadInputError if there is none."""
        return Dose._holding(create(clinic.plan_dose, clinic.dose_free, self._pointer))
