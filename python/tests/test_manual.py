"""The manual's example, and what is generated from the settings."""

import doctest
import inspect
import re

import drypoint
from drypoint import Model
from drypoint._settings import SETTINGS, stub
from drypoint.keywords import FileKeywords


def test_the_example_runs(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text("utf-8"), re.DOTALL)
    exec(example, {})
    assert "contours" in (tmp_path / "torus.svg").read_text("utf-8")
    assert doctest.testmod(drypoint) == (0, 2)


def test_the_stub_is_current(root):
    assert (root / "python/drypoint/keywords.pyi").read_text("utf-8") == stub(), "run scripts/python-stubs"


def test_keywords_are_the_flags(program):
    flags = program("render", "--help").decode()
    assert set(SETTINGS) == set(FileKeywords.__annotations__) < set(inspect.signature(Model).parameters)
    for keyword, setting in SETTINGS.items():
        assert f"--{keyword.replace('_', '-')}" in flags or f"--no-{keyword.replace('_', '-')}" in flags
        assert f"    {keyword}: {setting.help.split()[0]}" in Model.__init__.__doc__


def test_every_default_is_a_value(recwarn):
    defaults = {keyword: setting.default for keyword, setting in SETTINGS.items()}
    assert (Model("cube", **defaults).render() == Model("cube").render()).all()
