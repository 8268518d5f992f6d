"""Writes each binding's raw declarations from the C headers. Needs a C compiler and pycparser.

python3 bindings/generator/generate.py
"""

import csharp
import fortran
import python
from headers import ROOT, Interface, read_interface


def generated_files(interface: Interface) -> dict[str, str]:
    engine, clinic = interface.engine, interface.clinic
    return {
        "bindings/csharp/Native.Engine.g.cs": csharp.declarations(engine, interface),
        "bindings/csharp/Native.Clinic.g.cs": csharp.declarations(clinic, interface),
        "bindings/fortran/bitdose_raw.f90": fortran.declarations(engine, interface),
        "bindings/fortran/bitdose_clinic_raw.f90": fortran.declarations(clinic, interface),
        "bindings/python/bitdose/_engine_c.py": python.declarations(engine, interface),
        "bindings/python/bitdose/_clinic_c.py": python.declarations(clinic, interface),
    }


if __name__ == "__main__":
    for path, text in generated_files(read_interface()).items():
        (ROOT / path).write_text(text)
