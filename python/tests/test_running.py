"""Steps, conditions, the history and failures of the run."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tandem
from support import ENDLESS, KERNEL, PATIENCE, SCENE, wait_until


def test_step_seek_and_reset(sim):
    sim.step()
    sim["u"] = sim["u"] * 100
    sim.step(np.int64(4))
    sim.step(5.0)
    sim.step(0)
    assert (sim.steps, sim["u"][0, 0]) == (10, 109)
    sim.seek(3)
    assert (sim.steps, sim["u"][0, 0]) == (3, 102)
    with pytest.raises(tandem.Error, match="1000"):
        sim.seek(1000)
    sim.reset()
    assert (sim.steps, sim["u"][0, 0]) == (0, 0)


@pytest.mark.parametrize("steps", [-1, 1.5, "3", None, True, float("nan")])
def test_a_bad_count_is_refused(sim, steps):
    with pytest.raises(tandem.Error, match="steps cannot be"):
        sim.step(steps)
    assert sim.steps == 0


def test_play_pause_and_their_events(sim):
    latest = sim.events()[-1].id
    assert sim.events(latest, wait=0.01) == []
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(sim.events, latest, wait=60)
        sim.play()
        assert waiting.result()[0].kind == "playing"
    assert not sim.paused
    wait_until(lambda: sim.steps > 2)
    sim.pause()
    assert sim.paused
    assert [event.kind for event in sim.events(latest)] == ["playing", "paused"]


def test_the_history_is_arrays(sim):
    sim.step(30, every=10)
    history = sim.history()
    assert history.steps.tolist() == [0, 10, 20, 30]
    assert history.time.tolist() == [0, 5, 10, 15]
    assert history["total"].dtype == np.float64
    assert history["total"].tolist() == [0, 120, 240, 360]


def test_run_until_an_expression(sim):
    sim.run("total > 12 * 6.5")
    assert (sim.steps, sim.ended) == (7, "total > 12 * 6.5")
    sim.run(" total >= 12 * 10", max_steps=3)
    assert sim.steps == 10


def test_run_until_a_function(sim):
    sim.run(lambda sim: sim["u"].max() > 6.5, check_every=5)
    assert sim.steps == 10
    sim.run(lambda sim: sim.steps == 17, check_every=5, max_steps=7)
    assert sim.steps == 17


@pytest.mark.parametrize("until, options", [("total < 0", {}), (lambda sim: False, {"check_every": 5})])
def test_to_take_the_most_steps_first_is_an_error(sim, until, options):
    with pytest.raises(tandem.Error, match="did not hold within 12 steps"):
        sim.run(until, max_steps=12, **options)
    assert sim.steps == 12


@pytest.mark.parametrize("until, options, message", [
    ("totl > 1", {}, "totl"), ("", {}, "until cannot be"), (100, {}, "use step"), ("step > 1", {"check_every": 2}, "for a function"),
])
def test_a_bad_condition_is_refused(sim, until, options, message):
    with pytest.raises(tandem.Error, match=message):
        sim.run(until, **options)
    assert sim.steps == 0


def test_the_scenes_own_end():
    with tandem.open_text('until = "step >= 8"\n' + SCENE, KERNEL) as sim:
        sim.step(100)
        assert (sim.steps, sim.ended) == (8, "step >= 8")
        for until in ("total < 0", lambda sim: False):
            sim.reset()
            with pytest.raises(tandem.Error, match="by step 8, where the scene ends since step >= 8"):
                sim.run(until)
        sim.reset()
        sim.run("total >= 12 * 8")
        assert sim.steps == 8


def test_steps_that_somebody_pauses_are_an_error(sim):
    with ThreadPoolExecutor() as pool:
        stepping = pool.submit(sim.step, ENDLESS)
        try:
            wait_until(lambda: sim.steps > 0)
        finally:
            sim.pause()
        with pytest.raises(tandem.Error, match="not all taken"):
            stepping.result(PATIENCE)


def test_threads_get_their_own_answers(sim):
    def work(index):
        if index % 3 == 0:
            return sim.step(2)
        return sim["u"].shape if index % 3 == 1 else sim.params["n"]

    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(work, range(300))) == [None, (3, 4), 4] * 100
    assert sim.steps == 200


def test_a_blow_up_names_the_pass_and_a_seek_mends_it(sim):
    sim.params["rate"] = 1e38
    with pytest.raises(tandem.Error, match="^scene.toml:.*count"):
        sim.step(10)
    assert sim.problem.startswith("scene.toml:")
    assert np.isinf(sim["u"]).any()
    sim.seek(1)
    assert sim.problem is None


def test_reload_takes_an_edit_and_raises_its_error(scene):
    source = scene.with_suffix(".cl")
    with tandem.open(scene) as sim:
        source.write_text(KERNEL.replace("+= rate", "+= oops"))
        with pytest.raises(tandem.Error, match="counter.cl:4: .*oops"):
            sim.reload()
        source.write_text(KERNEL.replace("+= rate", "+= 5 * rate"))
        sim.reload()
        sim.step()
        assert sim["u"][0, 0] == 5


@pytest.mark.parametrize("remedy", ["reset", "reload"])
def test_a_crash_is_tandems_message_and_the_run_can_start_again(remedy):
    kernel = KERNEL.replace("stray ?", "u[i] >= 5 ?")
    with tandem.open_text(SCENE, kernel) as sim:
        with pytest.raises(tandem.Error, match="^kernel.cl:4: the kernel count wrote past the end of u in step 6"):
            sim.step(10)
        with pytest.raises(tandem.Error, match="count"):
            sim["u"]
        assert "the kernel count" in sim._repr_html_()
        assert "crashed" in [event.kind for event in sim.events()]
        with tandem.connect(sim.url) as other:
            getattr(other, remedy)()
        sim.step(2)
        assert (sim.steps, sim["u"][0, 0]) == (2, 2)
