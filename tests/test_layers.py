"""Each part of the package imports only from the layers below it. See ARCHITECTURE.md."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import lsa_search

PACKAGE = Path(lsa_search.__file__).parent
LAYERS = [
    "__main__",
    "cli",
    "web",
    "benchmark",
    "export",
    "analysis",
    "index",
    "results",
    "building search",
    "reader",
    "store space",
    "sources taggers",
    "text",
    "schema settings demo",
    "arrays errors parallel progress stop_words",
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer.split()}
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}


def imports(module):
    """The package's modules that one imports, inside its functions too."""
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("lsa_search"):
            home = node.module.partition(".")[2]
            for name in node.names:
                inner = f"{home}.{name.name}".lstrip(".")
                yield from [inner] if inner in MODULES else [home] if home else []


GRAPH = {module: set(imports(module)) for module in MODULES}


def part_of(module):
    return module.partition(".")[0]


def test_imports_go_down():
    upward = [
        (module, other)
        for module, others in GRAPH.items()
        for other in others
        if part_of(module) != part_of(other) and DEPTH[part_of(other)] <= DEPTH[part_of(module)]
    ]
    assert upward == []


def test_no_module_imports_itself_through_others():
    assert set(TopologicalSorter(GRAPH).static_order()) == set(MODULES)


def test_commands_and_studies_know_nothing_of_the_packing():
    above = [module for module in MODULES if DEPTH[part_of(module)] <= DEPTH["analysis"]]
    packed = {"reader.tokens", "reader.texts", "store.tables"}
    assert [module for module in above if GRAPH[module] & packed] == []
