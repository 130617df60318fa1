import ast
from pathlib import Path

import mapmaker

PACKAGE = Path(mapmaker.__file__).parent
LAYERS = ["cli", "ui", "atlas", "maps", "classify", "ranking", "vision", "places", "sources", "store"]


def imports():
    """(file, its depth, module) for every import; the modules at the package's top are the deepest."""
    for path in PACKAGE.rglob("*.py"):
        if path.name == "__main__.py":
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                layer = path.relative_to(PACKAGE).parts[0]
                yield from ((path.name, depth(layer), prefix + alias.name) for alias in node.names)


def depth(layer):
    return LAYERS.index(layer) if layer in LAYERS else len(LAYERS)


def test_imports_point_down():
    ours = [(file, own, module) for file, own, module in imports() if module.startswith("mapmaker.")]
    assert ours
    assert [(file, module) for file, own, module in ours if depth(module.split(".")[1]) < own] == []


def test_nothing_below_the_widgets_imports_streamlit():
    assert [file for file, own, module in imports() if module.startswith("streamlit") and own > depth("ui")] == []
