cmake_minimum_required(VERSION 3.25)
project(spvfit VERSION 0.1.0 LANGUAGES C CXX)

option(SPVFIT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wpedantic -Wimplicit-fallthrough)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/AddSpvfit.cmake)

add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(examples/runtime)

if(SPVFIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(unittests)
  add_subdirectory(test)
  add_subdirectory(bench)
endif()
