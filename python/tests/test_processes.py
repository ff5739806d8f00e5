"""No server outlives its script, and Ctrl-C leaves a simulation usable."""

import gc
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

import tandem
from support import ENDLESS, KERNEL, PATIENCE, SCENE, alive, descendants, parents, wait_until


def open_with_pids():
    before = descendants()
    sim = tandem.open_text(SCENE, KERNEL)
    pids = descendants() - before
    assert pids
    return sim, pids


def test_close_waits_for_the_server_even_during_a_step():
    sim, pids = open_with_pids()
    with ThreadPoolExecutor() as pool, sim:
        stepping = pool.submit(sim.step, ENDLESS)
        wait_until(lambda: sim.steps > 0)
        sim.close()
        assert not alive(pids)
        with pytest.raises(tandem.Error):
            stepping.result(PATIENCE)
    assert "closed" in repr(sim) and "closed" in repr(sim.params)


def test_the_server_ends_with_the_last_reference():
    sim, pids = open_with_pids()
    params = sim.params
    del sim
    gc.collect()
    assert params["n"] == 4
    del params
    assert not alive(pids)


def test_a_server_that_is_killed_is_reported():
    sim, pids = open_with_pids()
    with sim:
        [listener] = [pid for pid in pids if parents()[pid] == os.getpid()]
        os.kill(listener, signal.SIGKILL)
        wait_until(lambda: not alive(pids))
        with pytest.raises(tandem.Error, match="Tandem was ended by signal 9"):
            sim.step()


def test_the_interpreter_waits_for_the_server_at_exit(script, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("PYTHONDEVMODE", "1")
    process = script("print(sim.steps); input()")
    assert process.stdout.readline() == "0\n"
    pids = descendants(process.pid)
    assert process.communicate("\n", PATIENCE) == ("", "")
    assert pids and not alive(pids)
    assert not os.listdir(tmp_path)


def test_sigkill_during_a_step_leaves_no_server_though_a_forked_child_lives(script, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    process = script(f"""
child = os.fork()
if child == 0:
    sys.stdin.read()
    os._exit(0)
print(child, sim.url)
sim.step({ENDLESS})
""")
    child, url = process.stdout.readline().split()
    pids = descendants(process.pid) - {int(child)}
    assert pids
    with tandem.connect(url) as watcher:
        wait_until(lambda: watcher.steps > 0)
    process.kill()
    wait_until(lambda: not alive(pids))
    assert alive([int(child)])


def test_a_forked_child_may_use_the_server_and_its_exit_leaves_it(script):
    process = script("""
sim.step(1)
for leave in (sys.exit, lambda: sys.exit(sim.close())):
    if os.fork() == 0:
        sim.step(10)
        leave()
    assert os.wait()[1] == 0
sim.reload()
sim.step(100)
print(sim.steps)
""")
    out, err = process.communicate(timeout=PATIENCE)
    assert out == "121\n", err


@pytest.mark.parametrize("call", [f"sim.step({ENDLESS})", "sim.run('total < 0')", "sim.run(lambda sim: False)"])
def test_ctrl_c_stops_the_steps_and_leaves_the_run_usable(script, call):
    process = script(f"""
try:
    print(sim.url)
    {call}
except KeyboardInterrupt:
    stopped = sim.steps
    print(sim.paused, sim["u"][0, 0] == stopped)
    sim.step(3)
    print(sim.steps - stopped)
""")
    with tandem.connect(process.stdout.readline()) as watcher:
        wait_until(lambda: watcher.steps > 0)
    # A terminal signals the whole group.
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=PATIENCE) == ("True True\n3\n", "")


def test_ctrl_c_anywhere_in_a_transfer_leaves_whole_arrays(script):
    process = script("""
sim.params["n"] = 500_000
signal.signal(signal.SIGALRM, signal.default_int_handler)
for attempt in range(1, 31):
    try:
        signal.setitimer(signal.ITIMER_REAL, attempt / 1000)
        while True:
            sim["u"] = sim["u"] + 1
    except KeyboardInterrupt:
        u = sim["u"]
        print(u.shape == (3, 500_000) and u.min() == u.max())
""")
    assert process.communicate(timeout=PATIENCE) == ("True\n" * 30, "")
