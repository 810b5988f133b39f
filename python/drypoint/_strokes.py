"""A drawing's strokes as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class _Points:
    points: NDArray[np.float32]
    width: NDArray[np.float32]
    opacity: NDArray[np.float32]
    depth: NDArray[np.float32]
    strength: NDArray[np.float32]
    part: NDArray[np.uint32]


@dataclass(frozen=True, eq=False, repr=False)
class Stroke(_Points):
    """One movement of the pen. Its arrays have a row for each point, and a closed stroke ends on its first.

    Attributes:
        points: x to the right and y down, in pixels. The centre of the top left pixel is at (0, 0).
        width: In pixels.
        opacity: From 0 to 1.
        depth: Along the view axis, in the mesh's units.
        strength: The quantity that the family's threshold applies to, or 1 if it has none.
        part: The part's number, as in `Drawing.parts` and `Model.parts`.
        family: Such as "contours"; for tone, "hatching", "cross-hatching" or "stipple".
        hidden: Whether it lies behind the surface.
    """

    family: str
    hidden: bool

    def __repr__(self) -> str:
        return f"<Stroke of {'hidden ' * self.hidden}{self.family}, {len(self.points)} points>"


@dataclass(frozen=True, eq=False, repr=False)
class Strokes(_Points, Sequence[Stroke]):
    """A sequence of `Stroke`, in the order in which they are drawn. It also has their arrays, end to end.

    Attributes:
        offsets: Stroke i has the rows from offsets[i] to offsets[i + 1] of `points`, `width` and the like.
        family: Each stroke's.
        hidden: Likewise.
    """

    offsets: NDArray[np.int64]
    family: NDArray[np.str_]
    hidden: NDArray[np.bool_]

    @classmethod
    def _of_layers(cls, layers: list[tuple[str, bool, int]], **arrays: Any) -> Strokes:
        counts = np.array([count for _, _, count in layers], np.intp)
        family = np.array([family for family, _, _ in layers], np.str_).repeat(counts)
        return cls(family=family, hidden=np.array([hidden for _, hidden, _ in layers], bool).repeat(counts), **arrays)

    def __len__(self) -> int:
        return len(self.family)

    @overload
    def __getitem__(self, index: int) -> Stroke: ...
    @overload
    def __getitem__(self, index: slice) -> list[Stroke]: ...
    def __getitem__(self, index: int | slice) -> Stroke | list[Stroke]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[one] for one in chosen]
        rows = slice(self.offsets[chosen], self.offsets[chosen + 1])
        arrays = {field.name: getattr(self, field.name)[rows] for field in fields(_Points)}
        return Stroke(family=str(self.family[chosen]), hidden=bool(self.hidden[chosen]), **arrays)

    def __repr__(self) -> str:
        return f"<Strokes: {len(self)}, with {len(self.points)} points>"
