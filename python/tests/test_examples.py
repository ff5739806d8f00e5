"""The examples and the manual run as written, and give the answers that theory does."""

import base64
import io
import pathlib
import re
import subprocess
import sys

import nbclient
import nbformat
import numpy as np
import pytest
from scipy.special import ellipk

from support import PACKAGE, PATIENCE, png_size, run

EXAMPLES = PACKAGE / "examples"


def test_the_pendulums_have_the_periods_of_the_elliptic_integral():
    degrees, periods = np.loadtxt(io.StringIO(run(sys.executable, EXAMPLES / "own_kernel.py")), skiprows=1).T
    assert degrees.tolist() == list(range(17, 171, 17))
    assert periods == pytest.approx(4 * ellipk(np.sin(np.radians(degrees) / 2) ** 2), rel=2e-4)


def test_the_fit_finds_the_diffusivity_of_the_exact_solution():
    assert float(run(sys.executable, EXAMPLES / "fit.py").split()[-1]) == pytest.approx(0.23, rel=0.01)


def test_the_notebook_shows_sods_solution():
    notebook = nbformat.read(EXAMPLES / "shock_tube.ipynb", as_version=4)
    nbformat.validate(notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)

    nbclient.NotebookClient(notebook, timeout=PATIENCE).execute()
    [opened], [bar, picture], printed, [rewound], closed = [cell.outputs for cell in cells]
    assert "step 0," in opened.data["text/html"] and "<img" in opened.data["text/html"]
    steps = re.match(r"([1-9][\d,]*) steps in", bar.data["text/html"])[1].replace(",", "")
    assert png_size(base64.b64decode(picture.data["image/png"])) == (640, 360)
    numbers = [float(line.split()[-1]) for line in "".join(output.text for output in printed).splitlines()]
    assert numbers == pytest.approx([0.42632, 0.26557, 0.85043], abs=0.003)
    assert f"step {int(steps) // 2}," in rewound.data["text/html"]
    assert closed == []
    assert "token" not in str([cell.outputs for cell in cells])


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (PACKAGE.parent / "docs" / page).read_text())


def test_the_manual_runs_as_written(sim, monkeypatch):
    # The manual uses the first scene of scenes.md, and the address of a server that runs already.
    pathlib.Path("heat.cl").write_text(blocks("scenes.md", "c")[0])
    pathlib.Path("heat.toml").write_text(blocks("scenes.md", "toml")[0])
    monkeypatch.setenv("TANDEM_URL", sim.url)
    code = "\n".join(blocks("python.md", "python"))
    promised = re.findall(r"# prints (.*)", code)
    assert len(promised) > 3
    assert run(sys.executable, "-c", code).splitlines()[:len(promised)] == promised
    assert png_size(pathlib.Path("heat.png").read_bytes()) == (640, 480)
    assert sim.steps == 10


def test_the_manual_names_all_that_a_simulation_has(sim):
    page = (PACKAGE.parent / "docs" / "python.md").read_text()
    assert [name for name in dir(sim) if not name.startswith("_") and f"`sim.{name}" not in page] == []


def test_the_benchmark_gives_every_figure():
    command = [sys.executable, PACKAGE / "benchmark.py", "--megabytes=4", "--calls=3", "--transfers=1"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    # Its exit code judges speed, which a test must not.
    assert all("warning: " in line or line.startswith("  ") for line in result.stderr.splitlines()), result.stderr
    assert re.findall(r"\d (ms|MB/s)\b", result.stdout) == ["ms"] * 3 + ["MB/s"] * 2
    assert "peak memory" in result.stdout
