cmake_minimum_required(VERSION 3.25)
project(spvfit VERSION 0.2.0 DESCRIPTION "Type legalizer for SPIR-V" LANGUAGES C CXX)

include(CMakeDependentOption)
option(SPVFIT_RUNTIME_ONLY "Build only libspvfit and the Vulkan layer, which need no LLVM" OFF)
option(SPVFIT_INSTALL "Generate the rules to install and package" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(SPVFIT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL}
  "NOT SPVFIT_RUNTIME_ONLY" OFF)
cmake_dependent_option(SPVFIT_VALIDATOR "Validate with SPIRV-Tools" ON SPVFIT_RUNTIME_ONLY ON)
set(SPVFIT_SDK "" CACHE PATH "A prefix with newer SPIR-V and Vulkan headers and tools, if it exists")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# LLVM's libraries need not be where the dynamic loader looks.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wimplicit-fallthrough)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/AddSpvfit.cmake)
include(cmake/SpvfitAddKernel.cmake)

add_subdirectory(lib)
if(NOT SPVFIT_RUNTIME_ONLY)
  add_subdirectory(tools)
endif()

if(SPVFIT_INSTALL)
  include(cmake/Install.cmake)
endif()

if(SPVFIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples/cmake)
  add_subdirectory(examples/runtime)
  add_subdirectory(unittests)
  add_subdirectory(test)
  add_subdirectory(bench)
endif()
