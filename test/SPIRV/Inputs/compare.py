# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks that rewritten shaders leave the same bytes as the originals do on lavapipe.

They are rewritten for a 32-bit target and run on SwiftShader; rewritten for targets that have
some of the types and run on lavapipe; and run unchanged through the layer, with the validation
layer below it, on SwiftShader and on lavapipe with every type emulated by force.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

PARTIAL_TARGETS = [
    "Int8,Int16,Float16",
    "Int64,StorageBuffer8BitAccess,StorageBuffer16BitAccess",
]
TYPE_CAPABILITY = r"OpCapability (Int\d+\w*|Float16|Float64|\w*Storage\w*(?:8|16)\w*)"
LAYERS = {"VK_INSTANCE_LAYERS": "VK_LAYER_SPVFIT_types:VK_LAYER_KHRONOS_validation"}


def call(*command, env=None):
    done = subprocess.run(command, capture_output=True, env={**os.environ, **(env or {})})
    if done.returncode or b"Validation" in done.stdout + done.stderr:
        messages = re.findall(rb"[ -~]{30,}", done.stdout) + [done.stderr]
        sys.exit(f"{command} failed:\n" + b"\n".join(messages).decode(errors="replace"))
    return done.stdout


def build(source, output, environment, flags=()):
    if source.endswith(".spvasm"):
        call("spirv-as", "--target-env", environment, source, "-o", output)
    else:
        call("glslangValidator", "-V", *flags, "--target-env", environment, source, "-o", output)
    return output


def rewrite(module, environment, capabilities):
    output = f"{module}.fitted.spv"
    flags = ["--capabilities", capabilities] if capabilities else []
    call("spvfit", module, "--target-env", environment, *flags, "-o", output)
    call("spirv-val", "--target-env", environment, "--scalar-block-layout", output)
    left = set(re.findall(TYPE_CAPABILITY, call("spirv-dis", output).decode()))
    if extra := left - set(capabilities.split(",")):
        sys.exit(f"{extra} left for the target with '{capabilities}'")
    return output


def check(label, got, want):
    if got != want:
        at = next(i for i, (a, b) in enumerate(zip(got, want)) if a != b) // 8 * 8
        sys.exit(f"{label}: buffer {at // 16384} has {got[at:at + 8].hex()} at byte {at % 16384}, "
                 f"not {want[at:at + 8].hex()}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", help="a prefix for files")
    parser.add_argument("sources", nargs="+", help="a compute shader, or a vertex and a fragment")
    parser.add_argument("--env", default="vulkan1.1")
    parser.add_argument("--reference", nargs="+", help="equivalent shaders that lavapipe can run")
    parser.add_argument("--debug", action="store_true", help="compile with debug information")
    parser.add_argument("--optimize", action="store_true", help="run spirv-opt -O first")
    parser.add_argument("--also", action="append", default=[], help="another set of capabilities")
    parser.add_argument("--no-swiftshader", action="store_true", help="it lacks something else")
    parser.add_argument("--offer", default="", help="the layer's setting `features`")
    parser.add_argument("--emulate", default="all", help="the layer's setting `emulate`")
    parser.add_argument("--mode", action="append", default=[], help="an argument of run-shader")
    options = parser.parse_args()

    def run(device, modules, env=None):
        return call("run-shader", device, *options.mode, *modules, env=env)

    def build_all(sources, tag):
        return [build(source, f"{options.scratch}.{tag}{Path(source).suffix}.spv", options.env,
                      ["-gVS"] if options.debug else []) for source in sources]

    modules = build_all(options.sources, "in")
    for module in modules if options.optimize else []:
        call("spirv-opt", "-O", "--scalar-block-layout", module, "-o", module)
    reference = build_all(options.reference, "reference") if options.reference else modules
    want = run("llvmpipe", reference)
    idle = build(str(Path(__file__).with_name("idle.comp")), f"{options.scratch}.idle.spv",
                 options.env)
    if want == call("run-shader", "llvmpipe", idle):
        sys.exit("the shader changes nothing")

    for capabilities in ["", *PARTIAL_TARGETS, *options.also]:
        device = "llvmpipe" if capabilities or options.no_swiftshader else "SwiftShader"
        fitted = [rewrite(module, options.env, capabilities) for module in modules]
        check(f"with '{capabilities}'", run(device, fitted), want)
    offered = {**LAYERS, "SPVFIT_LAYER_FEATURES": options.offer}
    forced = {**offered, "SPVFIT_LAYER_EMULATE": options.emulate}
    check("emulated by force", run("llvmpipe", modules, forced), want)
    if not options.no_swiftshader:
        check("through the layer", run("SwiftShader", modules, offered), want)


if __name__ == "__main__":
    main()
