"""The examples in docs/signals.md."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/signals.md").read_text(encoding="utf-8")


def examples(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


def example_file(name):
    (code,) = [block for block in examples("python") if block.partition("\n")[0].endswith(name)]
    return code
