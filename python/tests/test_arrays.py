"""Arrays in, and arrays out."""

from types import SimpleNamespace

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal

from drypoint import Camera, Model


def frozen(array):
    array = array.copy()
    array.flags.writeable = False
    return array


FORMS = [
    *(lambda array, kind=kind: array.astype(kind) for kind in ["u1", "i2", ">i4", "u8", "f2", "f4", ">f8", "g"]),
    np.asfortranarray,
    np.ndarray.tolist,
    frozen,
    lambda array: array.repeat(2, axis=1)[:, ::2],
    lambda array: array[::-1].copy()[::-1],
]


@pytest.mark.parametrize("form", FORMS)
def test_any_type_and_layout(box, form):
    assert_array_equal(Model(*map(form, box)).render(size=64), Model(*box).render(size=64))


def test_objects_with_arrays(box):
    vertices, faces = box
    expected = Model(vertices=vertices, faces=faces).render(size=64)
    for mesh in (trimesh.Trimesh(vertices, faces), SimpleNamespace(vertices=vertices, triangles=faces)):
        assert_array_equal(Model(mesh).render(size=64), expected)


def test_a_concave_polygon_and_an_unused_vertex():
    corners = [[2, 1, 0], [1, 1, 0], [1, 2, 0], [0, 2, 0], [0, 0, 0], [2, 0, 0], [np.nan] * 3]
    assert Model(corners, [range(6)]).report["area"] == pytest.approx(3)


def test_a_volumes_axes_spacing_and_labels():
    labels = np.zeros((12, 16, 24), np.int64)
    labels[2:10, 2:14, 2:10], labels[2:10, 2:14, 14:22] = 3, 7
    model = Model.from_volume(labels, voxel_size=(1, 2, 1.5), labels=True)
    assert [part["name"] for part in model.parts] == ["label-3", "label-7"]
    assert_allclose(model.report["max"], [9.5, 27, 32.25], atol=0.7)
    affine = [[0, 1, 0, 100], [1, 0, 0, 0], [0, 0, 1, 0]]
    assert_allclose(Model.from_volume(labels > 0, affine=affine).report["max"], [113.5, 9.5, 21.5], atol=0.7)


def test_maps_lie_on_their_pixels(torus):
    drawing = torus.draw(size=(120, 90), elevation=50)
    depth, camera, mask = drawing.depth, drawing.camera, drawing.mask
    for model in [
        Model.from_depth(np.ma.array(depth + 5 * ~mask, mask=~mask), intrinsics=camera),
        Model.from_depth(depth[..., None], intrinsics=camera.intrinsics, normals=drawing.normals),
        Model.from_disparity(1 / np.maximum(depth, 0.1), mask=mask),
        Model.from_normals((drawing.normals * 127.5 + 128).astype(np.uint8), mask=mask * 255),
    ]:
        assert (model.draw().mask != mask).mean() < 0.03
    assert Model.from_height(np.hypot(*np.mgrid[-9:10, -19:20])).report["up"] == "z"


def test_strokes(box):
    vertices, faces = box
    model = Model(np.vstack([vertices, vertices + np.array([5, 0, 0])]), np.vstack([faces, faces + 8]))
    drawing = model.draw(size=(200, 160), azimuth=10, hidden=0.5, paper="a4", margin=20)
    strokes = drawing.strokes
    assert {(stroke.family, stroke.hidden) for stroke in strokes} >= {("contours", False), ("creases", False)}
    assert strokes.hidden.any()
    assert set(strokes.part) == set(drawing.parts.flat) - {0} == {part["number"] for part in model.parts} == {1, 2}
    assert_array_equal(np.concatenate([stroke.points for stroke in strokes]), strokes.points)
    assert_array_equal(strokes[-1].width, strokes[-2:][1].width)
    assert (strokes.width > 0).all()
    # Taken back into space, each point lies on the edges of its own box.
    camera = drawing.camera
    rays = np.c_[strokes.points, np.ones(len(strokes.points))] @ np.linalg.inv(camera.intrinsics).T
    world = np.c_[rays * strokes.depth[:, None], np.ones(len(rays))] @ camera.camera_to_world[:3].T
    world[:, 0] -= 5.0 * (strokes.part - 1)
    from_faces = np.abs(np.abs(world - [1, 2, 3]) - [1, 2, 3])
    assert np.median(np.sort(from_faces)[:, 1]) < 0.01


