"""Has VTK write an OBJ file into a folder, and saves what VTK reads from it as JSON."""
import json
import os
import sys

from vtkmodules.vtkFiltersCore import vtkAppendPolyData
from vtkmodules.vtkFiltersSources import vtkCylinderSource, vtkLineSource
from vtkmodules.vtkIOGeometry import vtkOBJReader, vtkOBJWriter


def save(name, source):
    writer = vtkOBJWriter()
    writer.SetFileName(name)
    writer.SetInputConnection(source.GetOutputPort())
    writer.Write()
    reader = vtkOBJReader()
    reader.SetFileName(name)
    reader.Update()
    mesh = reader.GetOutput()
    facts = {"faces": [], "lines": []}
    for number in range(mesh.GetNumberOfCells()):
        cell = mesh.GetCell(number)
        corners = [v for i in range(cell.GetNumberOfPoints()) for v in cell.GetPoints().GetPoint(i)]
        facts["faces" if cell.GetCellDimension() == 2 else "lines"].append(corners)
    with open(name + ".json", "w") as file:
        json.dump(facts, file)


def main():
    os.chdir(sys.argv[1])
    cylinder = vtkCylinderSource()
    cylinder.SetResolution(17)
    save("textured.obj", cylinder)
    line = vtkLineSource()
    line.SetResolution(5)
    both = vtkAppendPolyData()
    both.AddInputConnection(cylinder.GetOutputPort())
    both.AddInputConnection(line.GetOutputPort())
    save("lines.obj", both)


main()
