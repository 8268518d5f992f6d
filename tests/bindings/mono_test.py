"""The C# library, compiled and run by Mono."""

import shutil

import pytest
from conftest import JOB, needs, output
from headers import ROOT, camel_case
from strong_name import KEY, check_strong_name

pytestmark = needs("mcs")
SOURCES = sorted((ROOT / "bindings/csharp").glob("*.cs"))


@pytest.fixture
def run(mono_library, tmp_path, with_libraries):
    """Each program is strong-named, which mcs allows only if all that it refers to is."""
    shutil.copy(mono_library, tmp_path)

    def compile_and_run(source, *arguments):
        flags = ["-reference:Bitdose.dll", "-warnaserror", f"-keyfile:{KEY}", "-out:program.exe"]
        output("mcs", *flags, ROOT / source, cwd=tmp_path)
        return output("mono", "program.exe", *arguments, cwd=tmp_path, env=with_libraries)

    return compile_and_run


def test_the_layout_is_that_of_c(structs, c_layout, tmp_path):
    numbers = []
    for name, fields in structs.items():
        kind = f"Bitdose.Native.{camel_case(name)}"
        numbers += [f"Marshal.SizeOf<{kind}>()", *(f'Marshal.OffsetOf<{kind}>("{field}")' for field in fields)]
    body = "".join(f"System.Console.WriteLine({number});" for number in numbers)
    source = f"using System.Runtime.InteropServices; class Layout {{ static void Main() {{ {body} }} }}"
    (tmp_path / "Layout.cs").write_text(source)
    output("mcs", "-unsafe", "Layout.cs", *SOURCES, cwd=tmp_path)
    assert [int(word) for word in output("mono", tmp_path / "Layout.exe").split()] == c_layout


def test_the_library_is_strong_named(mono_library, tmp_path):
    check_strong_name(mono_library, tmp_path)


def test_the_binding(run, pinned_hash):
    assert "passed" in run("tests/bindings/BindingTest.cs", JOB, pinned_hash)


def test_the_linac_and_the_clinic(run, work, clinic_inputs, tmp_path):
    assert work.is_repeated(run("tests/bindings/ClinicTest.cs", clinic_inputs), tmp_path)


def test_the_example(run, example_output):
    assert run("examples/csharp/DepthDose.cs") == example_output
