"""Values that never change, of which checking makes millions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, dataclass_transform


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Frozen:
    """Each subclass is a hashable dataclass, whose fields mypy lets nobody set.

    With `frozen=True`, it would take twice as long to import and three times as long to build.
    """

    def __init_subclass__(cls, order: bool = False) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # or dataclasses would work one out
        dataclass(unsafe_hash=True, repr=False, order=order)(cls)

    def __repr__(self) -> str:
        own: Any = self
        shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(own) if each.repr)
        return f"{type(self).__qualname__}({', '.join(shown)})"


if TYPE_CHECKING:
    from functools import cached_property as cached
else:

    class cached:  # noqa: N801
        """`functools.cached_property` without the lock that makes it slow before Python 3.12."""

        def __init__(self, function: Callable[[Any], Any]) -> None:
            self.function = function

        def __get__(self, instance: Any, _: type) -> Any:
            value = instance.__dict__[self.function.__name__] = self.function(instance)
            return value


__all__ = ["Frozen", "cached"]
