# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Three ways to consume spvfit, each of which ends in a kernel that runs."""

import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from installed import BUILD, LAVAPIPE, ROOT, SWIFTSHADER, install, library_directory, run

A, B, M = 2**64 - 1, 12345678901234567890, 2**61 - 1


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


class Consumer(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.prefix = install(self.folder)
        self.examples = self.prefix / "share/spvfit/examples"
        self.source = self.folder / "my project"
        self.binary = self.folder / "my build"
        self.source.mkdir()

    def write_project(self, text):
        head = "cmake_minimum_required(VERSION 3.25)\nproject(consumer C CXX)\n"
        (self.source / "CMakeLists.txt").write_text(head + text)

    def configure(self, *options, fails=False):
        return run("cmake", "-S", self.source, "-B", self.binary, "-G", "Ninja",
                   f"-DCMAKE_PREFIX_PATH={self.prefix}", *options, fails=fails)

    def build(self):
        return run("cmake", "--build", self.binary)

    def check_mulmod(self, program, **variables):
        for driver, how in (SWIFTSHADER, "emulated"), (LAVAPIPE, "native"):
            output = run(program, str(A), str(B), str(M), VK_DRIVER_FILES=driver, **variables)
            self.assertIn(f"Int64 is {how}\n{A * B % M}\n", output)


class InstalledCommand(Consumer):
    def check_command(self, prefix):
        output = run(prefix / "bin/spvfit", "run", prefix / "share/spvfit/examples/mulmod.cl",
                     "--device", "swiftshader", "--global=1", f"-a{A}", f"-a{B}", f"-a{M}", "-a0",
                     cwd=self.source)
        self.assertIn(f"out: {A * B % M}\n", output)

    def test_command(self):
        self.check_command(self.prefix)

    def test_nothing_names_the_prefix_or_the_checkout(self):
        for name in files_under(self.prefix):
            for place in self.folder, ROOT, BUILD:
                found = f"{place}/".encode() in (self.prefix / name).read_bytes()
                self.assertFalse(found, f"{name} names {place}")

    def test_layer(self):
        def has_int64(**variables):
            run("vulkaninfo", "--json", "-o", "device.json", cwd=self.source,
                VK_DRIVER_FILES=SWIFTSHADER, **variables)
            device = json.loads((self.source / "device.json").read_text())["capabilities"]["device"]
            return device["features"]["VkPhysicalDeviceFeatures"]["shaderInt64"]

        self.assertFalse(has_int64())
        self.assertTrue(has_int64(XDG_DATA_DIRS=self.prefix / "share",
                                  VK_INSTANCE_LAYERS="VK_LAYER_SPVFIT_types"))

    def test_every_flag_is_documented(self):
        helps = [run(self.prefix / "bin/spvfit", *command, "--help")
                 for command in ([], ["run"], ["devices"])]
        flags = set(re.findall(r"^  (?:-\w,)?(--?[\w-]+)", "".join(helps), re.MULTILINE))
        self.assertIn("--report-file", flags)
        for page in "share/man/man1/spvfit.1", "share/doc/spvfit/docs/command-line.md":
            text = (self.prefix / page).read_text().replace("\\-", "-")
            missing = {flag for flag in flags if not re.search(rf"{flag}(?![a-z-])", text)}
            self.assertEqual(missing, set(), page)

    def test_deb(self):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.binary, cwd=self.source)
        (package,) = self.binary.glob("spvfit_*.deb")
        run("dpkg-deb", "--extract", package, self.folder / "root")
        self.assertEqual(files_under(self.folder / "root/usr"), files_under(self.prefix))
        self.check_command(self.folder / "root/usr")
        depends = run("dpkg-deb", "--field", package, "Depends")
        for library in "libllvm", "libmlir", "libclang-cpp", "libclang-common", "libvulkan":
            self.assertIn(library, depends)


