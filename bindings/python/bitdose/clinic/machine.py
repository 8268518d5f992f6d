"""A linac's model."""

import json
from collections.abc import Mapping
from typing import Any

from .. import _clinic_c as clinic
from .._calls import Unchanging, create
from .._structs import Path, text
from ._json import json_text


class Machine(Unchanging):
    """A linac's model, from a generic model's name, a machine file, or a dict of such a file's keys. It never
    changes."""

    def __init__(self, model: Path | Mapping[str, Any]) -> None:
        function = clinic.machine_parse if isinstance(model, Mapping) else clinic.machine_read
        self._held = create(function, clinic.machine_free, text("model", json_text("", model)))

    def to_dict(self) -> dict[str, Any]:
        """The keys of its machine file, to read, or to change and make another Machine of."""
        return dict(json.loads(clinic.machine_text(self._pointer)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Machine, (self.to_dict(),)

    def _described(self) -> str:
        keys = self.to_dict()
        return f"{keys['name']}, {len(keys['beams'])} beams"