def test_no_strokes(torus):
    strokes = torus.draw(style="shaded", size=32).strokes
    assert (list(strokes), strokes.points.shape) == ([], (0, 2))


def extrinsics():
    matrix = trimesh.transformations.euler_matrix(0.5, -0.7, 0.3)
    matrix[:3, 3] = [0.4, -0.3, 14] - matrix[:3, :3] @ [1, 2, 3]
    return matrix


@pytest.mark.parametrize(
    ("projection", "intrinsics"),
    [
        ("perspective", [[200, 0, 79.5], [0, 200, 59.5], [0, 0, 1]]),
        ("perspective", [[230, 0, 60.25], [0, 150, 71], [0, 0, 1]]),
        ("orthographic", [[15, 0, 70], [0, 11, 65.5], [0, 0, 1]]),
    ],
)
def test_opencvs_cameras(box, projection, intrinsics):
    pose = np.linalg.inv(extrinsics())
    camera = Camera(intrinsics, (160, 120), camera_to_world=pose.astype(np.float32), projection=projection)
    drawing = Model(*box, roll=20, zoom=2).draw(camera=camera)
    rows = [0, 1, 2 if projection == "perspective" else 3]
    seen = drawing.camera
    assert_allclose(seen.intrinsics @ seen.world_to_camera[rows], intrinsics @ extrinsics()[rows], atol=1e-3)

    # Each pixel's line of sight, cut by the box's three slabs.
    x, y = np.meshgrid(np.arange(160), np.arange(120))
    rays = np.dstack([x, y, np.ones_like(x)]) @ np.linalg.inv(intrinsics).T
    starts, rays = (0 * rays, rays) if projection == "perspective" else (rays * [1, 1, 0], rays * [0, 0, 1])
    starts, rays = starts @ pose[:3, :3].T + pose[:3, 3], rays @ pose[:3, :3].T
    near, far = np.sort([(side - starts) / rays for side in (0, [2, 4, 6])], axis=0)
    mask, depth = near.max(axis=2) < far.min(axis=2), near.max(axis=2)
    assert (drawing.mask != mask).sum() <= 3 < 1000 < mask.sum()
    assert_allclose(drawing.depth[mask & drawing.mask], depth[mask & drawing.mask], rtol=1e-3)

    corners = box[0] @ extrinsics()[:3, :3].T + extrinsics()[:3, 3]
    corners = corners / corners[:, 2:] if projection == "perspective" else np.c_[corners[:, :2], np.ones(8)]
    distances = np.linalg.norm((corners @ np.transpose(intrinsics))[:, None, :2] - drawing.strokes.points, axis=2)
    assert (distances.min(axis=1) < 0.3).sum() == 7


def test_many_views(torus):
    camera = torus.draw(size=(40, 30), azimuth=70).camera
    views = [{"azimuth": 20 * turn} for turn in range(9)] + [{"size": (20, 50)}]
    expected = [torus.render(**{"size": 48, **view}) for view in views] + [torus.render(camera=camera, size=48)]
    for image, one in zip(torus.render_many(iter([*views, camera]), size=48), expected, strict=True):
        assert_array_equal(image, one)
    drawing, _ = torus.draw_many([camera, {}], compute=["depth", "strokes"])
    assert drawing.depth.shape == (30, 40)
    assert_array_equal(np.asarray(drawing), torus.render(camera=camera))
    assert torus.render_many([]) == []


def test_a_notebook_gets_a_png(torus):
    assert torus._repr_png_().startswith(b"\x89PNG")
    assert torus.draw(size=32)._repr_png_() == torus.draw(size=32).to_bytes()