class FindPackage(Consumer):
    def test_example_with_cmake_and_with_pkg_config(self):
        shutil.copytree(self.examples, self.source, dirs_exist_ok=True)
        self.source /= "cmake"
        self.configure(*(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
                         for name in ("LLVM", "SPIRV-Tools")))
        self.build()
        self.check_mulmod(self.binary / "mulmod")

        libraries = library_directory(self.prefix)
        flags = run("pkg-config", "--cflags", "--libs", "spvfit", "vulkan",
                    PKG_CONFIG_PATH=libraries / "pkgconfig").split()
        run(os.environ["CC"], "main.c", "-I", self.binary / "spvfit-kernels/mulmod", *flags,
            cwd=self.source)
        self.check_mulmod(self.source / "a.out", LD_LIBRARY_PATH=libraries)

    def test_static_components(self):
        self.write_project(f"""
            find_package(spvfit REQUIRED COMPONENTS Static Compiler)
            add_executable(mulmod {self.examples}/cmake/main.c)
            target_link_libraries(mulmod PRIVATE spvfit::CApi Vulkan::Vulkan)
            spvfit_add_kernel(mulmod {self.examples}/mulmod.cl CAPABILITIES Int64)
            add_executable(dialect {self.examples}/mlir/CustomDialect.cpp)
            target_link_libraries(dialect PRIVATE spvfit::MLIR)""")
        self.configure()
        self.build()
        self.check_mulmod(self.binary / "mulmod")
        output = run(self.binary / "dialect", ROOT / "test/MLIR/custom-dialect.mlir")
        self.assertIn("memref<16xi32>", output)

    def test_add_kernel(self):
        (self.source / "headers").mkdir()
        (self.source / "headers/name.h").write_text("#define NAME größe\n")
        (self.source / "2 k.cl").write_text(
            "#include <name.h>\nkernel void NAME(global long *p) { *p += sizeof TEXT; }\n")
        (self.source / "gpu.json").write_text(
            json.dumps({"profiles": {"old": {"api-version": "1.0.0"},
                                     "new": {"api-version": "1.2.0"}}}))
        (self.source / "main.cpp").write_text("""
            #include <_2_k.spv.h>
            #include <cstdio>
            int main() {
              std::fwrite(_2_k_spirv, 1, sizeof _2_k_spirv, std::fopen("embedded.spv", "wb"));
              std::puts(_2_k_reflection);
            }""")
        self.write_project("""
            find_package(spvfit REQUIRED)
            add_executable(show main.cpp)
            spvfit_add_kernel(show "2 k.cl" REFLECTION DEVICE gpu.json PROFILE new OPTIONS -O0
              INCLUDE_DIRECTORIES headers DEFINITIONS [[TEXT="$a `b` 'c' >d"]])""")

        def kernel_name():
            return json.loads(run(self.binary / "show", cwd=self.source))["kernels"][0]["name"]

        self.configure()
        self.build()
        self.assertEqual(kernel_name(), "größe")
        run(self.prefix / "bin/spvfit", "2 k.cl", "-Iheaders", "-DTEXT=\"$a `b` 'c' >d\"", "-O0",
            "--target-env=vulkan1.2", cwd=self.source)
        run("cmp", "a.spv", "embedded.spv", cwd=self.source)

        self.assertIn("no work to do", self.build())
        (self.source / "headers/name.h").write_text("#define NAME renamed\n")
        self.build()
        self.assertEqual(kernel_name(), "renamed")

    def test_wgsl(self):
        (self.source / "k.cl").write_text("kernel void k(global ulong *größe) { *größe *= 3; }\n")
        (self.source / "main.cpp").write_text(
            "#include <cstdio>\n#include <k.wgsl.h>\nint main() { std::fputs(k_wgsl, stdout); }\n")
        self.write_project("""
            find_package(spvfit REQUIRED)
            add_executable(show main.cpp)
            spvfit_add_kernel(show k.cl WGSL)""")
        self.configure()
        self.build()
        written = run(self.prefix / "bin/spvfit", "k.cl", "--emit=wgsl", cwd=self.source)
        self.assertIn("@compute", written)
        self.assertEqual(run(self.binary / "show"), written)

    def test_mistakes(self):
        for line, message in [
            ("find_package(spvfit REQUIRED COMPONENTS Absent)", "spvfit_FOUND to FALSE"),
            ("spvfit_add_kernel(show k.cl NAME a-b)", "is not a C identifier"),
            ("spvfit_add_kernel(show k.cl Int64)", "unknown arguments: Int64"),
            ("spvfit_add_kernel(show k.cl DEFINITIONS [[A=$(b)]])", "would be expanded"),
        ]:
            self.write_project(f"find_package(spvfit REQUIRED)\n{line}\n")
            self.assertIn(message, " ".join(self.configure(fails=True).split()))


class FetchContent(Consumer):
    def test_runtime_only(self):
        # The working tree, whether or not it is committed.
        origin = self.folder / "origin"
        for folder in "cmake", "include", "lib":
            shutil.copytree(ROOT / folder, origin / folder)
        shutil.copy(ROOT / "CMakeLists.txt", origin)
        for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Snapshot"]):
            run("git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false",
                *command, cwd=origin)

        self.write_project(f"""
            include(FetchContent)
            set(SPVFIT_RUNTIME_ONLY ON)
            FetchContent_Declare(spvfit GIT_REPOSITORY {origin.as_uri()} GIT_TAG main)
            FetchContent_MakeAvailable(spvfit)
            add_subdirectory({self.examples}/cmake example)""")
        self.configure(*(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
                         for name in ("LLVM", "OpenCL", "CLI11", "spvfit")))
        # The paths of objects are then the same on every run, as ccache needs.
        run("cmake", "--build", self.binary, "--parallel", "2", CCACHE_BASEDIR=self.folder)
        self.check_mulmod(self.binary / "example/mulmod")
        self.assertTrue(any(self.binary.rglob("libVkLayer_spvfit_types.so")))


if __name__ == "__main__":
    unittest.main()
