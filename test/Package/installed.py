# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Installs the build outside the checkout, and runs commands as its user would."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["SPVFIT_BUILD"])
SWIFTSHADER, LAVAPIPE = os.environ["VK_DRIVER_FILES"].split(":")


def run(*command, cwd=None, fails=False, **variables):
    """Returns all that the command printed."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(command, cwd=cwd, env=environment, text=True, errors="replace",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert (done.returncode != 0) == fails, f"{command}: {done.returncode}\n{done.stdout}"
    return done.stdout


def install(folder):
    """Moves the result, so that nothing can depend on where it was put."""
    run("cmake", "--install", BUILD, "--prefix", folder / "elsewhere")
    return (folder / "elsewhere").rename(folder / "prefix")


def library_directory(prefix):
    return next(prefix.rglob("libspvfit.so")).parent
