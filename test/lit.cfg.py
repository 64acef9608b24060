# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Configures lit. CMake passes the directories as parameters."""

import os

import lit.formats

config = globals()["config"]
parameters = globals()["lit_config"].params

config.name = "spvfit"
config.test_format = lit.formats.ShTest()
config.suffixes = [".cl", ".ll", ".mlir", ".spvasm", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(parameters["build"], "test")

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(parameters["build"], "bin"), parameters["llvm_tools"], os.environ["PATH"]]
)
config.environment["PYTHONPATH"] = os.path.join(os.path.dirname(config.test_source_root), "bench")
config.environment["VK_DRIVER_FILES"] = os.environ["VK_DRIVER_FILES"]

# Every Vulkan run is under the validation layer, which ends the process at its first report.
config.environment["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation"
config.environment["VK_LAYER_SETTINGS_PATH"] = config.test_source_root

# The SDK's tools and validation layer replace Debian's.
layers = [os.path.join(parameters["build"], "share", "vulkan", "explicit_layer.d")]
if sdk := parameters["sdk"]:
    config.available_features.add("sdk")
    config.environment["PATH"] = os.path.join(sdk, "bin") + os.pathsep + config.environment["PATH"]
    layers.append(os.path.join(config.test_exec_root, "validation"))
    # That layer needs a newer C++ library than the one that a program would load first.
    config.environment["LD_PRELOAD"] = os.path.join(sdk, "lib", "libstdc++.so.6")
    config.environment["VK_LAYER_CHECK_SHADERS_CACHING"] = "0"
else:
    config.environment["VK_LAYER_DISABLES"] = (
        "VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT")
config.environment["VK_LAYER_PATH" if sdk else "VK_ADD_LAYER_PATH"] = os.pathsep.join(layers)

pocl = os.path.join(parameters["build"], "external", "pocl", "etc", "OpenCL", "vendors")
config.environment["OCL_ICD_VENDORS"] = pocl
config.environment["POCL_CACHE_DIR"] = os.path.join(config.test_exec_root, "pocl-cache")
for package in "pocl", "llama", "mesa", "zig", "rust", "dawn", "wgpu":
    if os.path.isdir(os.path.join(parameters["build"], "external", package)):
        config.available_features.add(package)
    elif os.environ.get("CI"):
        globals()["lit_config"].fatal(f"CI must run every test, and {package} is not installed")

swiftshader, lavapipe = os.environ["VK_DRIVER_FILES"].split(os.pathsep)
config.substitutions += [
    ("%swiftshader", swiftshader),
    ("%lavapipe", lavapipe),
    # Runs a command that must exit with status 1, or 2, and passes on its messages.
    ("%refused", "sh -c '\"$@\" 2>&1; test $? = 1' -"),
    ("%misused", "sh -c '\"$@\" 2>&1; test $? = 2' -"),
    ("%native", "--capabilities Int64,Int16,Int8,StorageBuffer8BitAccess,StorageBuffer16BitAccess"),
    ("%build", parameters["build"]),
    ("%python", "/usr/bin/python3"),
    ("%external", os.path.join(parameters["build"], "external")),
    ("%plugin", os.path.join(parameters["build"], "lib", "spvfit-llvm-plugin.so")),
    ("%root", os.path.dirname(config.test_source_root)),
]
