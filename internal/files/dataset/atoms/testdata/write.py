"""Has ASE and LAMMPS write trajectories into a folder, and saves what ASE reads from them as NAME.json."""
import json
import os
import subprocess
import sys

import ase
import ase.io
import numpy as np

RUN = """
units metal
atom_modify sort 1 2.0
lattice fcc 4.0
region box prism -1 2 1 4 -2 1 1 -0.5 -1
create_box 3 box
create_atoms 1 box
mass * 30
set type 1 type/fraction 3 0.4 7
region hole sphere 0.5 2.5 -0.5 0.9
delete_atoms region hole compress no
velocity all create 3000 11 loop geom
pair_style lj/cut 4.0
pair_coeff * * 0.1 2.4
compute stress all stress/atom NULL
compute pairs all property/local patom1 patom2
fix 1 all nve
timestep 0.002
dump 1 all custom 20 custom.lammpstrj vz type y x id element z vx vy mass fx fy fz c_stress[*] xu yu zu ix
dump_modify 1 element Fe Ni O format float %.17g
dump 2 all atom 20 atom.lammpstrj
dump_modify 2 time yes units yes
dump 3 all local 20 local.dump c_pairs[1] c_pairs[2]
dump 4 all xyz 20 types.xyz
run 40
"""


def save(name, frames):
    facts = [{
        "symbols": atoms.get_chemical_symbols(),
        "cell": atoms.cell[:].tolist(),
        "arrays": {key: np.ravel(values).astype(float).tolist() for key, values in atoms.arrays.items() if values.dtype.kind in "fib"},
    } for atoms in frames]
    with open(name + ".json", "w") as file:
        json.dump(facts, file)


def main():
    os.chdir(sys.argv[1])
    random = np.random.default_rng(5)
    frames = []
    for number, formula in enumerate(["OH2", "NaClH5O", "Fe300C20"]):
        atoms = ase.Atoms(formula, cell=random.normal(size=(3, 3)) * 9, pbc=True)
        atoms.positions = random.normal(size=(len(atoms), 3)) * 30
        atoms.new_array("dipoles", random.normal(size=(len(atoms), 3)))
        atoms.new_array("cluster", random.integers(-9, 9, len(atoms)))
        atoms.new_array("fixed", random.random(len(atoms)) < 0.5)
        atoms.info = {"remark": 'a "quoted" time=7', "Time": number / 4}
        frames.append(atoms)
    for name, kind in [("extended.xyz", "extxyz"), ("plain.xyz", "xyz")]:
        ase.io.write(name, frames, format=kind)
        save(name, ase.io.read(name, ":", format=kind))

    # Without this setting Open MPI starts a daemon, which one process does not need.
    alone = dict(os.environ, OMPI_MCA_ess_singleton_isolated="1", OMPI_MCA_btl="self", OMPI_MCA_pml="ob1")
    subprocess.run(["lmp", "-log", "none"], input=RUN, text=True, check=True, env=alone)
    frames = ase.io.read("custom.lammpstrj", ":", format="lammps-dump-text")
    for atoms in frames:
        atoms.new_array("force", atoms.get_forces())
    save("custom.lammpstrj", frames)


main()
