add_spvfit_library(Rewrite
  SOURCES
    Accesses.cpp
    Capabilities.cpp
    Clones.cpp
    Computations.cpp
    Decode.cpp
    FloatModes.cpp
    FoldConstants.cpp
    Freeze.cpp
    Globals.cpp
    Input.cpp
    Limits.cpp
    Output.cpp
    Place.cpp
    Pointers.cpp
    Rewrite.cpp
    Rewriter.cpp
    Roots.cpp
    StageInterface.cpp
    Subgroups.cpp
    Survey.cpp
    TypeMap.cpp
    ValueMap.cpp
    Views.cpp
    WaitingStores.cpp
    WordEmitter.cpp
  PUBLIC spvfit::SPIRV)
target_precompile_headers(spvfitRewrite PRIVATE
  <algorithm> <functional> <map> <memory> <optional> <set> <span> <string> <unordered_map>
  <variant> <vector> <spirv/unified1/spirv.hpp>)
