"""The files around the engine, and a clinic's work with them: patients, plans, doses, checks and commissioning."""

from .canceller import Canceller
from .case import Case
from .commissioning import check_commission, commission, generic_machines, write_machine
from .conversion import convert
from .dose import Comparison, Dose, DoseGrid, GammaOptions, Unit
from .facts import file_facts
from .files import CheckpointFile, JobFile, Record, add_part, limit_grid_memory
from .image import Image
from .log import DeliveryLog, LogFormat, log_facts, log_format
from .machine import Machine
from .patient import Patient, PatientInfo, Structure
from .plan import Plan, PlanBeam, PlanBlock, PlanInfo, Rotation, WedgeType
from .plot import Axis, Plot, PlotKind
from .qa import Dvh, Level, Qa, QaBeam, QaCheck, QaList, QaOutcome, QaSummary, Verdict

__all__ = [
    "Axis",
    "Canceller",
    "Case",
    "CheckpointFile",
    "Comparison",
    "DeliveryLog",
    "Dose",
    "DoseGrid",
    "Dvh",
    "GammaOptions",
    "Image",
    "JobFile",
    "Level",
    "LogFormat",
    "Machine",
    "Patient",
    "PatientInfo",
    "Plan",
    "PlanBeam",
    "PlanBlock",
    "PlanInfo",
    "Plot",
    "PlotKind",
    "Qa",
    "QaBeam",
    "QaCheck",
    "QaList",
    "QaOutcome",
    "QaSummary",
    "Record",
    "Rotation",
    "Structure",
    "Unit",
    "Verdict",
    "WedgeType",
    "add_part",
    "check_commission",
    "commission",
    "convert",
    "file_facts",
    "generic_machines",
    "limit_grid_memory",
    "log_facts",
    "log_format",
    "write_machine",
]
