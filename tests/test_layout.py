import ast

import pytest
from reference import ROOT


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (node.module or "").partition(".")[0]


@pytest.mark.parametrize(
    ("package", "above"), [("simulator", {"agents", "fogwalk"}), ("agents", {"fogwalk"})]
)
def test_imports_run_one_way(package, above):
    files = list((ROOT / package).rglob("*.py"))
    assert files
    assert [path.name for path in files if above & set(imports(path))] == []


def test_one_file_imports_tensorflow():
    files = [
        path for package in ("fogwalk", "agents", "simulator") for path in (ROOT / package).rglob("*.py")
    ]
    assert [path.name for path in files if {"tensorflow", "keras"} & set(imports(path))] == ["tf_setup.py"]
