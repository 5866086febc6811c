import doctest
from pathlib import Path


def test_the_examples_of_the_python_interface_run():
    result = doctest.testfile(str(Path(__file__).parents[1] / "docs/python.md"), module_relative=False)
    assert result.attempted and not result.failed
