"""Written from the C headers by bindings/generator/generate.py. Do not edit."""

import ctypes as ct

from ._engine_c import Error, Grid, LogCallback, Material, RunOptions
from ._library import Library

_declare = Library("bitdose_clinic").declare

UNIT_UNKNOWN = 0
UNIT_GRAY = 1
UNIT_GRAY_PER_HISTORY = 2
UNIT_RELATIVE = 3
COUNTERCLOCKWISE = -1
SHORTER_WAY = 0
CLOCKWISE = 1
NO_WEDGE = 0
PHYSICAL_WEDGE = 1
MOTORISED_WEDGE = 2
DYNAMIC_WEDGE = 3
BLOCK_APERTURE = 1
BLOCK_PARALLEL = 2
LEVEL_NONE = 0
LEVEL_WITHIN_TOLERANCE = 1
LEVEL_OUT_OF_TOLERANCE = 2
LEVEL_ACTION = 3
QA_NOT_COMPARED = 0
QA_PASS = 1
QA_FAIL = 2
LOG_NONE = 0
LOG_TRAJECTORY = 1
LOG_DYNALOG = 2
LOG_TRF = 3
LOG_TREATMENT_RECORD = 4
LOG_COMPANION = 5
PLOT_SLICE = 0
PLOT_DEPTH_DOSE = 1
PLOT_PROFILE = 2
AXIS_USUAL = 0
AXIS_X = 1
AXIS_Y = 2
AXIS_Z = 3


class DoseGrid(ct.Structure):
    pass


class GammaOptions(ct.Structure):
    pass


class Comparison(ct.Structure):
    pass


class Image(ct.Structure):
    pass


class PlanInfo(ct.Structure):
    pass


class PlanBeam(ct.Structure):
    pass


class QaSummary(ct.Structure):
    pass


class QaCheck(ct.Structure):
    pass


class QaBeam(ct.Structure):
    pass


class QaDvh(ct.Structure):
    pass


class PatientInfo(ct.Structure):
    pass


class Structure(ct.Structure):
    pass


class Case(ct.Structure):
    pass


class CommissionOptions(ct.Structure):
    pass


class ConvertOptions(ct.Structure):
    pass


class PlotOptions(ct.Structure):
    pass


class QaOutcome(ct.Structure):
    pass


DoseGrid._fields_ = [
    ("size", ct.c_uint64),
    ("voxels", ct.c_uint64 * 3),
    ("corner_mm", ct.c_double * 3),
    ("voxel_mm", ct.c_double * 3),
    ("x_edges_mm", ct.POINTER(ct.c_double)),
    ("y_edges_mm", ct.POINTER(ct.c_double)),
    ("z_edges_mm", ct.POINTER(ct.c_double)),
    ("values", ct.POINTER(ct.c_float)),
    ("sigmas", ct.POINTER(ct.c_float)),
    ("frame_of_reference", ct.c_char_p),
    ("unit", ct.c_int32),
    ("reserved", ct.c_int32),
]

GammaOptions._fields_ = [
    ("size", ct.c_uint64),
    ("dose_percent", ct.c_double),
    ("distance_mm", ct.c_double),
    ("threshold_percent", ct.c_double),
    ("normalisation", ct.c_double),
    ("max_gamma", ct.c_double),
    ("mask", ct.POINTER(ct.c_uint8)),
    ("local", ct.c_int32),
    ("force", ct.c_int32),
    ("threads", ct.c_uint32),
    ("reserved", ct.c_int32),
]

Comparison._fields_ = [
    ("size", ct.c_uint64),
    ("points", ct.c_uint64),
    ("passed", ct.c_uint64),
    ("points_outside", ct.c_uint64),
    ("pass_percent", ct.c_double),
    ("mean_gamma", ct.c_double),
    ("max_gamma", ct.c_double),
    ("normalisation", ct.c_double),
    ("mean_difference_percent", ct.c_double),
    ("rms_difference_percent", ct.c_double),
    ("largest_difference_percent", ct.c_double),
    ("largest_difference_at_mm", ct.c_double * 3),
    ("high_dose_difference_percent", ct.c_double),
    ("warnings", ct.c_char * 1024),
]

