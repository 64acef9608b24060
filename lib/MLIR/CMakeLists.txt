# MLIR's own CMake package insists on every MLIR tool being installed.
find_library(SPVFIT_MLIR_LIBRARY MLIR HINTS ${LLVM_LIBRARY_DIR} REQUIRED)

add_spvfit_library(MLIR
  SOURCES
    Decode.cpp
    Kernels.cpp
    Legalize.cpp
    Passes.cpp
    Routines.cpp
    Support.cpp
    Survey.cpp
    Convert/Accesses.cpp
    Convert/Computations.cpp
    Convert/Globals.cpp
    Convert/OwnMemRefs.cpp
    Convert/TypeConverter.cpp
    Convert/WordOperations.cpp
    Convert/Words.cpp
    Prepare/CarryViews.cpp
    Prepare/Checks.cpp
    Prepare/ControlFlow.cpp
    Prepare/EliminateIndex.cpp
    Prepare/ExpandAllReduce.cpp
    Prepare/ExpandArithmetic.cpp
    Prepare/ExpandFloats.cpp
    Prepare/ExpandVectors.cpp
    Prepare/FlattenAccesses.cpp
    Prepare/FlattenMemory.cpp
    Prepare/Inline.cpp
    Prepare/Limits.cpp
    Prepare/MergeStores.cpp
    Prepare/OwnOperations.cpp
    Prepare/PlainTypes.cpp
    Prepare/Views.cpp
    ToLLVM/Frontend.cpp
    ToLLVM/Translate.cpp
    ToLLVM/TranslateArithmetic.cpp
    ToLLVM/TranslateControl.cpp
    ToLLVM/TranslateGpu.cpp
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
