"""The ways to get a simulation, and what each says when it cannot."""

import os
import pathlib
import pickle
import tempfile
import traceback

import numpy as np
import pytest

import tandem
from support import KERNEL, SCENE, descendants, wait_until


def test_a_built_in_scene_opens_by_name_and_the_program_is_found_on_the_path(monkeypatch, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "tandem").symlink_to(os.environ["TANDEM"])
    monkeypatch.delenv("TANDEM")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    with tandem.open("life", set={"n": 32}) as sim:
        assert (sim.steps, sim.time, sim.paused, sim.params["n"]) == (0, 0, True, 32)


def test_set_takes_every_kind_of_value(scene):
    values = {"n": np.int64(5), "rate": "n / 2", "wind": np.array([0.5, -2, 1e-7]), "lit": np.True_, "tint": "#0000ff"}
    with tandem.open(scene, set=values, device=0, interop="copy", check_bounds=True, listen=0) as sim:
        assert [sim.params[name] for name in ("n", "rate", "wind", "lit")] == [5, 2.5, [0.5, -2, 1e-7], True]
        assert sim.params["tint"] in ("#0000ff", [0, 0, 1, 1])
        assert sim["u"].shape == (3, 5)


def test_load_takes_files_and_arrays_and_reset_returns_to_them():
    pathlib.Path("table.csv").write_text("no header\n1,2,3\n4,5,6\n")
    text = 'params.n = 1\nbuffers.a = { type = "float", size = "n" }\nbuffers.b = { type = "int2", size = 2 }'
    load = {"a": np.arange(7.0), "b": pathlib.Path("table.csv")}
    with tandem.open_text(text, load=load, columns={"b": [2, 0]}, read={"b.skip": 1}) as sim:
        sim["a"] = 0
        sim.reset()
        assert sim["a"].tolist() == list(range(7))
        assert sim["b"].tolist() == [[3, 1], [6, 4]]


def test_a_checkpoint_resumes(scene, tmp_path):
    with tandem.open(scene, set={"rate": 2}) as sim:
        sim.step(5)
        sim.checkpoint(tmp_path / "five.state")
        with pytest.raises(tandem.Error, match="nowhere/five.state: this cannot be written"):
            sim.checkpoint("nowhere/five.state")
    with tandem.open("counter.toml", resume="five.state") as sim:
        sim.step(1)
        assert (sim.steps, sim.probes["total"]) == (6, 12 * 6 * 2)


def test_text_may_have_further_files_which_go_at_close(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    kernel = '#include "lib/value.h"\nkernel void put(global int *u) { u[0] = VALUE; }'
    text = 'buffers.u = { type = "int", size = 1 }\ninit = [{ kernel = "put", over = 1 }]'
    with tandem.open_text(text, kernel, files={"lib/value.h": "#define VALUE 7\n"}) as sim:
        assert sim["u"].tolist() == [7]
        assert os.listdir(tmp_path)
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("arguments, options, message", [
    ([SCENE, "\nkernel void count(global float *u) { u[0] = oops; }"], {}, r"^kernel.cl:2: .*'oops'"),
    (["\n\nbufers.u = 1"], {}, r"^scene.toml:3: .*bufers"),
    ([SCENE.replace("step =", "init ="), KERNEL], {"set": {"stray": 1}}, r"(?m)^kernel.cl:4: the kernel count wrote past"),
    ([SCENE, KERNEL], {"set": {"rte": 1}}, r'unknown parameter "rte"\n  .*rate'),
    ([SCENE, KERNEL], {"set": {"rate": float("nan")}}, "rate: its value cannot be NaN"),
    ([SCENE, KERNEL], {"load": {"u": "absent.npy"}}, "absent.npy"),
    ([SCENE, KERNEL], {"load": {"u": [object()]}}, "u: this cannot be loaded"),
    ([SCENE, KERNEL], {"files": {"../up.h": ""}}, "outside the scene's folder"),
    ([SCENE, KERNEL], {"files": {"kernel.cl": ""}}, "kernel.cl: the scene has a file of this name"),
    ([pathlib.Path("scene.toml")], {}, "tandem.open takes a path"),
])
def test_bad_input_is_explained_and_leaves_nothing_behind(arguments, options, message, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before = descendants()
    with pytest.raises(tandem.Error, match=message) as caught:
        tandem.open_text(*arguments, **options)
    assert caught.value.fix
    assert not os.listdir(tmp_path)
    assert descendants() <= before


def test_a_missing_scene_is_named():
    with pytest.raises(tandem.Error, match="^-nope: no such scene"):
        tandem.open("-nope")


def test_a_missing_program_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("TANDEM", "./absent")
    with pytest.raises(tandem.Error, match="TANDEM=./absent: there is no such program"):
        tandem.open("life")
    monkeypatch.setenv("TANDEM", "true")
    with pytest.raises(tandem.Error, match="printed no address"):
        tandem.open("life")
    monkeypatch.delenv("TANDEM")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(tandem.Error, match="not on the PATH\n  Install Tandem"):
        tandem.open("life")


def test_clients_share_the_run_and_closing_one_leaves_it_running(sim):
    params = sim.params
    with tandem.connect(sim.url + "\n") as other:
        other.params.update(n=6, rate=3)
        other.step(2)
    assert (sim.steps, params["rate"]) == (2, 3)
    sim["u"] = np.ones((3, 6))
    assert sim.probes["total"] == 18
    with pytest.raises(tandem.Error, match="the simulation is closed"):
        other.step()


def test_the_token_is_shown_only_by_url(sim):
    address, token = sim.url.split("#token=")
    shown = [repr(sim), repr(sim.params), sim._repr_html_(), *sim.log()]
    shown += [pathlib.Path(f"/proc/{pid}/cmdline").read_text() for pid in descendants()]
    for url in (sim.url + "x", sim.url + "\nx y", f"{address}?token={token}", f"{address[:-1]}{token}#token={token}", token):
        with pytest.raises(tandem.Error) as caught:
            tandem.connect(url)
        shown += traceback.format_exception(caught.type, caught.value, caught.tb)
    assert token not in "".join(shown)


def test_errors_can_be_pickled_and_simulations_cannot(sim):
    with pytest.raises(tandem.Error, match="tandem.connect") as caught:
        pickle.dumps(sim)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_printf_and_warnings_are_passed_on_and_logged(capsys):
    kernel = 'kernel void say(global int *u) { u[get_global_id(0) + get_global_id(1)] = 1; printf("hello\\n"); }'
    text = 'buffers.u = { type = "int", size = [1, 1] }\nstep = [{ kernel = "say", over = 1 }]\nlayers = [{ type = "image", source = "u" }]'
    with tandem.open_text(text, kernel) as sim:
        sim.step(2)
        wait_until(lambda: sim.log().count("hello") == 2)
    out, err = capsys.readouterr()
    assert out == "hello\nhello\n"
    warning, fix = err.splitlines()
    assert warning.startswith("scene.toml:2: warning: say reads get_global_id(1)") and fix.startswith("  ")
    assert {"hello", warning} <= set(sim.log())


def test_more_printf_than_a_pipe_holds_does_not_stop_the_run(sim, capsys):
    sim.params["say"] = 1_000_000_000
    sim.step(5000)
    heard = []
    wait_until(lambda: heard.append(capsys.readouterr().out) or "".join(heard).count("\n") >= 5000)
    assert "".join(heard) == "said 1000000000\n" * 5000
