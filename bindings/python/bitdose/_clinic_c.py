"""Written from the C headers by bindings/generator/generate.py. Do not edit."""

import ctypes as ct

from ._engine_c import Error, Grid, Material, RunOptions
from ._library import Library

_declare = Library("bitdose_clinic").declare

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
job_file_read = _declare("bitdose_job_file_read", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_char_p, ct.POINTER(Error))
job_file_free = _declare("bitdose_job_file_free", None, ct.c_void_p)
job_file_set = _declare("bitdose_job_file_set", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_char_p, ct.POINTER(Error))
job_file_job = _declare("bitdose_job_file_job", ct.c_void_p, ct.c_void_p)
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
job_file_note = _declare("bitdose_job_file_note", ct.c_char_p, ct.c_void_p, ct.c_uint32)
dose_check_path = _declare("bitdose_dose_check_path", ct.c_int32, ct.c_char_p, ct.c_void_p, ct.POINTER(Error))
dose_write = _declare("bitdose_dose_write", ct.c_int32, ct.c_char_p, ct.c_void_p, ct.c_void_p, ct.POINTER(Error))
part_check_path = _declare("bitdose_part_check_path", ct.c_int32, ct.c_char_p, ct.c_void_p, ct.POINTER(Error))
part_write = _declare("bitdose_part_write", ct.c_int32, ct.c_char_p, ct.c_void_p, ct.c_void_p, ct.POINTER(Error))
part_read_job = _declare("bitdose_part_read_job", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_char_p, ct.POINTER(Error))
part_add = _declare("bitdose_part_add", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(Error))
record_read = _declare("bitdose_record_read", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_char_p, ct.POINTER(Error))
record_free = _declare("bitdose_record_free", None, ct.c_void_p)
record_job = _declare("bitdose_record_job", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_void_p, ct.POINTER(Error))
record_check = _declare("bitdose_record_check", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.POINTER(Error))
