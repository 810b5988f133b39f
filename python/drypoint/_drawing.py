"""One view of a model, and all that can be had from it."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._camera import Camera
from ._sources import File
from ._strokes import Strokes
from ._view import Flags, changed, flags_of, warn_of_unused

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._model import Model
    from .keywords import ViewKeywords

Attribute = Literal["image", "strokes", "depth", "normals", "mask", "parts", "strength", "camera"]


class Drawing:
    """One view of a model, from `Model.draw`. Each attribute is computed when it is first read, and then kept.

    The maps have a row for each row of pixels, from the top. They are exact at a pixel's centre, and 0 off the surface.
    """

    def __init__(self, model: Model, flags: Flags) -> None:
        self._model, self._flags, self._view = model, flags, changed(model._view, flags)
        self._computed: dict[str, Any] = {}

    def _keep(self, computed: dict[str, Any]) -> Drawing:
        if "camera" in computed:
            computed["camera"] = Camera._of_json(computed["camera"])
        if "strokes" in computed:
            computed["strokes"] = Strokes._of_layers(**computed["strokes"])
        self._computed = computed | self._computed
        return self

    def _get(self, name: Attribute) -> object:
        if name not in self._computed:
            self._keep(_native.compute([self._view], [name])[0])
        return self._computed[name]

    @property
    def image(self) -> NDArray[np.uint8]:
        """Rows, columns and RGBA, as `Model.render` gives them."""
        return cast("NDArray[np.uint8]", self._get("image"))

    @property
    def strokes(self) -> Strokes:
        """The lines, as an SVG holds them."""
        return cast("Strokes", self._get("strokes"))

    @property
    def depth(self) -> NDArray[np.float32]:
        """The distance along the view axis, in the mesh's units."""
        return cast("NDArray[np.float32]", self._get("depth"))

    @property
    def normals(self) -> NDArray[np.float32]:
        """Unit vectors on the side that is seen, with x to the right, y up and z towards the eye."""
        return cast("NDArray[np.float32]", self._get("normals"))

    @property
    def mask(self) -> NDArray[np.bool_]:
        """True on the surface."""
        return cast("NDArray[np.bool_]", self._get("mask"))

    @property
    def parts(self) -> NDArray[np.uint32]:
        """The number of the part that is seen, as in `Model.parts`."""
        return cast("NDArray[np.uint32]", self._get("parts"))

    @property
    def strength(self) -> NDArray[np.float32]:
        """Every apparent ridge, with no threshold, as a line whose value is its strength."""
        return cast("NDArray[np.float32]", self._get("strength"))

    @property
    def camera(self) -> Camera:
        """Its intrinsics and pose."""
        return cast("Camera", self._get("camera"))

    def save(self, path: str | os.PathLike[str], **keywords: Unpack[ViewKeywords]) -> None:
        """Write the file that the program would, whole or not at all. Keywords apply to this file alone.

        The extension picks the format: one of `drypoint render`'s, where .gif is a turntable, or .ply for the segments
        in 3D.
        """
        path, source = Path(path), self._model._source
        if isinstance(source, File) and source.copies and path.resolve() == source.path.resolve():
            raise ValueError(f"{path}: it is the model's own file; choose another name")
        _native.save(self._with(flags_of(keywords)), path, source.name)

    def to_bytes(self, format: str = "png", **keywords: Unpack[ViewKeywords]) -> bytes:
        """The contents of a file of this one view, such as "png", "svg", "pdf" or "dxf"."""
        return _native.encode(self._with(flags_of(keywords)), format, self._model._source.name)

    def _with(self, flags: Flags) -> _native.View:
        view = changed(self._view, flags)
        warn_of_unused(view, flags.items(), only_pixels=False, depth=2)
        return view

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.image, dtype) if copy else np.asarray(self.image, dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._model, self._flags), {"_computed": self._computed}

    def __repr__(self) -> str:
        return "<Drawing of {}, {} × {}>".format(self._model._source.name, *self.camera.size)

    def _repr_png_(self) -> bytes:
        return self.to_bytes()
