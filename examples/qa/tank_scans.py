"""Water-tank scans of a made-up 6 MV beam, as a PTW file. They come from rough formulas, and from no machine."""

from collections.abc import Iterable
from math import erf, exp, sqrt

SSD_MM = 1000
FIELDS_MM = (40, 100)
PROFILE_DEPTHS_MM = (15, 100, 200)


def axis_dose(field_mm: float, depth_mm: float) -> float:
    """Build-up, attenuation, scatter and the inverse square law, on any scale."""
    build_up = 1 - (0.62 - 0.0007 * field_mm) * exp(-depth_mm / 4.7)
    scatter = 1 + 1.07 * (1 - exp(-depth_mm / 220)) * (field_mm - 20) / (field_mm + 120)
    return build_up * exp(-0.0045 * depth_mm) * scatter * (SSD_MM / (SSD_MM + depth_mm)) ** 2


def off_axis_dose(field_mm: float, depth_mm: float, position_mm: float) -> float:
    """A sharp edge with horns, and a broad scattered part that grows with the field and the depth, on any scale."""
    edge_mm = field_mm / 2 * (1 + depth_mm / SSD_MM)

    def blurred_field(sigma_mm: float) -> float:
        return sum(erf((edge_mm + side_mm) / (sqrt(2) * sigma_mm)) for side_mm in (position_mm, -position_mm)) / 2

    horns = 1 + 1e-3 * min(abs(position_mm), edge_mm)
    scattered = (0.04 + 0.002 * depth_mm) * 3 * field_mm / (field_mm + 200)
    from_head = 0.86 * blurred_field(2.7) + 0.1 * blurred_field(8) + 0.04 * blurred_field(20)
    return horns * from_head + scattered * blurred_field(40)


def ptw_scan(number: int, field_mm: int, keys: dict[str, object], readings: Iterable[tuple[float, float]]) -> str:
    setup = {"LINAC": "Example", "MODALITY": "X", "ENERGY": 6, "SSD": SSD_MM, "DETECTOR_RADIUS": 3}
    setup |= {"FIELD_INPLANE": field_mm, "FIELD_CROSSPLANE": field_mm} | keys
    lines = [f"{key}={value}" for key, value in setup.items()]
    lines += ["BEGIN_DATA", *(f"\t{position_mm:.2f}\t\t{dose:.4f}" for position_mm, dose in readings), "END_DATA"]
    return f"\tBEGIN_SCAN {number}\n" + "".join(f"\t\t{line}\n" for line in lines) + f"\tEND_SCAN {number}\n"


def ptw_file() -> str:
    """For each field, a depth dose and the profiles along both axes."""
    scans: list[str] = []
    for field_mm in FIELDS_MM:
        depth_dose = [(depth_mm, axis_dose(field_mm, depth_mm)) for depth_mm in (*range(4, 30, 2), *range(30, 301, 10))]
        scans.append(ptw_scan(len(scans) + 1, field_mm, {"SCAN_CURVETYPE": "PDD"}, depth_dose))
        for depth_mm in PROFILE_DEPTHS_MM:
            reach_mm = 2 * (field_mm * 3 // 10 + 20)
            profile = [(at_mm, off_axis_dose(field_mm, depth_mm, at_mm)) for at_mm in range(-reach_mm, reach_mm + 1, 2)]
            for kind in ("CROSSPLANE_PROFILE", "INPLANE_PROFILE"):
                scans.append(
                    ptw_scan(len(scans) + 1, field_mm, {"SCAN_CURVETYPE": kind, "SCAN_DEPTH": depth_mm}, profile)
                )
    return "BEGIN_SCAN_DATA\n" + "".join(scans) + "END_SCAN_DATA\n"
