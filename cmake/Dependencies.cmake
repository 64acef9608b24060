include(${CMAKE_CURRENT_LIST_DIR}/Khronos.cmake)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_package(nlohmann_json REQUIRED CONFIG)

if(NOT SPVFIT_RUNTIME_ONLY)
  find_package(LLVM 22.1 REQUIRED CONFIG)
  find_package(OpenCL REQUIRED)
  find_package(CLI11 REQUIRED CONFIG)
  include(${CMAKE_CURRENT_LIST_DIR}/SpvfitSharedLLVM.cmake)

  # Clang's own CMake package insists on every Clang tool being installed.
  find_library(SPVFIT_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
  find_path(SPVFIT_CLANG_HEADERS opencl-c-base.h
    HINTS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include REQUIRED)
endif()

find_program(SPVFIT_CCACHE ccache)
if(SPVFIT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # ccache needs both settings to cache files that use a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${SPVFIT_CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
