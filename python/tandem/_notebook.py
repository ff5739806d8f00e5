"""A simulation as a notebook shows it. Notebooks are shared, so this never has the address or the token."""

from __future__ import annotations

import base64
from html import escape
from typing import Any

from ._client import Client
from ._errors import Error
from ._picture import draw
from ._records import with_nan


def describe(client: Client) -> str:
    try:
        state = client.state()
    except Error as error:
        return _problem(str(error))
    heading = f"<p><b>{escape(state['title'])}</b>: step {state['step']}, time {_format(state['time'])}</p>"
    problem = _problem(client.shorten(state["problem"])) if state["problem"] else ""
    parts = _picture(client) + _table("Param", state["params"]) + _table("Probe", state["probes"])
    return f'<div>{heading}{problem}<div style="display: flex; flex-wrap: wrap; gap: 1em; align-items: flex-start">{parts}</div></div>'


def _picture(client: Client) -> str:
    try:
        data = draw(client, size=None, scale=None, window=None, format="png").data
    except Error as error:
        return f"<p>There is no picture: {escape(error.message)}</p>"
    source = "data:image/png;base64," + base64.b64encode(data).decode()
    return f'<img alt="The simulation" style="max-width: min(100%, 640px)" src="{source}">'


def _problem(text: str) -> str:
    return f"<pre>{escape(text)}</pre>"


def _table(kind: str, values: dict[str, Any]) -> str:
    rows = "".join(f"<tr><td>{escape(name)}</td><td>{escape(_format(value))}</td></tr>" for name, value in values.items())
    return f"<table><tr><th>{kind}</th><th>Value</th></tr>{rows}</table>" if rows else ""


def _format(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_format(item) for item in value)
    value = with_nan(value)
    return f"{value:.6g}" if isinstance(value, float) else str(value)
