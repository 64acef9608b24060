add_spvfit_library(Rewrite
  SOURCES
    Accesses.cpp
    Capabilities.cpp
    Clones.cpp
    Computations.cpp
    Decode.cpp
    Freeze.cpp
    Globals.cpp
    Input.cpp
    Output.cpp
    Place.cpp
    Pointers.cpp
    Rewrite.cpp
    Rewriter.cpp
    Roots.cpp
    StageInterface.cpp
    Subgroups.cpp
    TypeMap.cpp
    ValueMap.cpp
    Views.cpp
    WordEmitter.cpp
  PUBLIC spvfit::SPIRV)
target_precompile_headers(spvfitRewrite PRIVATE
  <algorithm> <functional> <map> <memory> <optional> <set> <span> <string> <unordered_map>
  <unordered_set> <variant> <vector> <spirv/unified1/spirv.hpp>)

# These libraries share a process with drivers and layers that have their own
# copy of SPIRV-Tools, so they show nothing but their interface.
function(spvfit_export_only target pattern)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  file(GENERATE OUTPUT ${script} CONTENT "{ global: ${pattern}; local: *; };\n")
  target_link_options(${target} PRIVATE LINKER:--version-script=${script} LINKER:--no-undefined)
endfunction()

include(GNUInstallDirs)
add_subdirectory(../CApi ../CApi)
add_subdirectory(../Layer ../Layer)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/runtime ${PROJECT_BINARY_DIR}/examples/runtime)
