"""Drive a Tandem simulation from Python, with its buffers as NumPy arrays.

    with tandem.open("heat.toml", set={"n": 128}) as sim:
        sim.params["rate"] = 0.1
        sim.step(100)
        u = sim["u"]
"""

from ._errors import Error
from ._opening import connect, open, open_text
from ._params import Params
from ._picture import Picture
from ._records import Buffer, Event, History
from ._simulation import Simulation

__all__ = ["Buffer", "Error", "Event", "History", "Params", "Picture", "Simulation", "connect", "open", "open_text"]
