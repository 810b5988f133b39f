"""The threads that draw, and what becomes of them in a fork."""

import operator
import os
from functools import partial

from . import _native

MOST_THREADS = 1024


def set_threads(count: int | None) -> None:
    """Draw on this many threads in this process. None gives RAYON_NUM_THREADS, or else one for each core."""
    if count is not None and not 1 <= operator.index(count) <= MOST_THREADS:
        raise ValueError(f"the number of threads must be from 1 to {MOST_THREADS}, not {count}")
    _native.set_threads(count or 0)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_native.before_fork,
        after_in_parent=partial(_native.after_fork, False),
        after_in_child=partial(_native.after_fork, True),
    )
