"""The ABI check lets additions through, and nothing else. The argument is libbitdose."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
LIBRARY = Path(sys.argv.pop(1)).resolve()
APPEND = ("run.h", "} bitdose_run_options;", "double appended; } bitdose_run_options;")
SWAP = ("run.h", r"(uint64_t histories;)(.*?)(uint64_t seed;)", r"\3\2\1")


class AbiCheck(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(SOURCE / "include", self.scratch / "include")

    def edit(self, header: str, pattern: str, replacement: str) -> None:
        path = self.scratch / "include" / "bitdose" / header
        text, count = re.subn(pattern, replacement, path.read_text(), count=1, flags=re.DOTALL)
        self.assertEqual(count, 1)
        path.write_text(text)

    def library_with(self, added: Sequence[str] = (), removed: Sequence[str] = (), version: str = "BITDOSE_0") -> Path:
        table = subprocess.check_output(["nm", "--dynamic", "--defined-only", LIBRARY], text=True)
        names = {*re.findall(r"bitdose_\w+", table), *added} - {*removed}
        (self.scratch / "empty.c").write_text("".join(f"void {name}(void) {{}}" for name in names))
        (self.scratch / "versions").write_text(version + " { global: *; };")
        linking = "-Wl,-soname,libbitdose.so.0,--version-script=versions"
        subprocess.check_call(["gcc", "-shared", "-fPIC", "empty.c", linking, "-o", "empty.so"], cwd=self.scratch)
        return self.scratch / "empty.so"

    def expect(self, complaint: str, library: Path = LIBRARY) -> None:
        command: list[str | Path] = [
            SOURCE / "packaging/abi/abi.py",
            "check",
            library,
            "--include",
            self.scratch / "include",
        ]
        done = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 1 if complaint else 0, done.stdout + done.stderr)
        self.assertIn(complaint, done.stdout + done.stderr)

    def test_additions_pass(self) -> None:
        self.edit(*APPEND)
        self.edit("status.h", "BITDOSE_OK = 0,", "BITDOSE_OK = 0, BITDOSE_ADDED = 99,")
        self.edit("run.h", "BITDOSE_API", "BITDOSE_API void bitdose_added(void); BITDOSE_API")
        self.expect("", self.library_with(added=["bitdose_added"]))

    def test_moved_field_fails(self) -> None:
        self.edit(*SWAP)
        self.expect("offset changed")

    def test_appended_field_hides_no_moved_one(self) -> None:
        self.edit(*APPEND)
        self.edit(*SWAP)
        self.expect("offset changed")

    def test_field_of_another_type_fails(self) -> None:
        self.edit("run.h", "double audit_share;", "uint64_t audit_share;")
        self.expect("audit_share")

    def test_error_struct_may_not_grow(self) -> None:
        self.edit("status.h", "} bitdose_error;", "int32_t appended; } bitdose_error;")
        self.expect("bitdose_error")

    def test_changed_constant_fails(self) -> None:
        self.edit("status.h", "BITDOSE_CANCELLED = 6", "BITDOSE_CANCELLED = 60")
        self.expect("BITDOSE_CANCELLED")

    def test_changed_argument_fails(self) -> None:
        self.edit("engine.h", "uint32_t index", "uint64_t index")
        self.expect("bitdose_engine_device")

    def test_removed_function_fails(self) -> None:
        self.expect("1 Removed function", self.library_with(removed=["bitdose_run_cancel"]))

    def test_other_symbol_version_fails(self) -> None:
        self.expect("Removed function", self.library_with(version="BITDOSE_1"))

    def test_foreign_symbol_fails(self) -> None:
        self.expect("exports helper", self.library_with(added=["helper"]))


unittest.main()
