#!/usr/bin/env python3
"""usage: check_bill.py BILL...

Holds each bill of materials against CycloneDX's schema, and its licences against SPDX's list.
"""

import json
import sys
from pathlib import Path

from cyclonedx.schema import SchemaVersion
from cyclonedx.spdx import is_expression
from cyclonedx.validation.json import JsonStrictValidator


def check(file: Path) -> None:
    text = file.read_text()
    if error := JsonStrictValidator(SchemaVersion.V1_6).validate_str(text):
        sys.exit(f"{file}: {error}")
    components = json.loads(text)["components"]
    for component in components:
        licence = component["licenses"][0]["expression"] if component["licenses"] else ""
        if not (licence.startswith("LicenseRef-") or licence and is_expression(licence)):
            sys.exit(f"{file}: give {component['name']} an SPDX licence in packaging/materials/components.toml")
    print(f"{file.name} is valid CycloneDX 1.6, with {len(components)} components.")


if __name__ == "__main__":
    for name in sys.argv[1:] or sys.exit(__doc__):
        check(Path(name))
