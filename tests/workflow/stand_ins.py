"""Programs that stand in for a scheduler's."""

import os
import sys
from pathlib import Path


def fake_program(folder, name, script):
    """Returns an environment in which it is found."""
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    return os.environ | {"PATH": f"{folder}:{Path(sys.executable).parent}:{os.environ['PATH']}"}
