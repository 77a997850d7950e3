import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from shutil import copytree, ignore_patterns

import pytest

ROOT = Path(__file__).parents[1]
MAPPED = ("adapters", "agents", "dashboards", "schemas", "stream")


def shipped():
    """Each file of the source, by its path in the wheel."""
    for top in ("sumgate", *MAPPED):
        for path in (ROOT / top).rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                yield Path("" if top == "sumgate" else "sumgate") / path.relative_to(ROOT)


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(path.parent.parts) for path in shipped() if path.name == "__init__.py"}


@pytest.mark.slow
def test_the_wheel_holds_every_file_and_nothing_under_a_bare_name(tmp_path):
    source = copytree(ROOT, tmp_path / "source", symlinks=True, ignore=ignore_patterns(".*", "build", "*.egg-info"))
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, source], check=True, capture_output=True)
    names = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    assert {name for name in names if ".dist-info/" not in name} == {path.as_posix() for path in shipped()}


def test_help_imports_nothing_heavy():
    program = "import sys, sumgate.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, text=True).stdout.split()
    assert not {"pydantic", "anthropic", "faust", "sqlalchemy", "numpy", "flask", "aiohttp"} & set(loaded)