Image._fields_ = [
    ("size", ct.c_uint64),
    ("voxels", ct.c_uint64 * 3),
    ("origin_mm", ct.c_double * 3),
    ("voxel_mm", ct.c_double * 3),
    ("directions", ct.c_double * 9),
    ("slice_origins_mm", ct.POINTER(ct.c_double)),
    ("values", ct.POINTER(ct.c_float)),
]

PlanInfo._fields_ = [
    ("size", ct.c_uint64),
    ("label", ct.c_char_p),
    ("uid", ct.c_char_p),
    ("patient_id", ct.c_char_p),
    ("patient_name", ct.c_char_p),
    ("frame_of_reference", ct.c_char_p),
    ("institution", ct.c_char_p),
    ("planning_system", ct.c_char_p),
    ("date", ct.c_char_p),
    ("approval", ct.c_char_p),
    ("prescription_gy", ct.c_double),
    ("fractions", ct.c_uint32),
    ("beam_count", ct.c_uint32),
    ("files_hash", ct.c_char_p),
]

PlanBeam._fields_ = [
    ("size", ct.c_uint64),
    ("number", ct.c_int32),
    ("particle", ct.c_int32),
    ("name", ct.c_char_p),
    ("machine_name", ct.c_char_p),
    ("delivery_type", ct.c_char_p),
    ("patient_position", ct.c_char_p),
    ("not_modelled", ct.c_char_p),
    ("energy", ct.c_double),
    ("is_filter_free", ct.c_int32),
    ("gantry_direction", ct.c_int32),
    ("monitor_units", ct.c_double),
    ("source_axis_mm", ct.c_double),
    ("point_count", ct.c_uint64),
    ("meterset_weights", ct.POINTER(ct.c_double)),
    ("isocentre_mm", ct.POINTER(ct.c_double)),
    ("gantry_deg", ct.POINTER(ct.c_double)),
    ("collimator_deg", ct.POINTER(ct.c_double)),
    ("couch_deg", ct.POINTER(ct.c_double)),
    ("jaws_mm", ct.POINTER(ct.c_double)),
    ("leaves_mm", ct.POINTER(ct.c_double)),
    ("ssd_mm", ct.POINTER(ct.c_double)),
    ("leaves_per_point", ct.c_uint64),
    ("pair_counts", ct.c_uint64 * 2),
    ("leaf_boundaries_mm", ct.POINTER(ct.c_double)),
    ("applicator", ct.c_char_p),
    ("applicator_mm", ct.c_double * 2),
    ("cutout_point_count", ct.c_uint64),
    ("cutout_mm", ct.POINTER(ct.c_double)),
    ("bolus_count", ct.c_uint64),
    ("bolus_numbers", ct.POINTER(ct.c_int32)),
    ("dose_gy", ct.c_double),
    ("dose_point_mm", ct.POINTER(ct.c_double)),
    ("fractions", ct.c_uint64),
    ("wedge_type", ct.c_int32),
    ("wedge_name", ct.c_char_p),
    ("wedge_angle_deg", ct.c_double),
    ("wedge_orientation_deg", ct.c_double),
    ("wedge_tray_mm", ct.c_double),
    ("wedge_positions", ct.POINTER(ct.c_int32)),
    ("fluence_mode", ct.c_char_p),
    ("pitch_deg", ct.POINTER(ct.c_double)),
    ("roll_deg", ct.POINTER(ct.c_double)),
    ("cone_mm", ct.c_double),
    ("leaves_travel_along_y", ct.c_int32),
    ("blocks_hang_below", ct.c_int32),
    ("block_tray_mm", ct.c_double),
    ("tray_factor", ct.c_double),
    ("block_material", ct.c_char_p),
    ("block_count", ct.c_uint64),
    ("block_corner_counts", ct.POINTER(ct.c_uint64)),
    ("block_flags", ct.POINTER(ct.c_int32)),
    ("block_transmissions", ct.POINTER(ct.c_double)),
    ("block_thicknesses_mm", ct.POINTER(ct.c_double)),
    ("block_corners_mm", ct.POINTER(ct.c_double)),
]

