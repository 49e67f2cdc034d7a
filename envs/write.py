"""Write each stage's conda environment, and the pins of indirect dependencies, from pyproject.toml.

After changing a version there: `uv sync --extra similarity && uv run python envs/write.py`.
img2dataset.yaml is kept by hand, since that program needs older libraries than ours.
"""

import re
import tomllib
from collections import defaultdict
from importlib.metadata import distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tsuzuri.planning.stage import all_stages

FOLDER = Path(__file__).parent
PYPROJECT = FOLDER.parent / "pyproject.toml"
PYTHON = "3.11.15"


def libraries():
    """By environment."""
    found = defaultdict(list)
    for stage in all_stages().values():
        found[stage.environment] += [*stage.libraries, *stage.tools]
    return found


def pins():
    project = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))
    listed = [
        *project["project"]["dependencies"],
        *project["project"]["optional-dependencies"]["similarity"],
        *project["dependency-groups"]["dev"],
        *project["tool"]["uv"]["constraint-dependencies"],
    ]
    return {canonicalize_name(pin.name): str(pin.specifier) for pin in map(Requirement, listed)}


def with_dependencies(names):
    found, waiting = set(), [canonicalize_name(name) for name in names]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            needed = map(Requirement, requires(name) or [])
            waiting += [canonicalize_name(r.name) for r in needed if not r.marker or r.marker.evaluate({"extra": ""})]
    return sorted(found)


def environment(name):
    versions = pins()
    return "\n".join(
        [
            "# Written by envs/write.py from pyproject.toml.",
            "channels: [conda-forge, nodefaults]",
            "dependencies:",
            f"  - python={PYTHON}",
            "  - pip=26.2.1",
            "  - pip:",
            *(f"      - {library}{versions[library]}" for library in with_dependencies(libraries()[name])),
            "",
        ]
    )


def pin_indirect_dependencies():
    text = PYPROJECT.read_text(encoding="utf-8")
    project = tomllib.loads(text)
    listed = [*project["project"]["dependencies"], *project["project"]["optional-dependencies"]["similarity"]]
    direct = {Requirement(pin).name for pin in listed + project["dependency-groups"]["dev"]}
    installed = {canonicalize_name(each.name): each.version for each in distributions()}
    lines = [
        f'    "{name}=={version}",\n' for name, version in sorted(installed.items()) if name not in {*direct, "tsuzuri"}
    ]
    block = f"constraint-dependencies = [\n{''.join(lines)}]"
    PYPROJECT.write_text(re.sub(r"constraint-dependencies = \[.*?\]", block, text, flags=re.DOTALL), encoding="utf-8")


if __name__ == "__main__":
    pin_indirect_dependencies()
    for stage in libraries():
        (FOLDER / f"{stage}.yaml").write_text(environment(stage), encoding="utf-8")
