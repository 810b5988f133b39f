"""From keywords to the native module's views."""

import difflib
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from . import _native
from ._camera import Camera
from ._settings import SETTINGS

# Plain values, under the flags' names.
Flags = dict[str, Any]


class NoEffectWarning(UserWarning):
    """A keyword changes nothing, given the others."""


def flags_of(keywords: Mapping[str, object], *, for_model: bool = False) -> Flags:
    """Checks the keywords' names, and copies their values."""
    flags = {}
    for keyword, value in keywords.items():
        setting = SETTINGS.get(keyword)
        if setting is None:
            near = difflib.get_close_matches(str(keyword), SETTINGS, 1)
            remedy = f"did you mean {near[0]!r}?" if near else "help(drypoint.Model.render) lists them"
            raise TypeError(f"there is no setting named {keyword!r}; {remedy}")
        if setting.prepares and not for_model:
            remedy = "; to give a view's intrinsics, use camera=Camera(...)" if keyword == "intrinsics" else ""
            raise TypeError(f"{keyword} decides how the model is prepared, so give it to Model(...){remedy}")
        is_kept = value is None or (keyword == "camera" and isinstance(value, Camera))
        flags[setting.flag] = value if is_kept else _plain(keyword, value)
    return flags


def _plain(keyword: str, value: object) -> object:
    if isinstance(value, (int, float, str)):
        return value
    if isinstance(value, (tuple, list, range, set, frozenset)):
        return [_plain(keyword, item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): _plain(keyword, item) for key, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "tolist") and type(items := value.tolist()) is not type(value):
        return _plain(keyword, items)
    raise TypeError(f"{keyword} cannot take a value of the type {type(value).__name__}")


def changed(view: _native.View, flags: Flags) -> _native.View:
    camera = flags.get("camera")
    if isinstance(camera, Camera):
        return view.changed(camera._native_form(), {flag: value for flag, value in flags.items() if flag != "camera"})
    return view.changed(None, flags)


def warn_of_unused(view: _native.View, flags: Iterable[tuple[str, object]], *, only_pixels: bool, depth: int) -> None:
    """`depth` counts the package's frames above this one."""
    for flag, why in view.unused([flag for flag, value in flags if value is not None], only_pixels):
        warnings.warn(f"{flag.replace('-', '_')} has no effect: {why}", NoEffectWarning, stacklevel=depth + 2)
