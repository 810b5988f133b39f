"""Pickles, processes, threads and signals. Time limits only end a test that hangs."""

import multiprocessing
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_array_equal
from PIL import Image

from drypoint import Model, set_threads

PATIENCE = 300


def again(value):
    return pickle.loads(pickle.dumps(value))


def test_a_pickle_outlives_changes_to_the_arrays(box):
    vertices, faces = (array.copy() for array in box)
    model = Model(vertices, faces, as_is=True, size=48, lines="contours")
    vertices[:], faces[:] = 0, 0
    assert_array_equal(again(model).render(), model.render())


def test_a_pickle_outlives_the_files(tmp_path, box, torus):
    for name, contents in trimesh.Trimesh(*box).export(file_type="gltf").items():
        (tmp_path / name).write_bytes(contents)
    drawing = torus.draw(size=64)
    np.save(tmp_path / "a.depth.npy", drawing.depth)
    np.savetxt(tmp_path / "a.intrinsics.txt", drawing.camera.intrinsics)
    Image.fromarray(np.tri(64, dtype=bool)).save(tmp_path / "half.png")
    models = [Model(tmp_path / "model.gltf", size=48), Model(tmp_path / "a.depth.npy", mask=tmp_path / "half.png")]
    for path in tmp_path.iterdir():
        path.unlink()
    for model in models:
        assert_array_equal(again(again(model)).render(), model.render())


def test_fields_drawings_and_cameras_are_pickled(torus):
    drawing = torus.draw(camera=torus.draw(size=48).camera)
    assert_array_equal(drawing.strokes.points, again(drawing).strokes.points)
    assert_array_equal(again(drawing).image, drawing.image)
    model = Model.from_depth(drawing.depth, intrinsics=drawing.camera, mask=drawing.mask)
    assert_array_equal(again(model).render(), model.render())


def work(model, results):
    images = model.render_many([{"azimuth": 10}, {"azimuth": 80}], size=48)
    results.put((images, Model("cube").draw(size=48).depth, len(model.parts)))


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_of_a_parent_that_is_drawing(torus, method):
    context, done = multiprocessing.get_context(method), threading.Event()
    expected = [torus.render(size=48, azimuth=azimuth) for azimuth in (10, 80)], Model("cube").draw(size=48).depth, 1

    def keep_drawing():
        while not done.wait(0.001):
            torus.render(size=32)

    results = context.Queue()
    workers = [context.Process(target=work, args=(torus, results), daemon=True) for _ in range(2)]
    with ThreadPoolExecutor() as threads:
        drawing = threads.submit(keep_drawing)
        try:
            for worker in workers:
                worker.start()
        finally:
            done.set()
        drawing.result()
    for worker in workers:
        np.testing.assert_equal(results.get(timeout=PATIENCE), expected)
        assert worker.pid != os.getpid()
    for worker in workers:
        worker.join(PATIENCE)
        assert worker.exitcode == 0


def test_threads_change_no_pixel(torus):
    def render(azimuth):
        return torus.render(size=64, azimuth=azimuth)

    with ThreadPoolExecutor(4) as threads:
        expected = list(threads.map(render, range(0, 80, 10)))
    for count in (1, 5, None):
        set_threads(count)
        assert_array_equal([render(azimuth) for azimuth in range(0, 80, 10)], expected)


def test_another_thread_runs_and_ctrl_c_is_heard(torus):
    """The signal comes from a thread that needs the GIL, during a call that would take hours."""
    listed = threading.Event()

    def views():
        yield from [{}] * 20_000
        listed.set()

    def interrupt():
        listed.wait()
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()

    # A shell starts a job in the background with the signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        torus.draw_many(views(), ["strokes"], size=2000, style="shaded")
    signal.signal(signal.SIGINT, handler)
    # A fork waits for all work, so this shows that the rest was dropped.
    child = multiprocessing.get_context("fork").Process(target=int)
    child.start()
    child.join()
    assert torus.render(size=16).shape == (16, 16, 4)
