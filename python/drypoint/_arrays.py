"""Whatever NumPy can read, as private copies in the types that the native module takes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def numbers(name: str, value: ArrayLike, *shapes: tuple[int | str, ...]) -> NDArray[Any]:
    """An array of real numbers in one of some shapes, where a string stands for any length."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must be an array with rows of equal length") from error
    if array.dtype.kind not in "biuf":
        found = array.dtype if array.ndim else type(value).__name__
        raise TypeError(f"{name} must be an array of real numbers, not {found}")
    if not any(_fits(array.shape, shape) for shape in shapes):
        wanted = " or ".join(str(shape).replace("'", "") for shape in shapes)
        raise ValueError(f"{name} must have the shape {wanted}, not {array.shape}")
    if isinstance(value, np.ma.MaskedArray) and value.mask.any():
        return np.where(value.mask, np.nan, array)
    return array


def _fits(shape: tuple[int, ...], wanted: tuple[int | str, ...]) -> bool:
    return len(shape) == len(wanted) and all(isinstance(b, str) or a == b for a, b in zip(shape, wanted, strict=True))


def matrix(name: str, value: ArrayLike, *shapes: tuple[int, ...]) -> NDArray[np.float64]:
    array = numbers(name, value, *shapes).astype(np.float64)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, and holds NaN or infinity")
    return array


def transform(name: str, value: ArrayLike) -> NDArray[np.float64]:
    """A 4 × 4 matrix, whose last row may be left out."""
    array = matrix(name, value, (4, 4), (3, 4))
    return array if len(array) == 4 else np.vstack([array, [0, 0, 0, 1]])


def samples(name: str, value: ArrayLike, *shapes: tuple[int | str, ...]) -> NDArray[Any]:
    """Values of a volume or a map. Unsigned ones of 8 or 16 bits stay as they are, as in a picture."""
    array = numbers(name, value, *shapes)
    is_short = array.dtype.kind in "bu" and array.itemsize <= 2
    with np.errstate(over="ignore"):
        return np.array(array, f"u{array.itemsize}" if is_short else np.float32, order="C")


def mesh(vertices: ArrayLike, faces: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.uint32]]:
    points, corners = numbers("vertices", vertices, ("n", 3)), numbers("faces", faces, ("m", "corners"))
    if "b" in (points.dtype.kind, corners.dtype.kind):
        raise TypeError(f"{'vertices' if points.dtype == bool else 'faces'} must be an array of numbers, not bool")
    if corners.shape[1] < 3:
        raise ValueError(f"faces must have the shape (m, 3), or more columns for polygons, not {corners.shape}")
    if not corners.size:
        raise ValueError("faces is empty; points cannot be drawn")
    if corners.dtype.kind == "f":
        _refuse_faces(corners, corners != np.floor(corners), "is not a whole number")
    if corners.min() < 0 or corners.max().item() >= len(points):
        is_outside = (corners < 0) | (corners.astype(np.float64) >= len(points))
        _refuse_faces(corners, is_outside, f"is out of range for {len(points)} vertices")
    points, corners = np.array(points, np.float64, order="C"), np.array(corners, np.uint32, order="C")
    if not np.isfinite(points).all():
        is_used_and_bad = ~np.isfinite(points).all(axis=1)[corners]
        if is_used_and_bad.any():
            vertex = corners[is_used_and_bad].min()
            raise ValueError(f"vertices[{vertex}] is {points[vertex].tolist()}; NaN and infinity cannot be drawn")
    return points, corners


def _refuse_faces(corners: NDArray[Any], is_bad: NDArray[np.bool_], cause: str) -> None:
    if is_bad.any():
        face, corner = divmod(int(is_bad.argmax()), corners.shape[1])
        raise ValueError(f"faces[{face}, {corner}] is {corners[face, corner]}, an index that {cause}")
