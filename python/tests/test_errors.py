"""Bad input raises an ordinary exception that names the cause."""

import numpy as np
import pytest
import trimesh

from drypoint import Camera, Model, NoEffectWarning, set_threads

V, F = np.eye(4, 3), np.array([[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]])
K, POSE = [[100, 0, 32], [0, 100, 32], [0, 0, 1]], np.c_[np.eye(3), [0, 0, 5]]


def tetrahedron():
    return Model(V, F)


CASES = [
    (lambda: Model(), TypeError, "just one of"),
    (lambda: Model(V), TypeError, "vertices need faces"),
    (lambda: Model(3), TypeError, "not int"),
    (lambda: Model(trimesh.Scene()), TypeError, "to_mesh"),
    (lambda: Model(V.T, F), ValueError, r"vertices must have the shape \(n, 3\), not \(3, 4\)"),
    (lambda: Model(V, F.ravel()), ValueError, "faces must have the shape"),
    (lambda: Model(V, F[:, :2]), ValueError, "faces must have the shape"),
    (lambda: Model(V, F[:0]), ValueError, "faces is empty"),
    (lambda: Model(V, [[0, 1, 2], [0, 1]]), ValueError, "faces .* equal length"),
    (lambda: Model(V + 1j, F), TypeError, "vertices .* not complex128"),
    (lambda: Model(V, F.astype(str)), TypeError, "faces must be an array of real numbers"),
    (lambda: Model(V, F > 0), TypeError, "faces .* not bool"),
    (lambda: Model(V, F + 1), ValueError, r"faces\[1, 1\] is 4, .* 4 vertices"),
    (lambda: Model(V, F - 1), ValueError, r"faces\[0, 0\] is -1"),
    (lambda: Model(V, F + 2**32), ValueError, "is 4294967296"),
    (lambda: Model(V, F + 0.5), ValueError, "not a whole number"),
    (lambda: Model(V, F * np.nan), ValueError, "is nan"),
    (lambda: Model(V * [[1], [1], [np.nan], [1]], F), ValueError, r"vertices\[2\] .* NaN"),
    (lambda: Model(V * 0, F), ValueError, "one point"),
    (lambda: Model("absent.obj"), FileNotFoundError, "absent.obj"),
    (lambda: Model("absent"), FileNotFoundError, "built-in models"),
    (lambda: Model(b"v 0 0 0"), ValueError, "no faces"),
    (lambda: Model(implicit="x +"), ValueError, r"\^"),
    (lambda: Model(V, F, hide=["absent"]), ValueError, "hide: .*absent"),
    (lambda: Model("torus", mask=V), TypeError, "mask must be a path"),
    (lambda: Model.from_volume(V), ValueError, r"shape \(x, y, z\)"),
    (lambda: Model.from_volume(np.zeros((4, 0, 4))), ValueError, "at least 2"),
    (lambda: Model.from_volume(np.full((4, 4, 4), np.nan)), ValueError, "no surface"),
    (lambda: Model.from_volume(np.ones((4, 4, 4)), voxel_size=0), ValueError, "spacing"),
    (lambda: Model.from_depth(np.zeros((8, 8))), ValueError, "no part of the map"),
    (lambda: Model.from_depth(np.ones((8, 6)), mask=np.ones((6, 8))), ValueError, r"mask .* \(8, 6\)"),
    (lambda: Model.from_normals(np.ones((3, 8, 8))), ValueError, r"\(rows, columns, 3\)"),
    (lambda: tetrahedron().render(azimut=3), TypeError, "did you mean 'azimuth'"),
    (lambda: tetrahedron().render(as_is=True), TypeError, "give it to Model"),
    (lambda: tetrahedron().render(azimuth=object()), TypeError, "azimuth .* object"),
    (lambda: tetrahedron().render(azimuth=np.nan), ValueError, "azimuth: 'NaN'"),
    (lambda: tetrahedron().render(light_azimuth=10**30), ValueError, "light_azimuth: "),
    (lambda: tetrahedron().render(size=(0, 5)), ValueError, "size: "),
    (lambda: tetrahedron().render(style="oil"), ValueError, "one of ink"),
    (lambda: tetrahedron().render(lines=["dots"]), ValueError, "'dots' is not a family"),
    (lambda: tetrahedron().render(method="hybrid"), ValueError, "OpenGL"),
    (lambda: tetrahedron().render(camera=np.eye(3)), ValueError, "four rows"),
    (lambda: tetrahedron().render_many([{}, {"eye": (9, 9, 9), "target": (20, 20, 20)}]), ValueError, "view 1: .*see"),
    (lambda: tetrahedron().render_many([30, 60]), TypeError, "dict of keywords"),
    (lambda: tetrahedron().render_many([{}] * 5000, size=32768), MemoryError, "5000 views"),
    (lambda: tetrahedron().draw_many([{}], ["colour"]), ValueError, "'colour' is not one of"),
    (lambda: tetrahedron().draw().save("a.jpg"), ValueError, "'jpg' .* png"),
    (lambda: tetrahedron().draw().save("absent/a.png"), FileNotFoundError, "cannot write"),
    (lambda: Camera(K, (64, 64)), TypeError, "one of world_to_camera"),
    (lambda: Camera(K, (64, -1), world_to_camera=POSE), ValueError, "size"),
    (lambda: Camera(np.transpose(K), (64, 64), world_to_camera=POSE), ValueError, "intrinsics: "),
    (lambda: Camera([[100, 9, 32], *K[1:]], (64, 64), world_to_camera=POSE), ValueError, "intrinsics: "),
    (lambda: Camera(K, (64, 64), world_to_camera=POSE * np.nan), ValueError, "world_to_camera must be finite"),
    (lambda: Camera(K, (64, 64), camera_to_world=POSE * 2), ValueError, "a rotation and a shift"),
    (lambda: set_threads(0), ValueError, "threads"),
]


@pytest.mark.parametrize(("call", "kind", "message"), CASES)
def test_refusals(call, kind, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(kind, match=message):
        call()
    assert not list(tmp_path.iterdir())


def test_the_models_file_is_not_replaced(tmp_path, pebble):
    path = tmp_path / "pebble.ply"
    path.write_bytes(pebble.read_bytes())
    with pytest.raises(ValueError, match="own file"):
        Model(path).draw().save(path)
    assert path.read_bytes() == pebble.read_bytes()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tetrahedron().render(size=8, plotter=True), "plotter has no effect: it is for SVG"),
        (lambda: tetrahedron().draw(azimuth=5, eye=(3, 3, 3)), "azimuth has no effect"),
        (lambda: tetrahedron().draw(size=8).to_bytes("svg", pen=1), "pen has no effect: .* plotter"),
        (lambda: Model(V, F, level=1), "level has no effect"),
        (lambda: Model.from_height(V, level=1), "level has no effect"),
    ],
)
def test_a_warning_points_at_the_caller(call, message):
    with pytest.warns(NoEffectWarning, match=message) as warnings:
        call()
    assert [warning.filename for warning in warnings] == [__file__]
