# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Builds the run-time library and the layer for another platform, and checks what they export.

Where the result can run here, it must also rewrite shaders to the same bytes as the main build.
"""

import argparse
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TARGETS = [[], ["Int64", "Float16", "StorageBuffer16BitAccess"]]
# The desktop loader asks for the first; Android's asks for the rest by name.
LAYER_EXPORTS = {
    "vkNegotiateLoaderLayerInterfaceVersion", "vkGetInstanceProcAddr", "vkGetDeviceProcAddr",
    "vkEnumerateInstanceLayerProperties", "vkEnumerateInstanceExtensionProperties",
    "vkEnumerateDeviceLayerProperties", "vkEnumerateDeviceExtensionProperties",
}


@dataclass
class Platform:
    settings: dict
    # The command that goes before a program; None if programs cannot run here.
    runner: list | None
    # What each library must, and must not, name among those that it loads.
    loads: str
    never_loads: str = "SPIRV|vulkan"


def cross(system, processor, triple, suffix=""):
    return {"CMAKE_SYSTEM_NAME": system, "CMAKE_SYSTEM_PROCESSOR": processor,
            "CMAKE_C_COMPILER": f"{triple}-gcc{suffix}",
            "CMAKE_CXX_COMPILER": f"{triple}-g++{suffix}"}


LIBCXX = "-stdlib=libc++ -L/usr/lib/llvm-19/lib"
PLATFORMS = {
    "libcxx": Platform(
        {"CMAKE_C_COMPILER": "clang-22", "CMAKE_CXX_COMPILER": "clang++-22",
         "CMAKE_CXX_FLAGS": "-nostdinc++ -isystem /usr/lib/llvm-19/include/c++/v1",
         **{f"CMAKE_{kind}_LINKER_FLAGS": LIBCXX for kind in ("SHARED", "MODULE")}},
        [], r"libc\+\+\.so", r"SPIRV|vulkan|libstdc"),
    "aarch64": Platform(cross("Linux", "aarch64", "aarch64-linux-gnu"),
                        ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"], r"libstdc"),
    "mingw": Platform(cross("Windows", "AMD64", "x86_64-w64-mingw32", "-posix"),
                      None, r"KERNEL32", r"SPIRV|vulkan|libstdc|libgcc|winpthread"),
}


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, **options)
    if done.returncode:
        sys.exit(f"{command} failed:\n" + (done.stdout + done.stderr).decode(errors="replace"))
    return done.stdout


def stage_headers(prefix, options):
    """Apart from the host's C library, which shares /usr/include with them."""
    shutil.rmtree(prefix, ignore_errors=True)
    (prefix / "include").mkdir(parents=True)
    homes = [options.vulkan]
    for package in options.packages:
        shutil.copytree(package, prefix / "share" / "cmake" / package.name)
        homes.append(package.parents[2] / "include")
    for name, home in zip(["vulkan", "vk_video", "spirv", "nlohmann"], [homes[0], *homes]):
        (prefix / "include" / name).symlink_to(home / name)


def build(platform, options):
    prefix = options.directory / "headers"
    stage_headers(prefix, options)
    settings = {"CMAKE_PREFIX_PATH": prefix, "SPVFIT_VALIDATOR": "OFF",
                "CMAKE_BUILD_TYPE": "Release", "CMAKE_CXX_FLAGS_RELEASE": "-O1",
                "CMAKE_COMPILE_WARNING_AS_ERROR": "ON", **platform.settings}
    output("cmake", "-GNinja", "-S", HERE / "Inputs", "-B", options.directory,
           *(f"-D{name}={value}" for name, value in settings.items()))
    output("cmake", "--build", options.directory, "--parallel", "2")


def check_library(platform, directory, name, wanted):
    path = next(path for path in directory.rglob(f"lib{name}.*") if path.suffix in (".so", ".dll"))
    if path.suffix == ".dll":
        listing = output("llvm-readobj-22", "--coff-exports", path).decode()
        exports = set(re.findall(r"Name: (\w+)", listing))
    else:
        exports = set(output("llvm-nm-22", "-DUj", path).decode().split())
    if exports != wanted:
        sys.exit(f"{path.name} lacks {wanted - exports}, and should not export {exports - wanted}")
    needed = output("llvm-readobj-22", "--needed-libs", path).decode().partition("Needed")[2]
    if not re.search(platform.loads, needed) or re.search(platform.never_loads, needed):
        sys.exit(f"{path.name} loads the wrong libraries: {needed}")


def compare_bytes(platform, options):
    module = options.directory / "module.spv"
    sources = sorted((ROOT / "test" / "SPIRV").glob("*.comp"))
    for source in sources:
        output("glslangValidator", "-V", "--target-env", "vulkan1.3", source, "-o", module)
        for target in TARGETS:
            ours, theirs = (output(*program, *target, input=module.read_bytes()) for program in (
                [options.reference], [*platform.runner, options.directory / "rewrite-file"]))
            if ours != theirs or not ours:
                sys.exit(f"{source.name} is rewritten to other bytes for {target}")
    print(f"{len(sources)} shaders give the same bytes for {len(TARGETS)} targets")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platform", choices=PLATFORMS)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--reference", required=True, help="the main build's rewrite-file")
    parser.add_argument("--vulkan", type=Path, required=True, help="Vulkan's include directory")
    parser.add_argument("--packages", type=Path, nargs=2, required=True,
                        help="the CMake directories of SPIRV-Headers and nlohmann-json")
    options = parser.parse_args()

    platform = PLATFORMS[options.platform]
    build(platform, options)
    headers = "".join(path.read_text() for path in (ROOT / "include").glob("*.h"))
    functions = set(re.findall(r"^SPVFIT_API [^(]*\b(spvfit\w+)\(", headers, re.MULTILINE))
    check_library(platform, options.directory, "spvfit", functions)
    check_library(platform, options.directory, "VkLayer_spvfit_types", LAYER_EXPORTS)
    if platform.runner is not None:
        compare_bytes(platform, options)


if __name__ == "__main__":
    main()
