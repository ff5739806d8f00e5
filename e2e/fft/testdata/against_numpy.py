"""Compares the fft pass with NumPy.

    against_numpy.py make CASE...     writes scene.toml with its inputs, and prints the flags that save its buffers
    against_numpy.py check CASE...    compares what was saved, and fails if an error is too large

A case is a type, a size with x first, and perhaps planes: float:17x5 or double:8x8x3:2.
Each is transformed in all six ways.
"""

import sys

import numpy as np

# Each is the input, the output and the direction.
PASSES = [
    ("z", "forward", "false"),
    ("z", "inverse", "true"),
    ("forward_in_place", "forward_in_place", "false"),
    ("inverse_in_place", "inverse_in_place", "true"),
    ("x", "from_real", "false"),
    ("half", "to_real", "true"),
]


class Case:
    def __init__(self, number, text):
        self.text, self.prefix = text, f"case{number}_"
        self.scalar, size, *planes = text.split(":")
        self.planes = [int(n) for n in planes]
        self.size = [int(n) for n in size.split("x")]
        self.dtype = {"float": np.float32, "double": np.float64}[self.scalar]

        shape = self.planes + self.size[::-1]
        half_shape = shape[:-1] + [shape[-1] // 2 + 1]
        random = np.random.default_rng(number)
        z = random.standard_normal(shape + [2], self.dtype)
        x = random.standard_normal(shape, self.dtype)
        half = random.standard_normal(half_shape + [2], self.dtype)  # No real array has this spectrum.
        self.inputs = {"z": z, "x": x, "half": half, "forward_in_place": z, "inverse_in_place": z}
        self.outputs = {"forward": z, "inverse": z, "from_real": half, "to_real": x}  # Each has the shape of this array.

    def declaration(self, name, like):
        axes = len(self.planes) + len(self.size)
        size = list(like.shape[len(self.planes):axes])[::-1]
        keys = f'type = "{self.scalar}{"2" if like.ndim > axes else ""}", size = {size}'
        if self.planes:
            keys += f", planes = {self.planes[0]}"
        start = f'file = "{self.prefix}{name}.npy"' if name in self.inputs else "fill = 7"
        return f"buffers.{self.prefix}{name} = {{ {keys}, {start} }}\n"

    def expected(self):
        axes = list(range(-len(self.size), 0))
        z, half = as_complex(self.inputs["z"]), as_complex(self.inputs["half"])
        forward, inverse = np.fft.fftn(z, axes=axes), np.fft.ifftn(z, axes=axes)
        return {
            "forward": forward, "forward_in_place": forward, "inverse": inverse, "inverse_in_place": inverse,
            "from_real": np.fft.rfftn(self.inputs["x"].astype(np.float64), axes=axes),
            "to_real": np.fft.irfftn(half, self.size[::-1], axes=axes),
        }

    def saved(self, name):
        return np.load(f"out/{self.prefix}{name}.npy")


def as_complex(pairs):
    return pairs.astype(np.float64).view(np.complex128)[..., 0]


def make(cases):
    buffers, passes = "", ""
    for case in cases:
        for name, array in case.inputs.items():
            np.save(case.prefix + name, array)
        for name, like in (case.inputs | case.outputs).items():
            buffers += case.declaration(name, like)
            print(f"--save {case.prefix}{name}=out/{case.prefix}{name}.npy")
        for of, into, inverse in PASSES:
            passes += f'[[step]]\nfft = {{ of = "{case.prefix}{of}", into = "{case.prefix}{into}", inverse = {inverse} }}\n'
    with open("scene.toml", "w") as scene:
        scene.write(buffers + passes)


def has_large_factor(n):
    for prime in 2, 3, 5, 7:
        while n % prime == 0:
            n //= prime
    return n > 1


def faults(case):
    for name in "z", "x", "half":
        if not np.array_equal(case.saved(name), case.inputs[name]):
            yield f"the input {name} has changed"

    # A good FFT's rms error is about 0.3 eps √(log2 n), and Bluestein's algorithm has three transforms.
    # In doubles, NumPy's own error is as large as the one that is measured.
    stages = sum(3 * np.log2(2 * n) if has_large_factor(n) else np.log2(n) for n in case.size)
    limit = {"float": 0.5, "double": 0.8}[case.scalar] * np.sqrt(stages + 2)
    worst = 0
    for name, want in case.expected().items():
        got = case.saved(name)
        errors = np.abs((as_complex(got) if np.iscomplexobj(want) else got) - want)
        errors /= np.finfo(case.dtype).eps * np.sqrt(np.mean(np.abs(want) ** 2))
        rms = np.sqrt(np.mean(errors**2))
        worst = max(worst, rms)
        if not (rms <= limit and errors.max() <= 10 * limit):
            yield f"{name} is off by {rms:.3g} eps rms and {errors.max():.3g} at most, and the limit is {limit:.3g} rms"
    print(f"{case.text}: {worst:.2f} eps rms, of {limit:.2f} allowed")


def check(cases):
    found = [f"{case.text}: {fault}" for case in cases for fault in faults(case)]
    if found:
        sys.exit("\n".join(found))


{"make": make, "check": check}[sys.argv[1]](Case(number, text) for number, text in enumerate(sys.argv[2:]))
