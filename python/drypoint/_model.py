"""Models: what is drawn."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native, _sources
from ._camera import Camera, lens_of
from ._drawing import Attribute, Drawing
from ._settings import OF_FILES, OF_MODELS, OF_VIEWS, documented
from ._view import Flags, changed, flags_of, warn_of_unused

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .keywords import FileKeywords, ModelKeywords, ViewKeywords

PREPARING = {setting.flag for setting in OF_MODELS + OF_FILES}


class HasFaces(Protocol):
    @property
    def vertices(self) -> Any: ...
    @property
    def faces(self) -> Any: ...


class Model:
    """A surface that is ready to draw. Making one is the costly step; it never changes, and threads may share it.

    It keeps a copy of what it was made from. A pickle holds that copy, and is prepared again when it is loaded.
    """

    @documented(OF_MODELS + OF_FILES + OF_VIEWS)
    def __init__(
        self,
        source: str | os.PathLike[str] | bytes | HasFaces | ArrayLike | None = None,
        faces: ArrayLike | None = None,
        *,
        vertices: ArrayLike | None = None,
        **keywords: Unpack[FileKeywords],
    ) -> None:
        """Prepare `Model(path)`, `Model(vertices, faces)`, `Model(mesh)` or `Model(implicit="x^2 + y^2 + z^2 - 1")`.

        Args:
            source: A file that the program reads, or the name of a built-in model, such as "torus". Or the bytes of a
                mesh file. Or an object with `vertices` and `faces`, as trimesh's are. Or the vertices.
            faces: Indices of vertices from 0, with the shape (m, 3), or more columns for polygons.
            vertices: Positions in any units, with the shape (n, 3).
            keywords: The program's flags. Those that `render` takes too are the defaults for this model's views.
        """
        flags = flags_of(keywords, for_model=True)
        if sum(given is not None for given in (source, vertices, flags.get("implicit"))) != 1:
            raise TypeError("a model needs just one of a path, a mesh, vertices with faces, and implicit")
        self._open(_source_of(vertices if source is None else source, faces), flags, depth=2)

    def _open(self, source: _sources.Source, flags: Flags, *, depth: int | None = None) -> None:
        """`depth` counts the package's frames for warnings, if there are to be any."""
        preparing = {flag: value for flag, value in flags.items() if flag in PREPARING}
        viewing = {flag: value for flag, value in flags.items() if flag not in PREPARING}
        self._source, self._flags, self._view = source, flags, changed(source.open(preparing), viewing)
        if depth is not None:
            warn_of_unused(self._view, preparing.items(), only_pixels=False, depth=depth)

    @classmethod
    def _of(cls, source: _sources.Source, keywords: Mapping[str, object]) -> Model:
        model = cls.__new__(cls)
        model._open(source, flags_of(keywords, for_model=True), depth=3)
        return model

    @classmethod
    def from_volume(
        cls,
        values: ArrayLike,
        *,
        voxel_size: ArrayLike | None = None,
        affine: ArrayLike | None = None,
        **keywords: Unpack[ModelKeywords],
    ) -> Model:
        """The surfaces of a volume, at `level` or between its labels.

        Args:
            values: Indexed by x, y and z.
            voxel_size: A voxel's side, or its three sides; 1 by default.
            affine: In its place, a 4 × 4 matrix from (i, j, k, 1) to space, as nibabel gives it.
        """
        if affine is not None and voxel_size is not None:
            raise TypeError("give voxel_size or affine, not both")
        if affine is None:
            sides = _arrays.matrix("voxel_size", 1 if voxel_size is None else voxel_size, (), (3,))
            affine = np.diag([*np.broadcast_to(sides, 3), 1])
        samples = _arrays.samples("values", values, ("x", "y", "z"))
        return cls._of(_sources.Volume(samples, _arrays.transform("affine", affine)), keywords)

    @classmethod
    def from_depth(
        cls,
        depth: ArrayLike,
        *,
        intrinsics: Camera | ArrayLike | None = None,
        normals: ArrayLike | None = None,
        mask: ArrayLike | None = None,
        **keywords: Unpack[ModelKeywords],
    ) -> Model:
        """The surface in a depth map. Unless a keyword places the camera, its drawings lie on the map, pixel for pixel.

        Args:
            depth: Distances along the view axis, in rows from the top. 0, NaN and infinity are missing pixels.
            intrinsics: K, 3 × 3, or a `Camera`. By default, a lens of about 58°.
            normals: Better ones than the depths give, as in `from_normals`.
            mask: True where the map holds the subject.
        """
        return cls._of(_map("depth", depth, intrinsics, normals, mask), keywords)

    @classmethod
    def from_disparity(
        cls,
        disparity: ArrayLike,
        *,
        intrinsics: Camera | ArrayLike | None = None,
        normals: ArrayLike | None = None,
        mask: ArrayLike | None = None,
        **keywords: Unpack[ModelKeywords],
    ) -> Model:
        """As `from_depth`, from inverse depths of any scale and offset, as networks give them."""
        return cls._of(_map("disparity", disparity, intrinsics, normals, mask), keywords)

    @classmethod
    def from_normals(
        cls,
        normals: ArrayLike,
        *,
        intrinsics: Camera | ArrayLike | None = None,
        mask: ArrayLike | None = None,
        **keywords: Unpack[ModelKeywords],
    ) -> Model:
        """As `from_depth`, from unit normals n in the camera's frame, or their colours (n + 1) / 2, three to a pixel.

        With no intrinsics, the projection is parallel.
        """
        return cls._of(_map("normals", normals, intrinsics, None, mask), keywords)

    @classmethod
    def from_height(
        cls, height: ArrayLike, *, mask: ArrayLike | None = None, **keywords: Unpack[ModelKeywords]
    ) -> Model:
        """A terrain or a relief, from heights in rows from the top. `relief` scales them."""
        return cls._of(_map("height", height, None, None, mask), keywords)

    @documented(OF_VIEWS)
    def render(self, **keywords: Unpack[ViewKeywords]) -> NDArray[np.uint8]:
        """Draw one view, as an array of rows, columns and RGBA bytes.

        Keywords are the program's flags, with _ for -. Each also takes its flag's text, or None for its default.
        """
        flags = flags_of(keywords)
        view = changed(self._view, flags)
        warn_of_unused(view, flags.items(), only_pixels=True, depth=1)
        image: NDArray[np.uint8] = _native.compute([view], ["image"])[0]["image"]
        return image

    @documented(OF_VIEWS)
    def draw(self, **keywords: Unpack[ViewKeywords]) -> Drawing:
        """One view as a `Drawing`, with its image, strokes, maps and camera. Keywords are as for `render`."""
        return self._drawings([{}], keywords, ["camera"], only_pixels=False)[0]

    def render_many(
        self, views: Iterable[ViewKeywords | Camera], **keywords: Unpack[ViewKeywords]
    ) -> list[NDArray[np.uint8]]:
        """Draw views in parallel. Each is a `Camera` or a dict of `render`'s keywords, and outranks `keywords`."""
        return [drawing.image for drawing in self._drawings(views, keywords, ["image"], only_pixels=True)]

    def draw_many(
        self,
        views: Iterable[ViewKeywords | Camera],
        compute: Iterable[Attribute] = ("image",),
        **keywords: Unpack[ViewKeywords],
    ) -> list[Drawing]:
        """As `render_many`, but each view is a `Drawing`. The attributes named in `compute` are made in parallel."""
        names: list[str] = [compute] if isinstance(compute, str) else list(compute)
        for name in names:
            if name not in get_args(Attribute):
                raise ValueError(f"compute: {name!r} is not one of {', '.join(get_args(Attribute))}")
        return self._drawings(views, keywords, names, only_pixels=False)

    def _drawings(
        self, views: Iterable[object], keywords: Mapping[str, object], names: list[str], *, only_pixels: bool
    ) -> list[Drawing]:
        if isinstance(views, (str, Mapping)) or not isinstance(views, Iterable):
            raise TypeError(f"views must be a list of dicts or cameras, not {type(views).__name__}")
        shared, drawings = flags_of(keywords), []
        for view in views:
            if not isinstance(view, (Camera, Mapping)):
                raise TypeError(f"a view must be a dict of keywords or a Camera, not {type(view).__name__}")
            drawing = Drawing(self, shared | flags_of({"camera": view} if isinstance(view, Camera) else view))
            warn_of_unused(drawing._view, drawing._flags.items(), only_pixels=only_pixels, depth=2)
            drawings.append(drawing)
        computed = _native.compute([drawing._view for drawing in drawings], names)
        return [drawing._keep(own) for drawing, own in zip(drawings, computed, strict=True)]

    @property
    def report(self) -> dict[str, Any]:
        """What was read, repaired and chosen, as `drypoint info --json` gives it."""
        return dict(json.loads(self._view.report()))

    @property
    def parts(self) -> list[dict[str, Any]]:
        """Each part's `number`, `name`, `materials` and so on, as `drypoint info --json` gives them."""
        return list(json.loads(self._view.parts()))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_view"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._open(self._source, self._flags)

    def __copy__(self) -> Model:
        return self

    def __deepcopy__(self, memo: object) -> Model:
        return self

    def __repr__(self) -> str:
        return f"<Model of {self._source.name}, {self.report['triangles']} triangles>"

    def _repr_png_(self) -> bytes:
        return self.draw().to_bytes()


