"""Line drawings from 3D meshes, volumes and maps, with no display and no OpenGL.

>>> import drypoint
>>> drypoint.Model("torus").render(size=(320, 240), azimuth=40).shape
(240, 320, 4)
"""

from . import _native
from ._camera import Camera
from ._drawing import Drawing
from ._model import Model
from ._strokes import Stroke, Strokes
from ._threads import set_threads
from ._view import NoEffectWarning

__all__ = ["Camera", "Drawing", "Model", "NoEffectWarning", "Stroke", "Strokes", "set_threads"]
__version__ = _native.VERSION

# Pickles and help then name the public place.
for _name in __all__:
    globals()[_name].__module__ = __name__