QaSummary._fields_ = [
    ("size", ct.c_uint64),
    ("histories", ct.c_uint64),
    ("uncertainty_percent", ct.c_double),
    ("elapsed_s", ct.c_double),
    ("verdict", ct.c_int32),
    ("fractions", ct.c_uint32),
    ("check_count", ct.c_uint32),
    ("structure_count", ct.c_uint32),
    ("level", ct.c_int32),
    ("beam_count", ct.c_uint32),
    ("has_planned_dose", ct.c_int32),
    ("reserved", ct.c_int32),
]

QaCheck._fields_ = [
    ("size", ct.c_uint64),
    ("name", ct.c_char_p),
    ("value_percent", ct.c_double),
    ("limit_percent", ct.c_double),
    ("is_gamma", ct.c_int32),
    ("passes", ct.c_int32),
    ("kind", ct.c_char_p),
    ("unit", ct.c_char_p),
    ("value", ct.c_double),
    ("tolerance", ct.c_double),
    ("action_limit", ct.c_double),
    ("sigma", ct.c_double),
    ("bound", ct.c_int32),
    ("level", ct.c_int32),
]

QaBeam._fields_ = [
    ("size", ct.c_uint64),
    ("name", ct.c_char_p),
    ("fitted_weight", ct.c_double),
    ("fitted_sigma", ct.c_double),
    ("number", ct.c_int32),
    ("is_fitted", ct.c_int32),
]

QaDvh._fields_ = [
    ("size", ct.c_uint64),
    ("name", ct.c_char_p),
    ("kind", ct.c_char_p),
    ("volume_cm3", ct.c_double),
    ("covered_percent", ct.c_double),
    ("mean_gy", ct.c_double),
    ("min_gy", ct.c_double),
    ("max_gy", ct.c_double),
    ("d98_gy", ct.c_double),
    ("d95_gy", ct.c_double),
    ("d50_gy", ct.c_double),
    ("d2_gy", ct.c_double),
    ("bin_gy", ct.c_double),
    ("bin_count", ct.c_uint64),
    ("volume_percent", ct.POINTER(ct.c_double)),
]

PatientInfo._fields_ = [
    ("size", ct.c_uint64),
    ("patient_position", ct.c_char_p),
    ("patient_id", ct.c_char_p),
    ("patient_name", ct.c_char_p),
    ("frame_of_reference", ct.c_char_p),
    ("has_densities", ct.c_int32),
    ("structure_count", ct.c_uint32),
    ("files_hash", ct.c_char_p),
]

Structure._fields_ = [
    ("size", ct.c_uint64),
    ("name", ct.c_char_p),
    ("kind", ct.c_char_p),
    ("number", ct.c_int32),
    ("colour", ct.c_uint8 * 3),
    ("density_g_cm3", ct.c_double),
    ("relative_electron_density", ct.c_double),
    ("contour_count", ct.c_uint64),
    ("point_counts", ct.POINTER(ct.c_uint64)),
    ("points_mm", ct.POINTER(ct.c_double)),
    ("mask", ct.POINTER(ct.c_float)),
    ("mask_image", ct.POINTER(Image)),
    ("fault", ct.c_char_p),
]

Case._fields_ = [
    ("size", ct.c_uint64),
    ("patient", ct.c_void_p),
    ("plan", ct.c_void_p),
    ("machine", ct.c_void_p),
]

