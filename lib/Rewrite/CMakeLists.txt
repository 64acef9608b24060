add_spvfit_library(Rewrite
  SOURCES
    Capabilities.cpp
    Checks.cpp
    Context.cpp
    Input.cpp
    Limits.cpp
    Output.cpp
    Rewrite.cpp
    Rewriter.cpp
    Steps.cpp
    Survey.cpp
    Constants/FoldConstants.cpp
    Constants/Freeze.cpp
    Constants/Globals.cpp
    Memory/Accesses.cpp
    Memory/Atomics.cpp
    Memory/CellMemory.cpp
    Memory/Origins.cpp
    Memory/PackedLayout.cpp
    Memory/Place.cpp
    Memory/Places.cpp
    Memory/Pointers.cpp
    Memory/Roots.cpp
    Memory/StageInterface.cpp
    Memory/Views.cpp
    Memory/WaitingStores.cpp
    Memory/WorkgroupMemory.cpp
    Values/Clones.cpp
    Values/Computations.cpp
    Values/Decode.cpp
    Values/FloatModes.cpp
    Values/SoftFloats.cpp
    Values/Subgroups.cpp
    Values/TypeMap.cpp
    Values/ValueMap.cpp
    Values/WordEmitter.cpp
    WebGpu/Arithmetic.cpp
    WebGpu/Conform.cpp
    WebGpu/Constants.cpp
    WebGpu/Features.cpp
    WebGpu/Interface.cpp
    WebGpu/Layout.cpp
    WebGpu/Synchronization.cpp
  PUBLIC spvfit::SPIRV)
target_precompile_headers(spvfitRewrite PRIVATE
  <algorithm> <functional> <map> <memory> <optional> <set> <span> <string> <unordered_map>
  <variant> <vector> <spirv/unified1/spirv.hpp>)
