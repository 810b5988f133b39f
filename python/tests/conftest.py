import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import trimesh

import drypoint

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def pebble():
    return ROOT / "tests/data/pebble/pebble.ply"


@pytest.fixture(scope="session")
def torus():
    return drypoint.Model("torus")


@pytest.fixture(scope="session")
def box():
    """Its corners are whole numbers."""
    mesh = trimesh.creation.box((2, 4, 6))
    return np.add(mesh.vertices.tolist(), [1, 2, 3]), np.array(mesh.faces)


@pytest.fixture
def program(tmp_path):
    """Runs the program that Cargo built, in the test's folder."""
    path = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).absolute() / "release/drypoint"

    def run(*arguments):
        return subprocess.run([path, *map(str, arguments)], cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout

    return run
