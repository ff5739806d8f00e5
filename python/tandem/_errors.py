"""The exceptions of the package."""

from __future__ import annotations

from collections.abc import Iterable


class Error(Exception):
    """A failure. `message` says what is wrong and where, and `fix` what to do about it."""

    # Tracebacks then give the name by which a script catches it.
    __module__ = "tandem"

    def __init__(self, message: str, fix: str = "") -> None:
        super().__init__(message, fix)
        self.message = message
        self.fix = fix

    def __str__(self) -> str:
        return "\n  ".join([self.message, *self.fix.splitlines()])


class UnknownName(Error, KeyError):
    """A name that the scene lacks. It is a KeyError too, so that `in` and `get` work as for any mapping."""


def unknown(kind: str, name: object, known: Iterable[str]) -> UnknownName:
    names = ", ".join(known)
    return UnknownName(f"the scene has no {kind} {name!r}", f"Its {kind}s are: {names}." if names else f"It has no {kind}s at all.")


def refuse_attribute(name: str) -> None:
    """Refuse to assign a public attribute. Python would take `sim.dt = 0.1` in silence, and the run would not change."""
    if not name.startswith("_"):
        raise AttributeError(f"{name} cannot be assigned so. A param is sim.params[{name!r}], and a buffer is sim[{name!r}].")
