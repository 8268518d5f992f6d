"""The NuGet package, made and used by the .NET SDK with no feed. The analysers' warnings are errors."""

import os
import shutil
import zipfile
from pathlib import Path

import pytest
from conftest import JOB, needs, output
from headers import ROOT
from strong_name import KEY, check_strong_name

pytestmark = needs("dotnet")
FRAMEWORK = Path("/usr/lib/mono/4.7.2-api")
# Without the last slash, MSBuild does not find the facade of netstandard.dll.
FOR_FRAMEWORK = [f"-p:FrameworkPathOverride={FRAMEWORK}/", "-p:AutomaticallyUseReferenceAssemblyPackages=false"]
needs_framework = pytest.mark.skipif(not FRAMEWORK.is_dir(), reason="mono-devel is not installed")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("dotnet")


@pytest.fixture(scope="module")
def environment(home):
    settings = ["DOTNET_CLI_TELEMETRY_OPTOUT", "DOTNET_NOLOGO", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE"]
    settings += ["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "TreatWarningsAsErrors"]
    folders = {"DOTNET_CLI_HOME": str(home), "NUGET_PACKAGES": str(home / "packages")}
    return os.environ | dict.fromkeys(settings, "true") | folders | {"DOTNET_GENERATE_ASPNET_CERTIFICATE": "false"}


@pytest.fixture(scope="module")
def feed(home, build, environment):
    """Its files for Windows are only names: the cross-build is too slow for this suite."""
    (home / "windows").mkdir()
    for name in ("libbitdose.dll", "libbitdose_clinic.dll"):
        (home / "windows" / name).write_text(name)
    runtimes = [f"linux-x64={build}/lib", f"win-x64={home}/windows"]
    output(ROOT / "bindings/csharp/pack.sh", home / "feed", *runtimes, env=environment)
    return home / "feed"


@pytest.fixture
def built(feed, environment, tmp_path):
    def build_project(source, *properties, framework="net8.0"):
        project = (ROOT / "examples/csharp/DepthDose.csproj").read_text()
        (tmp_path / "DepthDose.csproj").write_text(project.replace("net8.0", framework))
        shutil.copy(ROOT / source, tmp_path)
        flags = ["--disable-build-servers", "--source", feed, "--output", "out", *properties]
        flags += ["-p:SignAssembly=true", f"-p:AssemblyOriginatorKeyFile={KEY}"]
        output("dotnet", "build", *flags, cwd=tmp_path, env=environment)
        return tmp_path / "out"

    return build_project


def test_the_package_holds_each_runtime(feed):
    names = zipfile.ZipFile(next(feed.glob("*.nupkg"))).namelist()
    assert {"lib/netstandard2.0/Bitdose.dll", "runtimes/win-x64/native/libbitdose_clinic.dll"} <= set(names)


@needs("mcs")
def test_the_library_is_strong_named(feed, tmp_path):
    library = zipfile.ZipFile(next(feed.glob("*.nupkg"))).extract("lib/netstandard2.0/Bitdose.dll", tmp_path)
    check_strong_name(Path(library), tmp_path)


def test_the_binding(built, environment, pinned_hash, tmp_path):
    program = built("tests/bindings/BindingTest.cs") / "DepthDose.dll"
    assert "passed" in output("dotnet", program, JOB, pinned_hash, cwd=tmp_path, env=environment)


def test_the_linac_and_the_clinic(built, environment, work, clinic_inputs, tmp_path):
    program = built("tests/bindings/ClinicTest.cs") / "DepthDose.dll"
    assert work.is_repeated(output("dotnet", program, clinic_inputs, cwd=tmp_path, env=environment), tmp_path)


def test_the_example(built, environment, example_output):
    program = built("examples/csharp/DepthDose.cs") / "DepthDose.dll"
    assert output("dotnet", program, env=environment) == example_output


@needs_framework
def test_a_project_for_net_framework(built, pinned_hash, tmp_path):
    folder = built("tests/bindings/BindingTest.cs", *FOR_FRAMEWORK, framework="net472")
    assert {"libbitdose.dll", "libbitdose_clinic.dll"} <= {path.name for path in folder.iterdir()}
    assert "passed" in output("mono", folder / "DepthDose.exe", JOB, pinned_hash, cwd=tmp_path)


@needs_framework
def test_the_eclipse_example_builds_for_net_framework(feed, environment, tmp_path):
    project = shutil.copytree(ROOT / "examples/eclipse", tmp_path / "eclipse")
    flags = ["--disable-build-servers", "--source", feed, "--output", tmp_path / "plugin", *FOR_FRAMEWORK]
    output("dotnet", "build", project, *flags, env=environment)
    names = {path.name for path in (tmp_path / "plugin").iterdir()}
    assert {"PlanCheck.esapi.dll", "Bitdose.dll", "libbitdose.dll", "libbitdose_clinic.dll"} <= names
