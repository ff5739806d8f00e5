"""The package installs, and works outside the checkout with only NumPy beside it."""

import os
import pathlib
import shutil
import sys
import sysconfig
import venv

import numpy as np
import pytest

from support import PACKAGE, run

TRIAL = """
import importlib.metadata, importlib.resources, importlib.util, sys, tandem
assert tandem.__file__.startswith(sys.prefix) and not importlib.util.find_spec("scipy")
assert importlib.resources.files(tandem).joinpath("py.typed").is_file()
with tandem.open("life", set={"n": 32}) as sim:
    sim.step(3)
    print(sim.steps, importlib.metadata.requires("tandem"))
"""


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A copy of the package, since a build leaves files in its folder."""
    monkeypatch.delenv("PYTHONPATH")
    return shutil.copytree(PACKAGE, tmp_path / "repository" / "python", ignore=shutil.ignore_patterns(".*", "__pycache__", "build"))


def install_and_try(requirement):
    """Install into a new environment, to which only NumPy is lent. pip and setuptools are this Python's, so nothing is fetched."""
    prefix = os.path.abspath("environment")
    venv.create(prefix, symlinks=True)
    packages = pathlib.Path(sysconfig.get_path("purelib", "posix_prefix", {"base": prefix}))
    run(sys.executable, "-m", "pip", "--isolated", "install", "--no-index", "--no-deps", "--no-build-isolation", "--target", packages,
        requirement)
    numpy = pathlib.Path(np.__file__).parent
    for part in numpy.parent.glob("numpy*"):
        (packages / part.name).symlink_to(part)
    return run(os.path.join(prefix, "bin", "python"), "-I", "-c", TRIAL)


def test_the_wheel_works_in_a_clean_environment(source):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "wheels", source)
    [wheel] = pathlib.Path("wheels").glob("tandem-*-py3-none-any.whl")
    assert install_and_try(wheel).replace(" (", "").replace(")", "") == "3 ['numpy>=1.24']\n"


def test_it_installs_from_a_git_url(source, monkeypatch):
    # In a git hook these name the developer's own repository.
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    git = ["git", "-C", source.parent, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "-m", "Add the package")
    assert install_and_try(f"git+{source.parent.as_uri()}#subdirectory=python").startswith("3 ")