CommissionOptions._fields_ = [
    ("size", ct.c_uint64),
    ("seed", ct.c_uint64),
    ("effort", ct.c_double),
    ("audit_share", ct.c_double),
    ("use_every_device", ct.c_int32),
    ("threads", ct.c_uint32),
    ("log", LogCallback),
    ("log_payload", ct.c_void_p),
    ("warn", LogCallback),
]

ConvertOptions._fields_ = [
    ("size", ct.c_uint64),
    ("values", ct.c_char_p),
    ("template_path", ct.c_char_p),
    ("particle", ct.c_char_p),
    ("plane_mm", ct.c_double),
    ("bin_count", ct.c_uint32),
    ("has_plane", ct.c_int32),
]

PlotOptions._fields_ = [
    ("size", ct.c_uint64),
    ("kind", ct.c_int32),
    ("axis", ct.c_int32),
    ("point_mm", ct.c_double * 3),
    ("ct_folder", ct.c_char_p),
    ("relative", ct.c_int32),
    ("reserved", ct.c_int32),
]

QaOutcome._fields_ = [
    ("size", ct.c_uint64),
    ("name", ct.c_char_p),
    ("reason", ct.c_char_p),
    ("status", ct.c_int32),
    ("verdict", ct.c_int32),
]

canceller_create = _declare("bitdose_canceller_create", ct.c_int32, ct.POINTER(ct.c_void_p), ct.POINTER(Error))
canceller_free = _declare("bitdose_canceller_free", None, ct.c_void_p)
canceller_watch = _declare("bitdose_canceller_watch", None, ct.c_void_p)
canceller_cancel = _declare("bitdose_canceller_cancel", None, ct.c_void_p)
limit_grid_memory = _declare("bitdose_limit_grid_memory", None, ct.c_uint64)
job_file_read = _declare("bitdose_job_file_read", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_char_p, ct.POINTER(Error))
job_file_copy = _declare("bitdose_job_file_copy", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_void_p, ct.POINTER(Error))
job_file_free = _declare("bitdose_job_file_free", None, ct.c_void_p)
job_file_set = _declare("bitdose_job_file_set", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_char_p, ct.POINTER(Error))
job_file_job = _declare("bitdose_job_file_job", ct.c_void_p, ct.c_void_p)
job_file_run = _declare(
    "bitdose_job_file_run",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.c_void_p,
    ct.c_void_p,
    ct.POINTER(RunOptions),
    ct.POINTER(Error),
)
job_file_run_options = _declare(
    "bitdose_job_file_run_options",
    ct.c_int32,
    ct.POINTER(RunOptions),
    ct.c_void_p,
    ct.POINTER(Error),
)
job_file_grid = _declare("bitdose_job_file_grid", ct.c_int32, ct.POINTER(Grid), ct.c_void_p, ct.POINTER(Error))
job_file_material = _declare(
    "bitdose_job_file_material",
    ct.c_int32,
    ct.POINTER(Material),
    ct.c_void_p,
    ct.c_uint32,
    ct.POINTER(Error),
)
job_file_scoring_grid = _declare(
    "bitdose_job_file_scoring_grid",
    ct.c_int32,
    ct.POINTER(Grid),
    ct.c_void_p,
    ct.POINTER(Error),
)
job_file_channel_name = _declare("bitdose_job_file_channel_name", ct.c_char_p, ct.c_void_p, ct.c_uint32)
job_file_dose_unit = _declare("bitdose_job_file_dose_unit", ct.c_char_p, ct.c_void_p)
job_file_note = _declare("bitdose_job_file_note", ct.c_char_p, ct.c_void_p, ct.c_uint32)
machine_read = _declare("bitdose_machine_read", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_char_p, ct.POINTER(Error))
machine_parse = _declare("bitdose_machine_parse", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_char_p, ct.POINTER(Error))
machine_free = _declare("bitdose_machine_free", None, ct.c_void_p)
machine_text = _declare("bitdose_machine_text", ct.c_char_p, ct.c_void_p)
generic_machine = _declare("bitdose_generic_machine", ct.c_char_p, ct.c_uint32)
machine_write = _declare("bitdose_machine_write", ct.c_int32, ct.c_char_p, ct.c_char_p, ct.POINTER(Error))
dose_grid_init = _declare("bitdose_dose_grid_init", None, ct.POINTER(DoseGrid), ct.c_uint64)
dose_read = _declare("bitdose_dose_read", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_char_p, ct.POINTER(Error))
dose_create = _declare(
    "bitdose_dose_create",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.POINTER(DoseGrid),
    ct.POINTER(Error),
)
dose_of_result = _declare("bitdose_dose_of_result", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_void_p, ct.POINTER(Error))
dose_free = _declare("bitdose_dose_free", None, ct.c_void_p)
dose_describe = _declare("bitdose_dose_describe", ct.c_int32, ct.POINTER(DoseGrid), ct.c_void_p, ct.POINTER(Error))
dose_save = _declare(
    "bitdose_dose_save",
    ct.c_int32,
    ct.c_char_p,
    ct.c_void_p,
    ct.c_char_p,
    ct.c_uint32,
    ct.POINTER(Error),
)
gamma_options_init = _declare("bitdose_gamma_options_init", None, ct.POINTER(GammaOptions), ct.c_uint64)
comparison_init = _declare("bitdose_comparison_init", None, ct.POINTER(Comparison), ct.c_uint64)
dose_compare = _declare(
    "bitdose_dose_compare",
    ct.c_int32,
    ct.POINTER(Comparison),
    ct.POINTER(ct.c_void_p),
    ct.c_void_p,
    ct.c_void_p,
    ct.POINTER(GammaOptions),
    ct.POINTER(Error),
)
image_init = _declare("bitdose_image_init", None, ct.POINTER(Image), ct.c_uint64)
dose_of_image = _declare(
    "bitdose_dose_of_image",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.POINTER(Image),
    ct.c_int32,
    ct.POINTER(Error),
)
plan_info_init = _declare("bitdose_plan_info_init", None, ct.POINTER(PlanInfo), ct.c_uint64)
plan_read = _declare(
    "bitdose_plan_read",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.c_char_p,
    ct.c_char_p,
    ct.POINTER(Error),
)
plan_create = _declare(
    "bitdose_plan_create",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.POINTER(PlanInfo),
    ct.POINTER(Error),
)
plan_copy = _declare("bitdose_plan_copy", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_void_p, ct.POINTER(Error))
plan_free = _declare("bitdose_plan_free", None, ct.c_void_p)
plan_describe = _declare("bitdose_plan_describe", ct.c_int32, ct.POINTER(PlanInfo), ct.c_void_p, ct.POINTER(Error))
plan_beam_init = _declare("bitdose_plan_beam_init", None, ct.POINTER(PlanBeam), ct.c_uint64)
plan_set_beam = _declare("bitdose_plan_set_beam", ct.c_int32, ct.c_void_p, ct.POINTER(PlanBeam), ct.POINTER(Error))
plan_remove_beam = _declare("bitdose_plan_remove_beam", ct.c_int32, ct.c_void_p, ct.c_int32, ct.POINTER(Error))
plan_get_beam = _declare(
    "bitdose_plan_get_beam",
    ct.c_int32,
    ct.POINTER(PlanBeam),
    ct.c_void_p,
    ct.c_uint32,
    ct.POINTER(Error),
)
plan_set_dose = _declare(
    "bitdose_plan_set_dose",
    ct.c_int32,
    ct.c_void_p,
    ct.c_void_p,
    ct.c_int32,
    ct.c_int32,
    ct.POINTER(Error),
)
plan_dose = _declare("bitdose_plan_dose", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_void_p, ct.POINTER(Error))
qa_create = _declare("bitdose_qa_create", ct.c_int32, ct.POINTER(ct.c_void_p), ct.POINTER(Error))
qa_free = _declare("bitdose_qa_free", None, ct.c_void_p)
qa_set = _declare("bitdose_qa_set", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_char_p, ct.POINTER(Error))
qa_read = _declare("bitdose_qa_read", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_char_p, ct.c_char_p, ct.POINTER(Error))
qa_run = _declare("bitdose_qa_run", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.POINTER(RunOptions), ct.POINTER(Error))
qa_cancel = _declare("bitdose_qa_cancel", None, ct.c_void_p)
qa_warning = _declare("bitdose_qa_warning", ct.c_char_p, ct.c_void_p, ct.c_uint32)
qa_reason = _declare("bitdose_qa_reason", ct.c_char_p, ct.c_void_p, ct.c_uint32)
qa_diagnosis = _declare("bitdose_qa_diagnosis", ct.c_char_p, ct.c_void_p, ct.c_uint32)
qa_not_checked = _declare("bitdose_qa_not_checked", ct.c_char_p, ct.c_void_p, ct.c_uint32)
qa_undelivered_beam = _declare("bitdose_qa_undelivered_beam", ct.c_char_p, ct.c_void_p, ct.c_uint32)
qa_summary_init = _declare("bitdose_qa_summary_init", None, ct.POINTER(QaSummary), ct.c_uint64)
qa_get_summary = _declare("bitdose_qa_get_summary", ct.c_int32, ct.POINTER(QaSummary), ct.c_void_p, ct.POINTER(Error))
qa_check_init = _declare("bitdose_qa_check_init", None, ct.POINTER(QaCheck), ct.c_uint64)
qa_get_check = _declare(
    "bitdose_qa_get_check",
    ct.c_int32,
    ct.POINTER(QaCheck),
    ct.c_void_p,
    ct.c_uint32,
    ct.POINTER(Error),
)
qa_beam_init = _declare("bitdose_qa_beam_init", None, ct.POINTER(QaBeam), ct.c_uint64)
qa_get_beam = _declare(
    "bitdose_qa_get_beam",
    ct.c_int32,
    ct.POINTER(QaBeam),
    ct.c_void_p,
    ct.c_uint32,
    ct.POINTER(Error),
)
qa_dvh_init = _declare("bitdose_qa_dvh_init", None, ct.POINTER(QaDvh), ct.c_uint64)
qa_get_dvh = _declare(
    "bitdose_qa_get_dvh",
    ct.c_int32,
    ct.POINTER(QaDvh),
    ct.c_void_p,
    ct.c_uint32,
    ct.c_int32,
    ct.POINTER(Error),
)
patient_info_init = _declare("bitdose_patient_info_init", None, ct.POINTER(PatientInfo), ct.c_uint64)
patient_read = _declare(
    "bitdose_patient_read",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.c_char_p,
    ct.c_void_p,
    ct.POINTER(Error),
)
patient_create = _declare(
    "bitdose_patient_create",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.POINTER(Image),
    ct.POINTER(PatientInfo),
    ct.POINTER(Error),
)
patient_copy = _declare("bitdose_patient_copy", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_void_p, ct.POINTER(Error))
patient_free = _declare("bitdose_patient_free", None, ct.c_void_p)
patient_describe = _declare(
    "bitdose_patient_describe",
    ct.c_int32,
    ct.POINTER(PatientInfo),
    ct.c_void_p,
    ct.POINTER(Error),
)
patient_grid = _declare("bitdose_patient_grid", ct.c_int32, ct.POINTER(Grid), ct.c_void_p, ct.POINTER(Error))
patient_values = _declare(
    "bitdose_patient_values",
    ct.c_int32,
    ct.POINTER(ct.c_float),
    ct.c_uint64,
    ct.c_void_p,
    ct.POINTER(Error),
)
patient_set_values = _declare(
    "bitdose_patient_set_values",
    ct.c_int32,
    ct.c_void_p,
    ct.POINTER(ct.c_float),
    ct.c_uint64,
    ct.POINTER(Error),
)
structure_init = _declare("bitdose_structure_init", None, ct.POINTER(Structure), ct.c_uint64)
patient_set_structure = _declare(
    "bitdose_patient_set_structure",
    ct.c_int32,
    ct.c_void_p,
    ct.POINTER(Structure),
    ct.POINTER(Error),
)
patient_remove_structure = _declare(
    "bitdose_patient_remove_structure",
    ct.c_int32,
    ct.c_void_p,
    ct.c_char_p,
    ct.POINTER(Error),
)
patient_structure = _declare(
    "bitdose_patient_structure",
    ct.c_int32,
    ct.POINTER(Structure),
    ct.c_void_p,
    ct.c_uint32,
    ct.POINTER(Error),
)
patient_mask = _declare(
    "bitdose_patient_mask",
    ct.c_int32,
    ct.POINTER(ct.c_float),
    ct.c_uint64,
    ct.c_void_p,
    ct.c_char_p,
    ct.POINTER(Grid),
    ct.POINTER(Error),
)
patient_dvh = _declare(
    "bitdose_patient_dvh",
    ct.c_int32,
    ct.POINTER(QaDvh),
    ct.POINTER(ct.c_double),
    ct.c_uint64,
    ct.c_void_p,
    ct.c_char_p,
    ct.c_void_p,
    ct.POINTER(Error),
)
case_init = _declare("bitdose_case_init", None, ct.POINTER(Case), ct.c_uint64)
job_file_parse = _declare(
    "bitdose_job_file_parse",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.c_char_p,
    ct.c_char_p,
    ct.POINTER(Case),
    ct.POINTER(Error),
)
qa_take = _declare("bitdose_qa_take", ct.c_int32, ct.c_void_p, ct.POINTER(Case), ct.c_char_p, ct.POINTER(Error))
qa_dose = _declare("bitdose_qa_dose", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_void_p, ct.POINTER(Error))
checkpoint_file_open = _declare(
    "bitdose_checkpoint_file_open",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.c_char_p,
    ct.POINTER(Error),
)
checkpoint_file_free = _declare("bitdose_checkpoint_file_free", None, ct.c_void_p)
checkpoint_file_attach = _declare(
    "bitdose_checkpoint_file_attach",
    ct.c_int32,
    ct.POINTER(RunOptions),
    ct.c_void_p,
    ct.POINTER(Error),
)
checkpoint_file_status = _declare("bitdose_checkpoint_file_status", ct.c_int32, ct.c_void_p, ct.POINTER(Error))
checkpoint_file_remove = _declare("bitdose_checkpoint_file_remove", ct.c_int32, ct.c_void_p, ct.POINTER(Error))
commission_options_init = _declare("bitdose_commission_options_init", None, ct.POINTER(CommissionOptions), ct.c_uint64)
commission_check = _declare("bitdose_commission_check", ct.c_int32, ct.c_char_p, ct.c_char_p, ct.POINTER(Error))
commission = _declare(
    "bitdose_commission",
    ct.c_int32,
    ct.POINTER(ct.c_int32),
    ct.c_char_p,
    ct.c_char_p,
    ct.c_void_p,
    ct.POINTER(CommissionOptions),
    ct.POINTER(Error),
)
convert_options_init = _declare("bitdose_convert_options_init", None, ct.POINTER(ConvertOptions), ct.c_uint64)
convert = _declare(
    "bitdose_convert",
    ct.c_int32,
    ct.c_char_p,
    ct.c_uint64,
    ct.c_char_p,
    ct.c_char_p,
    ct.POINTER(ConvertOptions),
    ct.POINTER(Error),
)
file_facts_read = _declare(
    "bitdose_file_facts_read",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.c_char_p,
    ct.POINTER(Error),
)
file_facts_free = _declare("bitdose_file_facts_free", None, ct.c_void_p)
file_facts_text = _declare("bitdose_file_facts_text", ct.c_char_p, ct.c_void_p)
log_format = _declare("bitdose_log_format", ct.c_int32, ct.POINTER(ct.c_int32), ct.c_char_p, ct.POINTER(Error))
log_facts_read = _declare(
    "bitdose_log_facts_read",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.c_char_p,
    ct.c_char_p,
    ct.POINTER(Error),
)
log_read = _declare("bitdose_log_read", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_char_p, ct.POINTER(Error))
log_free = _declare("bitdose_log_free", None, ct.c_void_p)
log_plan_uid = _declare("bitdose_log_plan_uid", ct.c_char_p, ct.c_void_p)
log_gives_dose = _declare("bitdose_log_gives_dose", ct.c_int32, ct.c_void_p)
log_match = _declare("bitdose_log_match", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.POINTER(Error))
dose_check_path = _declare("bitdose_dose_check_path", ct.c_int32, ct.c_char_p, ct.c_void_p, ct.POINTER(Error))
dose_write = _declare("bitdose_dose_write", ct.c_int32, ct.c_char_p, ct.c_void_p, ct.c_void_p, ct.POINTER(Error))
part_check_path = _declare("bitdose_part_check_path", ct.c_int32, ct.c_char_p, ct.c_void_p, ct.POINTER(Error))
part_write = _declare("bitdose_part_write", ct.c_int32, ct.c_char_p, ct.c_void_p, ct.c_void_p, ct.POINTER(Error))
part_read_job = _declare("bitdose_part_read_job", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_char_p, ct.POINTER(Error))
part_add = _declare("bitdose_part_add", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(Error))
plot_options_init = _declare("bitdose_plot_options_init", None, ct.POINTER(PlotOptions), ct.c_uint64)
plot_create = _declare(
    "bitdose_plot_create",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.POINTER(PlotOptions),
    ct.POINTER(Error),
)
plot_free = _declare("bitdose_plot_free", None, ct.c_void_p)
plot_add = _declare("bitdose_plot_add", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.c_char_p, ct.POINTER(Error))
plot_write = _declare("bitdose_plot_write", ct.c_int32, ct.c_char_p, ct.c_void_p, ct.POINTER(Error))
qa_list_read = _declare(
    "bitdose_qa_list_read",
    ct.c_int32,
    ct.POINTER(ct.c_void_p),
    ct.c_void_p,
    ct.c_char_p,
    ct.c_char_p,
    ct.POINTER(Error),
)
qa_list_free = _declare("bitdose_qa_list_free", None, ct.c_void_p)
qa_list_count = _declare("bitdose_qa_list_count", ct.c_uint32, ct.c_void_p)
qa_list_is_of_many = _declare("bitdose_qa_list_is_of_many", ct.c_int32, ct.c_void_p)
qa_outcome_init = _declare("bitdose_qa_outcome_init", None, ct.POINTER(QaOutcome), ct.c_uint64)
qa_list_run = _declare(
    "bitdose_qa_list_run",
    ct.c_int32,
    ct.POINTER(QaOutcome),
    ct.c_void_p,
    ct.c_uint32,
    ct.c_void_p,
    ct.POINTER(RunOptions),
    ct.POINTER(Error),
)
record_read = _declare("bitdose_record_read", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_char_p, ct.POINTER(Error))
record_free = _declare("bitdose_record_free", None, ct.c_void_p)
record_job = _declare("bitdose_record_job", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_void_p, ct.POINTER(Error))
record_check = _declare("bitdose_record_check", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.POINTER(Error))
record_is_replayable = _declare(
    "bitdose_record_is_replayable",
    ct.c_int32,
    ct.POINTER(ct.c_int32),
    ct.c_void_p,
    ct.POINTER(Error),
)
record_compare = _declare(
    "bitdose_record_compare",
    ct.c_int32,
    ct.c_char_p,
    ct.c_uint64,
    ct.c_void_p,
    ct.c_void_p,
    ct.c_double,
    ct.c_int32,
    ct.POINTER(Error),
)
