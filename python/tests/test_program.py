"""The package against the program."""

import io
import json

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import drypoint
from drypoint import Camera, Model


def pixels(png):
    return np.array(Image.open(io.BytesIO(png)).convert("RGBA"))


@pytest.mark.parametrize(
    ("flags", "preparing", "viewing"),
    [
        ("", {}, {}),
        ("--as-is --lines c,sc --no-fade", {"as_is": True}, {"lines": ["c", "sc"], "fade": False}),
        ("--style stipple --azimuth -40.5", {}, {"style": "stipple", "azimuth": np.float32(-40.5)}),
        ("--up z --eye 3,4,5 --width contours=4", {"up": "z"}, {"eye": np.array([3, 4, 5]), "width": {"c": 4}}),
        (
            "--width 3 --color red --background transparent",
            {},
            {"width": 3, "color": "red", "background": "transparent"},
        ),
        ("--azimuth 10", {"eye": (3, 4, 5)}, {"azimuth": 10, "style": None, "weight": "auto"}),
    ],
)
def test_the_same_pixels(program, pebble, flags, preparing, viewing):
    image = Model(pebble, **preparing).render(size=(160, 120), **viewing)
    assert (image.dtype, image.flags.writeable, image.flags.c_contiguous) == (np.uint8, True, True)
    assert image.std() > 5
    assert_array_equal(image, pixels(program("render", pebble, "--size", "160x120", "-o", "-", *flags.split())))


@pytest.mark.parametrize("extension", ["png", "svg", "PDF", "dxf", "gif", "ply"])
def test_the_same_files(program, torus, tmp_path, extension):
    torus.draw(size=48).save(tmp_path / f"ours.{extension}")
    program("lines" if extension == "ply" else "render", "torus", "--size", 48, "-o", f"theirs.{extension}")
    assert (tmp_path / f"ours.{extension}").read_bytes() == (tmp_path / f"theirs.{extension}").read_bytes()


def test_keywords_for_one_file(program, torus):
    flags = ["--format", "svg", "--plotter", "--paper", "100x80"]
    assert torus.draw().to_bytes("svg", plotter=True, paper=(100, 80)) == program("render", "torus", "-o", "-", *flags)


def test_a_section_on_a_plate(program):
    ours = Model("cube", section=(1, 0, 0, 0)).draw().to_bytes("dxf", plate_views=["front", "section"], units="mm")
    flags = "--section 1,0,0,0 --plate-views front,section --units mm --format dxf"
    assert ours == program("render", "cube", "-o", "-", *flags.split())


def test_the_same_maps_and_camera(program, torus, tmp_path):
    program("batch", "torus", "--size", "96x64", "--with", "depth,normals,mask,parts,strength,camera", "-o", "set")
    drawing = torus.draw(size=(96, 64))

    def file(kind):
        (path,) = (tmp_path / "set").rglob(f"*.{kind}.*")
        return path

    for kind in ("depth", "parts", "strength"):
        assert_array_equal(getattr(drawing, kind), np.load(file(kind)), strict=True)
    assert_array_equal(drawing.mask, pixels(file("mask").read_bytes())[..., 0] == 255, strict=True)
    colours = pixels(file("normals").read_bytes())[..., :3]
    assert_allclose(drawing.normals[drawing.mask], colours[drawing.mask] / 127.5 - 1, atol=0.005)
    assert not drawing.normals[~drawing.mask].any()
    assert drawing.camera.to_dict() == json.loads(file("camera").read_text())
    assert_allclose(torus.draw(camera=Camera.read(file("camera"))).depth, drawing.depth, rtol=1e-5)


def test_the_same_volume_map_and_function(program, torus, tmp_path):
    volume, depth = (
        np.linalg.norm(np.mgrid[-8:9, -10:11, -12:13] / [[[[1]]], [[[1.2]]], [[[1.5]]]], axis=0),
        torus.draw(size=96).depth,
    )
    np.save(tmp_path / "volume.npy", volume)
    np.save(tmp_path / "depth.npy", depth)
    function = "x^4 + y^4 + z^4 - 1"
    for image, arguments in [
        (
            Model.from_volume(np.asfortranarray(volume), level=6).render(size=96),
            ["volume.npy", "--level", 6, "--size", 96],
        ),
        (Model.from_depth(depth).render(), ["--depth", "depth.npy"]),
        (Model(implicit=function).render(size=96), ["--implicit", function, "--size", 96]),
    ]:
        assert_array_equal(image, pixels(program("render", *arguments, "-o", "-")))


@pytest.mark.parametrize("extension", ["obj", "ply", "stl", "off", "glb"])
def test_a_files_bytes(tmp_path, box, extension):
    path = tmp_path / f"box.{extension}"
    trimesh.Trimesh(*box).export(path)
    assert_array_equal(Model(path.read_bytes()).render(size=64), Model(path).render(size=64))


def test_the_same_report_and_version(program, torus):
    info = json.loads(program("info", "torus", "--json"))
    assert [part["name"] for part in torus.parts] == [part["name"] for part in info["parts"]]
    assert (torus.report["triangles"], torus.report["max"]) == (info["triangles"], info["max"])
    assert program("--version").split() == [b"drypoint", drypoint.__version__.encode()]
