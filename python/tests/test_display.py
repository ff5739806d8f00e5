"""Pictures, the progress bar, and what a notebook is given."""

import base64
import os
import pathlib
import pty
import re
import select
import signal

import pytest

import tandem
from support import ENDLESS, KERNEL, PATIENCE, SCENE, png_size


def test_a_picture_is_of_its_moment(sim):
    dark = sim.picture(size=(64, 48))
    sim.step(10)
    dark.save(pathlib.Path("dark.PNG"))
    assert pathlib.Path("dark.PNG").read_bytes() == dark._repr_png_()
    assert png_size(dark.data) == (64, 48)
    assert sim.picture((64, 48), scale=2, window=1).data != dark.data


@pytest.mark.parametrize("format, mark", [("svg", b"<svg"), ("pdf", b"%PDF")])
def test_a_figure_must_be_asked_for(sim, format, mark):
    path = pathlib.Path("figure." + format)
    with pytest.raises(tandem.Error, match=rf'picture\(format="{format}"\)'):
        sim.picture((64, 48)).save(path)
    assert not path.exists()
    figure = sim.picture((64, 48), format=format)
    figure.save(path)
    assert mark in path.read_bytes()[:200]
    assert figure._repr_png_() is None and getattr(figure, f"_repr_{format}_")()


@pytest.mark.parametrize("options, message", [
    ({"size": 64}, "size cannot be"), ({"size": (0, 4)}, "the width cannot be"), ({"size": (9000, 4)}, "8,?192"),
    ({"window": 2}, "window"), ({"scale": 100}, "scale"), ({"format": "gif"}, "format cannot be"),
])
def test_a_bad_picture_is_refused(sim, options, message):
    with pytest.raises(tandem.Error, match=message):
        sim.picture(**options)


def test_a_simulation_shows_its_picture_and_numbers(sim):
    sim.step(3)
    html = sim._repr_html_()
    assert "&lt;b&gt;Counter&lt;/b&gt;</b>: step 3, time 1.5" in html
    assert "<td>wind</td><td>1, 0, 0</td>" in html and "<td>total</td><td>36</td>" in html
    assert base64.b64decode(re.search('base64,([^"]+)', html)[1]) == sim.picture().data


def test_a_simulation_shows_its_numbers_without_opengl(monkeypatch, tmp_path):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", str(tmp_path / "absent.json"))
    with tandem.open_text(SCENE, KERNEL) as sim:
        sim.step(3)
        html = sim._repr_html_()
        assert "There is no picture" in html and "<td>total</td><td>36</td>" in html
        with pytest.raises(tandem.Error, match="OpenGL|EGL"):
            sim.picture()


def test_a_pipe_gets_a_bar_only_if_asked(sim, capsys, monkeypatch):
    monkeypatch.setattr("tandem._progress._SECONDS_BEFORE_SHOWING", 0)
    sim.step(5)
    assert capsys.readouterr() == ("", "")
    sim.step(1200, progress=True)
    assert re.search(r"\r\[#{20}\] 1,200 of 1,200 steps in [\d:]+ *\n$", capsys.readouterr().err)
    sim.run(lambda sim: sim.steps == 1210, progress=True)
    assert re.search(r"\r5 steps in [\d:]+ *\n$", capsys.readouterr().err)


def test_a_terminal_gets_no_bar_for_a_short_call_or_if_told_so(sim, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("tandem._progress._SECONDS_BEFORE_SHOWING", PATIENCE)
    sim.step(5)
    monkeypatch.setattr("tandem._progress._SECONDS_BEFORE_SHOWING", 0)
    sim.step(5, progress=False)
    assert capsys.readouterr() == ("", "")
    sim.step(5)
    assert "5 of 5 steps" in capsys.readouterr().err


def test_a_terminal_sees_a_long_call_advance(script):
    screen, terminal = pty.openpty()
    try:
        process = script(f"sim.step({ENDLESS})", stderr=terminal)
        shown = b""
        while len(set(re.findall(rb"\] ([\d,]+) of 1,000,000,000,000 steps", shown))) < 2:
            assert select.select([screen], [], [], PATIENCE)[0], shown
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        while b"KeyboardInterrupt" not in shown:
            assert select.select([screen], [], [], PATIENCE)[0], shown
            shown += os.read(screen, 4096)
        assert b"\nTraceback" in shown
    finally:
        os.close(screen)
        os.close(terminal)
