"""The params of a run, as a mapping."""

from __future__ import annotations

from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from typing import Any

from ._client import Client
from ._errors import Error, UnknownName, refuse_attribute
from ._records import Named, with_nan
from ._values import to_json


class Params(Mapping[str, Any]):
    """The params as they are at each access. A vector is a list, and text that is assigned is an expression or a colour."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def copy(self) -> dict[str, Any]:
        """Return the present values as a dict."""
        return Named("param", {name: with_nan(value) for name, value in self._client.state()["params"].items()})

    def update(self, values: Mapping[str, object] | None = None, /, **more: object) -> None:
        """Set several params: all of them or, if any is refused, none."""
        changes = dict(values or {}, **more)
        try:
            self._client.call("PATCH", "/params", {str(name): to_json(name, value) for name, value in changes.items()})
        except Error as error:
            if error.message.startswith("unknown parameter"):
                raise UnknownName(error.message, error.fix) from None
            raise

    def __setitem__(self, name: str, value: object) -> None:
        self.update({name: value})

    def __setattr__(self, name: str, value: object) -> None:
        refuse_attribute(name)
        super().__setattr__(name, value)

    def __getitem__(self, name: str) -> Any:
        return self.copy()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.copy())

    def __len__(self) -> int:
        return len(self.copy())

    # These two take all values from one moment, where those of Mapping would ask for each.
    def items(self) -> ItemsView[str, Any]:
        return self.copy().items()

    def values(self) -> ValuesView[Any]:
        return self.copy().values()

    def __repr__(self) -> str:
        return "<the params of a closed simulation>" if self._client.is_closed else repr(self.copy())
