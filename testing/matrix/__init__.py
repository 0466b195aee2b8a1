"""The version and type matrix: a case for every (operator, version, type) that the specs declare.

Each family's matrix_test.py has a recipe for each operator. It is called with a `Cell`, which is
one version and a type for each type variable, and yields cases of that cell:

    matrix = Matrix(__file__)

    @matrix.recipe("Add", "Mul")
    def arithmetic(cell):
        for shape in SHAPES:
            yield cell.node([cell.tensor("T", shape), cell.tensor("T", shape)])

    test_matrix = matrix.test()

The types that a case covers are read from its model and its outputs, and the test fails if a
declared one is left over. `op_family` declares the test.
"""

from testing.matrix.cell import SHAPES, Cell
from testing.matrix.expected import Oracle
from testing.matrix.matrix import Matrix

__all__ = ["SHAPES", "Cell", "Matrix", "Oracle"]
