"""What models are made from. Each is a private copy, from which a pickled model is prepared again anywhere."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._camera import Lens
from ._settings import OF_FILES
from ._view import Flags


class Source(Protocol):
    @property
    def name(self) -> str:
        """The title of its drawings."""

    def open(self, flags: Flags) -> _native.View: ...


@dataclass
class Polygons:
    vertices: NDArray[np.float64]
    faces: NDArray[np.uint32]
    name = "mesh"

    def open(self, flags: Flags) -> _native.View:
        return _native.open_mesh(self.vertices, self.faces, flags)


@dataclass
class Encoded:
    data: bytes
    name = "mesh"

    def open(self, flags: Flags) -> _native.View:
        return _native.open_bytes(self.data, flags)


@dataclass
class Volume:
    values: NDArray[Any]
    affine: NDArray[np.float64]
    name = "volume"

    def open(self, flags: Flags) -> _native.View:
        return _native.open_volume(self.values.shape, self.values, self.affine.tolist(), flags)


@dataclass
class Map:
    name: str
    values: NDArray[Any]
    normals: NDArray[Any] | None
    mask: NDArray[np.bool_] | None
    lens: Lens | None

    def open(self, flags: Flags) -> _native.View:
        size = self.values.shape[1::-1]
        return _native.open_map(self.name, size, self.values, (self.normals, self.mask, self.lens), flags)


class File:
    """A file with those that it is read with, or else a built-in model or an implicit surface."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.name
        # The contents of each file, by its path within a folder of copies.
        self.copies: dict[Path, bytes] | None = None
        # The copy that stands for each flag's file.
        self.named: dict[str, Path] = {}

    def open(self, flags: Flags) -> _native.View:
        if self.copies is None:
            view = _native.open_path(self.path, flags)
            self._copy(flags)
            return view
        if not self.copies:
            return _native.open_path(self.path, flags)
        with tempfile.TemporaryDirectory() as folder:
            for name, contents in self.copies.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(contents)
            moved = {flag: str(folder / name) for flag, name in self.named.items()}
            return _native.open_path(Path(folder, "model", self.name), flags | moved)

    def _copy(self, flags: Flags) -> None:
        self.copies = {}
        if flags.get("implicit") is not None or not self.path.is_file():
            return
        self.path = self.path.absolute()
        for path in [self.path, *_native.companions(self.path)]:
            name = path.relative_to(self.path.parent) if path.is_relative_to(self.path.parent) else Path("..")
            if path.is_file() and ".." not in name.parts:
                self.copies["model" / name] = path.read_bytes()
        for flag in (setting.flag for setting in OF_FILES):
            if flags.get(flag) is not None and (path := Path(flags[flag])).is_file():
                self.named[flag] = Path(flag, path.name)
                self.copies[self.named[flag]] = path.read_bytes()
