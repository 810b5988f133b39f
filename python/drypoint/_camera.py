"""Cameras in OpenCV's convention."""

from __future__ import annotations

import copy
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native

Lens = tuple[list[list[float]], bool]


class Camera:
    """Intrinsics and a pose, as OpenCV has them. Give one to `Model.render` or `Model.draw` as `camera`.

    x is to the right, y down and z ahead, and the centre of the top left pixel is at (0, 0). The world is the mesh's
    own coordinates.

    Args:
        intrinsics: K, 3 × 3, in pixels. A point's pixel is K (x/z, y/z, 1), or K (x, y, 1) if orthographic.
        size: The picture's width and height.
        world_to_camera: The extrinsics [R | t], 3 × 4 or 4 × 4.
        camera_to_world: Their inverse, the pose, in their place.
        projection: "perspective" or "orthographic".
    """

    _fields: dict[str, Any]

    def __init__(
        self,
        intrinsics: ArrayLike,
        size: Sequence[int],
        *,
        world_to_camera: ArrayLike | None = None,
        camera_to_world: ArrayLike | None = None,
        projection: Literal["perspective", "orthographic"] = "perspective",
    ) -> None:
        if camera_to_world is None and world_to_camera is not None:
            matrix = _arrays.transform("world_to_camera", world_to_camera)
        elif world_to_camera is None and camera_to_world is not None:
            matrix = _arrays.transform("camera_to_world", camera_to_world)
        else:
            raise TypeError("a camera needs one of world_to_camera and camera_to_world")
        if projection not in ("perspective", "orthographic"):
            raise ValueError(f"projection must be 'perspective' or 'orthographic', not {projection!r}")
        sides = _arrays.matrix("size", size, (2,))
        if (sides != sides.round().clip(1, 2**31)).any():
            raise ValueError(f"size must be a width and a height in whole pixels, not {size}")
        lens = lens_of(intrinsics)[0], projection == "orthographic"
        is_pose = world_to_camera is None
        self._fields = json.loads(_native.calibrate(lens, sides.astype(int).tolist(), matrix.tolist(), is_pose))

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Camera:
        """The camera in a JSON file that `drypoint batch` wrote."""
        fields = json.loads(Path(path).read_bytes())
        try:
            given = {name: fields[name] for name in ("intrinsics", "size", "world_to_camera", "projection")}
        except (KeyError, TypeError) as error:
            raise ValueError(f"{path}: it is not a camera as `drypoint batch` writes them") from error
        return cls(**given)

    @classmethod
    def _of_json(cls, text: str) -> Camera:
        camera = cls.__new__(cls)
        camera._fields = json.loads(text)
        return camera

    def _native_form(self) -> tuple[Lens, list[int], list[list[float]]]:
        return lens_of(self), self._fields["size"], self._fields["world_to_camera"]

    @property
    def intrinsics(self) -> NDArray[np.float64]:
        """K, 3 × 3."""
        return np.array(self._fields["intrinsics"])

    @property
    def size(self) -> tuple[int, int]:
        """The picture's width and height."""
        width, height = self._fields["size"]
        return width, height

    @property
    def world_to_camera(self) -> NDArray[np.float64]:
        """The extrinsics, 4 × 4."""
        return np.array(self._fields["world_to_camera"])

    @property
    def camera_to_world(self) -> NDArray[np.float64]:
        """The pose, 4 × 4."""
        return np.array(self._fields["camera_to_world"])

    @property
    def projection(self) -> Literal["perspective", "orthographic"]:
        """How points are taken to pixels."""
        return "orthographic" if self._fields["projection"] == "orthographic" else "perspective"

    def to_dict(self) -> dict[str, Any]:
        """Its fields, as `drypoint batch` writes them in JSON."""
        return copy.deepcopy(self._fields)

    def __repr__(self) -> str:
        extrinsics = f"world_to_camera={self._fields['world_to_camera']}"
        return f"Camera({self._fields['intrinsics']}, {self.size}, {extrinsics}, projection={self.projection!r})"


def lens_of(intrinsics: Camera | ArrayLike) -> Lens:
    """K, and whether the projection is orthographic."""
    if isinstance(intrinsics, Camera):
        return intrinsics.intrinsics.tolist(), intrinsics.projection == "orthographic"
    return _arrays.matrix("intrinsics", intrinsics, (3, 3)).tolist(), False
