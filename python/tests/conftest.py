"""The tests drive the real program: the one that TANDEM names, or else the one that `make build` has left in the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

import tandem
from support import KERNEL, PACKAGE, SCENE


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """Keep the tests away from the developer's settings, drafts and display."""
    program = shutil.which(os.environ.get("TANDEM", str(PACKAGE.parent / "tandem")))
    if program is None:
        pytest.exit("There is no program to test. Run make build, or set TANDEM.", 3)
    caches = os.path.join(os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache")), "tandem-tests")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TANDEM", os.path.abspath(program))
        patch.setenv("PYTHONPATH", os.pathsep.join([str(PACKAGE), str(PACKAGE / "tests")]))
        # The compilers' caches outlive the tests, so that each kernel and shader is compiled only once.
        patch.setenv("POCL_CACHE_DIR", os.path.join(caches, "pocl"))
        patch.setenv("MESA_SHADER_CACHE_DIR", os.path.join(caches, "mesa"))
        patch.setenv("POCL_WORK_GROUP_SPECIALIZATION", "0")
        for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "IPYTHONDIR", "JUPYTER_DATA_DIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name)))
        for name in ("DISPLAY", "WAYLAND_DISPLAY"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared_simulation(environment):
    with tandem.open_text(SCENE, KERNEL) as sim:
        yield sim, sim.params.copy()


@pytest.fixture
def sim(shared_simulation):
    """The counter at step 0. One server does for all the tests that leave it running, since each start takes a while."""
    sim, params = shared_simulation
    sim.pause()
    # An array that the last test has just written would keep the size from being set back.
    sim.reset()
    sim.params.update(params)
    sim.reset()
    return sim


@pytest.fixture
def scene(tmp_path):
    """The path of the counter, as files."""
    (tmp_path / "counter.cl").write_text(KERNEL)
    path = tmp_path / "counter.toml"
    path.write_text('program.sources = ["counter.cl"]\n' + SCENE)
    return path


@pytest.fixture
def script():
    """Start Python with the counter open as `sim`, as a shell would: in a group of its own, and with SIGINT not ignored."""
    started = []

    def start(code, **options):
        prelude = (
            "import os, signal, sys, tandem, support\n"
            "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
            "sim = tandem.open_text(support.SCENE, support.KERNEL)\n"
        )
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        started.append(subprocess.Popen([sys.executable, "-u", "-c", prelude + code], text=True, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
