"""What a DICOM file is, and what it refers to."""

import json
from typing import Any

from .. import _clinic_c as clinic
from .._calls import create
from .._structs import Path, text


def file_facts(path: Path) -> dict[str, Any]:
    """What kind of DICOM file this is, and what it refers to. The key "kind" says which other keys there are."""
    facts = create(clinic.file_facts_read, clinic.file_facts_free, text("path", path))
    return dict(json.loads(clinic.file_facts_text(facts)))
