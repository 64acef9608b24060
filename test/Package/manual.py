# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs the commands of the manual with the installed package: manual.py [PAGE...]

Each page is one shell session, which the first line of each fenced block directs:

  ```sh                   Every command must succeed.
  ```console              After each `$ command` comes its output, in which `...` is any text.
                          It must fail if that shows an error, and succeed otherwise.
  ```console first-line   The same, but only the first line must match: the rest has figures.
  ```LANG file=NAME       The reader saves the block as NAME.
  ```sh needs=PROGRAM     Without that program, the rest of the page is skipped.
  ```sh skip              Slow, or only an illustration; likewise `console skip`.

A block that runs the checkout's own scripts, tests or benchmarks is skipped too. A guide starts in
an empty directory. The other pages find the checkout's examples and build, and some sample files.
The guides and the README must say where SwiftShader is; for the others it is the only device.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from installed import BUILD, ROOT, SWIFTSHADER, install, library_directory, run

BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PROMPT = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
CHECKOUT_COMMAND = re.compile(r"(?<![\w-])(scripts|test|bench)/|\b(ctest|ninja|sudo)\b|--preset")
SECONDS_TO_HANG = 600


def steps_of(page):
    """Yields the line, the shell text, and the output that is promised, if any."""
    text = page.read_text()
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start()) + 1
        language, *marks = block[1].split() or [""]
        for mark in marks:
            if mark.startswith("needs=") and not shutil.which(mark[6:]):
                assert "CI" not in os.environ, f"{page}:{line}: CI must have {mark[6:]}"
                print(f"{page.relative_to(ROOT)}:{line}: skipped to the end")
                return
            if mark.startswith("file="):
                yield line, f"printf %s {shlex.quote(block[2])} > {mark[5:]}", None
        if language not in ("sh", "console"):
            continue
        if "skip" in marks or CHECKOUT_COMMAND.search(block[2]):
            print(f"{page.relative_to(ROOT)}:{line}: skipped")
        elif language == "sh":
            yield line, block[2], None
        else:
            before, *parts = PROMPT.split(block[2])
            assert not before, f"{page}:{line}: a console block starts with a command"
            for command, output in zip(parts[::2], parts[1::2]):
                if "first-line" in marks:
                    output = output.partition("\n")[0] + "\n...\n"
                yield line, command, output


def matches(promised, output):
    pieces = re.split(r"^\.\.\.\n|\.\.\.", promised, flags=re.MULTILINE)
    return re.fullmatch(".*".join(map(re.escape, pieces)), output, re.DOTALL)


def add_samples(folder):
    for name, place in ("examples", ROOT / "examples"), ("build", BUILD):
        (folder / name).symlink_to(place)
    shutil.copytree(Path(__file__).parent / "Inputs", folder, dirs_exist_ok=True)
    run("glslangValidator", "-V", "--target-env", "vulkan1.1", "in.comp", "-o", "in.spv",
        cwd=folder)


def check_page(page, folder, environment):
    """Returns the number of steps, and what went wrong."""
    steps = list(steps_of(page))
    work = folder / "work"
    work.mkdir(parents=True)
    if steps and page.parent.name != "guides":
        add_samples(work)
    if page.parent.name == "docs":
        environment = environment | {"VK_DRIVER_FILES": SWIFTSHADER}
    script = "set -o pipefail\n"
    for number, (_, command, promised) in enumerate(steps):
        script += f"set {'-e' if promised is None else '+e'}\nexec &> {folder}/{number}.out\n"
        script += f"{command}\necho $? > {folder}/{number}.status\n"
    subprocess.run(["bash", "-c", script], cwd=work, env=environment, stdin=subprocess.DEVNULL,
                   timeout=SECONDS_TO_HANG)

    problems = []
    for number, (line, command, promised) in enumerate(steps):
        output = (folder / f"{number}.out").read_text(errors="replace")
        status = folder / f"{number}.status"
        has_failed = not status.exists() or status.read_text() != "0\n"
        if has_failed != bool(re.search(r"\berror:", promised or "", re.IGNORECASE)) or (
                promised is not None and not matches(promised, output)):
            outcome = "failed" if has_failed else "succeeded"
            problems.append(f"{page}:{line}: $ {command}\n{outcome}, and printed:\n{output}")
        if not status.exists():
            break
    return len(steps), problems


def main():
    pages = [Path(name).resolve() for name in sys.argv[1:]]
    pages = pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    total, problems = 0, []
    os.environ["PATH"] += f":{BUILD}/external/llama/bin"
    with tempfile.TemporaryDirectory() as scratch:
        prefix = install(Path(scratch))
        libraries = library_directory(prefix)
        # What the system would search anyway, had the package been installed there.
        environment = os.environ | {
            "PATH": f"{prefix}/bin:{os.environ['PATH']}",
            "LD_LIBRARY_PATH": str(libraries),
            "PKG_CONFIG_PATH": f"{libraries}/pkgconfig",
            "XDG_DATA_DIRS": f"{prefix}/share:/usr/share",
            "XDG_RUNTIME_DIR": scratch,
        }
        del environment["VK_DRIVER_FILES"]
        for number, page in enumerate(pages):
            steps, found = check_page(page, Path(scratch) / str(number), environment)
            total += steps
            problems += found
    print(*problems, f"{total} steps on {len(pages)} pages, {len(problems)} problems", sep="\n")
    return 1 if problems or total == 0 else 0


if __name__ == "__main__":
    sys.exit(main())