def _source_of(source: Any, faces: ArrayLike | None) -> _sources.Source:
    if faces is not None:
        return _sources.Polygons(*_arrays.mesh(source, faces))
    if source is None or isinstance(source, (str, os.PathLike)):
        return _sources.File(Path("implicit" if source is None else os.fsdecode(source)))
    if isinstance(source, (bytes, bytearray, memoryview)):
        return _sources.Encoded(bytes(source))
    # Open3D calls them triangles.
    for name in ("faces", "triangles"):
        if hasattr(source, "vertices") and hasattr(source, name):
            return _sources.Polygons(*_arrays.mesh(source.vertices, getattr(source, name)))
    if isinstance(source, (list, tuple)) or hasattr(source, "__array__"):
        raise TypeError("vertices need faces; for a volume or a map, use Model.from_volume, from_depth and their like")
    remedy = "; for a trimesh scene, pass scene.to_mesh()" if hasattr(source, "to_mesh") else ""
    raise TypeError(f"a model is made from a path, or from vertices and faces, not {type(source).__name__}{remedy}")


def _map(
    name: str,
    values: ArrayLike,
    intrinsics: Camera | ArrayLike | None,
    normals: ArrayLike | None,
    mask: ArrayLike | None,
) -> _sources.Map:
    plane = ("rows", "columns")
    samples = _arrays.samples(name, values, *([(*plane, 3)] if name == "normals" else [plane, (*plane, 1)]))
    rows, columns = samples.shape[:2]
    if isinstance(intrinsics, Camera) and intrinsics.size != (columns, rows):
        raise ValueError(f"the map's width and height are {(columns, rows)}, but its camera's are {intrinsics.size}")
    return _sources.Map(
        name,
        samples,
        None if normals is None else _arrays.samples("normals", normals, (rows, columns, 3)),
        None if mask is None else np.ascontiguousarray(_arrays.numbers("mask", mask, (rows, columns)) > 0),
        None if intrinsics is None else lens_of(intrinsics),
    )
