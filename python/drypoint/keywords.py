"""The keywords as typed dicts: ViewKeywords, ModelKeywords and FileKeywords. `keywords.pyi` has their types."""

from typing import Any, TypedDict

from ._settings import CLASSES

_fields = {}
for _name, _about, _settings in CLASSES:
    _fields |= {setting.keyword: Any for setting in _settings}
    globals()[_name] = TypedDict(_name, _fields, total=False)
    globals()[_name].__doc__ = _about
