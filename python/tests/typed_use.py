"""For mypy, which must accept each line, and must need each `ignore`."""

import numpy as np
from numpy.typing import NDArray

from drypoint import Camera, Model


def use(model: Model, camera: Camera) -> NDArray[np.float32]:
    model.render(size=(256, 256), azimuth=40, lines=["c", "sc"], width={"contours": 2}, eye=np.ones(3))
    model.render_many([{"azimuth": 10}, camera], style="sketch")
    model.render(azimut=40)  # type: ignore[call-arg]
    model.render(style="oil")  # type: ignore[arg-type]
    model.render(as_is=True)  # type: ignore[call-arg]
    return Model("a.obj", as_is=True, up="z").draw(camera=camera).strokes[0].points
