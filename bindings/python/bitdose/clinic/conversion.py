"""Turns one file into another: doses, phantoms, phase spaces and spectra."""

import ctypes as ct

from .. import _clinic_c as clinic
from .._calls import call
from .._structs import Path, filled, text


def convert(
    from_path: Path,
    to_path: Path,
    *,
    values: str | None = None,
    template_path: Path | None = None,
    particle: str | None = None,
    plane_mm: float | None = None,
    bin_count: int = 0,
) -> list[str]:
    """Converts a dose, a phantom, a phase space or a spectrum. The endings of the two names choose the formats.

    `values` says what a phantom's MetaImage holds: "ct_numbers", "densities" or "labels". An RTDOSE takes its patient
    from the DICOM file `template_path`. `particle` and `bin_count` are those of a phase space's spectrum, and
    `plane_mm` is the z of EGSnrc's plane. Returns lines that say what was read, written and lost.
    """
    options = filled(
        clinic.ConvertOptions,
        clinic.convert_options_init,
        values=values,
        template_path=template_path,
        particle=particle,
        plane_mm=plane_mm,
        has_plane=plane_mm is not None,
        bin_count=bin_count,
    )
    notes = ct.create_string_buffer(1 << 16)
    call(clinic.convert, notes, len(notes), text("from_path", from_path), text("to_path", to_path), options)
    return notes.value.decode(errors="replace").splitlines()
