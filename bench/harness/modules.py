# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles every variant of the kernels, into a folder that the runner needs nothing beside."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from .kernels import TILE, WORKGROUP_SIZE, Kernel
from .sources import write_sources
from .tools import ToolError, run

NATIVE = "--capabilities=Int64,Int16,Int8,StorageBuffer8BitAccess,StorageBuffer16BitAccess"
UPSTREAM = ("builtin.module(arith-emulate-wide-int{widest-int-supported=32},canonicalize,cse,"
            "convert-gpu-to-spirv,"
            "spirv.module(spirv-lower-abi-attrs,canonicalize,cse,spirv-update-vce))")


def compile_glsl(source: Path, output: Path, *flags: str) -> None:
    run("glslangValidator", "-V", "--target-env", "vulkan1.1", "-e", "k", "--source-entrypoint",
        "main", *flags, source, "-o", output)


def optimize(module: Path) -> None:
    run("spirv-opt", "-O", "--target-env=vulkan1.1", module, "-o", module)


def compile_upstream(source: Path, output: Path) -> None:
    converted = run("mlir-opt", f"--pass-pipeline={UPSTREAM}", source)
    module = re.findall(r"^  spirv\.module.*?^  }$", converted, re.S | re.M)[0]
    # The conversion gives narrow stores an order without a storage class, which Vulkan forbids.
    module = module.replace("<AcquireRelease>", "<None>")
    run("mlir-translate", "--no-implicit-module", "--serialize-spirv", "-o", output, text=module)
    optimize(output)


def compile_variants(kernel: Kernel, folder: Path) -> dict[str, str]:
    """Writes a module for each variant. Returns why any that should be there is not."""
    for style in kernel.styles:
        direct = folder / f"direct-{style.lower()}.spv"
        compile_glsl(folder / "direct.comp", direct, f"-D{style}")
        optimize(direct)

    if (folder / "source.comp").exists():
        compile_glsl(folder / "source.comp", folder / "native-glsl.spv")
        optimize(folder / "native-glsl.spv")
        run("spvfit", folder / "native-glsl.spv", "-o", folder / "glsl.spv")
    run("spvfit", folder / "source.cl", "-o", folder / "opencl.spv")
    if kernel.has_native:
        run("spvfit", folder / "source.cl", NATIVE, "-o", folder / "native-opencl.spv")

    common = folder / "source.mlir"
    run("spvfit", common, "-o", folder / "mlir.spv")
    if (folder / "common.mlir").exists():
        common = folder / "common.mlir"
        run("spvfit", common, "-o", folder / "common.spv")
    try:
        compile_upstream(common, folder / "upstream.spv")
    except ToolError as error:
        (folder / "upstream.spv").unlink(missing_ok=True)
        (folder / "upstream.log").write_text(str(error))
        return {"upstream": "refused"}
    return {}


def describe(module: Path) -> dict[str, Any]:
    capabilities = re.findall(r"OpCapability (\w+)", run("spirv-dis", module))
    if set(capabilities) - {"Shader", "Matrix"} and not module.stem.startswith("native"):
        raise ToolError(f"{module} should be for a 32-bit device, but needs {capabilities}")
    return {"file": f"{module.parent.name}/{module.name}", "capabilities": capabilities}


def build_kernel(kernel: Kernel, folder: Path) -> dict[str, Any]:
    shutil.rmtree(folder, ignore_errors=True)
    write_sources(kernel, folder)
    absent = compile_variants(kernel, folder)
    variants = {module.stem: describe(module) for module in sorted(folder.glob("*.spv"))}
    # The runner sizes the data by the first variant. A second copy of it shows the noise.
    first = f"direct-{kernel.styles[-1].lower()}"
    variants = {first: variants[first], **variants, f"copy-{first}": variants[first]}

    data = kernel.reference(kernel.steps)
    data.expected.tofile(folder / "expected.bin")
    inputs = []
    for binding, array in enumerate(data.inputs):
        array.tofile(folder / f"input{binding}.bin")
        inputs.append({"file": f"{kernel.name}/input{binding}.bin",
                       "shared": binding in data.shared})
    return {"name": kernel.name, "workgroups": TILE // WORKGROUP_SIZE, "inputs": inputs,
            "expected": f"{kernel.name}/expected.bin", "variants": variants, "absent": absent}


def build_folder(kernels: list[Kernel], folder: Path) -> None:
    manifest = [build_kernel(kernel, folder / kernel.name) for kernel in kernels]
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1))
