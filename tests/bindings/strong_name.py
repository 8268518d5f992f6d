"""The identity that every build of Bitdose.dll must have, since programs are bound to it."""

import re
from pathlib import Path

from conftest import output
from headers import ROOT

FULL_NAME = "Bitdose, Version=1.0.0.0, Culture=neutral, PublicKeyToken=d991678c01e5891e"
KEY = ROOT / "bindings/csharp/Bitdose.snk"


def check_strong_name(library: Path, scratch: Path) -> None:
    release = re.findall(r"bitdose VERSION ([0-9.]+)", (ROOT / "CMakeLists.txt").read_text())[0]
    program = scratch / "StrongNameTest.exe"
    output("mcs", "-reference:Mono.Security", f"-out:{program}", ROOT / "tests/bindings/StrongNameTest.cs")
    assert output("mono", program, library).splitlines() == [FULL_NAME, f"{release}.0", "True"]

    changed = scratch / "Changed.dll"
    changed.write_bytes(library.read_bytes().replace(b"BitdoseException", b"BitdoseExceptiom"))
    assert output("mono", program, changed).splitlines()[-1] == "False"
