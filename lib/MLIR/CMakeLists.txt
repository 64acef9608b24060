# MLIR's own CMake package insists on every MLIR tool being installed.
find_library(SPVFIT_MLIR_LIBRARY MLIR HINTS ${LLVM_LIBRARY_DIR} REQUIRED)

add_spvfit_library(MLIR
  SOURCES
    Accesses.cpp
    Checks.cpp
    Computations.cpp
    ControlFlow.cpp
    Decode.cpp
    EliminateIndex.cpp
    ExpandArithmetic.cpp
    ExpandVectors.cpp
    FlattenAccesses.cpp
    FlattenMemory.cpp
    Frontend.cpp
    Globals.cpp
    Inline.cpp
    Kernels.cpp
    Legalize.cpp
    Limits.cpp
    MergeStores.cpp
    Passes.cpp
    Support.cpp
    Survey.cpp
    Translate.cpp
    TranslateArithmetic.cpp
    TranslateControl.cpp
    TranslateGpu.cpp
    TypeConverter.cpp
    Views.cpp
    WordOperations.cpp
    Words.cpp
  PUBLIC spvfit::Core spvfit::SharedLLVM ${SPVFIT_MLIR_LIBRARY}
  PRIVATE spvfit::LLVM)

# Every target that includes MLIR's headers shares this precompiled header.
target_precompile_headers(spvfitMLIR PRIVATE
  <llvm/ADT/SmallVectorExtras.h> <llvm/ADT/TypeSwitch.h> <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/ControlFlow/IR/ControlFlowOps.h> <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/GPU/IR/GPUDialect.h> <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/MemRef/IR/MemRef.h> <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/SPIRV/IR/TargetAndABI.h> <mlir/Dialect/UB/IR/UBOps.h>
  <mlir/Dialect/Vector/IR/VectorOps.h> <mlir/IR/Matchers.h> <mlir/Pass/Pass.h>
  <mlir/Transforms/DialectConversion.h> <map> <span> <unordered_map> <variant>)

add_library(spvfitMLIRPlugin MODULE Plugin.cpp)
target_link_libraries(spvfitMLIRPlugin PRIVATE spvfit::MLIR)
set_target_properties(spvfitMLIRPlugin PROPERTIES
  OUTPUT_NAME spvfit-mlir PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_precompile_headers(spvfitMLIRPlugin REUSE_FROM spvfitMLIR)
