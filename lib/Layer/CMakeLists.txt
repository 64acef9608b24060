# The layer copies chains of structures, so it needs the size of each. A structure's
# name is that of its VkStructureType, apart from letter case and underscores.
set(header ${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(STRINGS ${header} structures REGEX "^typedef struct Vk[A-Za-z0-9]+ {")
foreach(line IN LISTS structures)
  string(REGEX MATCH "Vk([A-Za-z0-9]+)" name "${line}")
  string(TOUPPER ${CMAKE_MATCH_1} key)
  set(structure_${key} ${name})
endforeach()
file(STRINGS ${header} types REGEX "^ +VK_STRUCTURE_TYPE_[A-Z0-9_]+ = [0-9]+,")
foreach(line IN LISTS types)
  string(REGEX MATCH "VK_STRUCTURE_TYPE_([A-Z0-9_]+) = ([0-9]+)" type "${line}")
  # The number, as the names of provisional structures may be switched off.
  set(type ${CMAKE_MATCH_2})
  string(REPLACE "_" "" key ${CMAKE_MATCH_1})
  if(DEFINED structure_${key})
    string(APPEND sizes "{${type}, sizeof(${structure_${key}})},\n")
  endif()
endforeach()
file(GENERATE OUTPUT StructureSizes.inc CONTENT "${sizes}")

# A cached shader is good only for the build that wrote it, so its key has a digest of the
# libraries that rewrite.
set(rewriters spvfitCore spvfitSPIRV spvfitRewrite spvfitCApi)
list(TRANSFORM rewriters REPLACE .+ "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
add_custom_command(OUTPUT BuildIdentity.inc
  COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=BuildIdentity.inc
    -P ${PROJECT_SOURCE_DIR}/cmake/BuildIdentity.cmake
  DEPENDS ${rewriters} ${PROJECT_SOURCE_DIR}/cmake/BuildIdentity.cmake
  VERBATIM)

set(SPVFIT_LAYER_DESCRIPTION "Emulates 8-, 16- and 64-bit shader types with spvfit")

# All but Platform.cpp, which the tests also build as if for Android.
add_library(spvfitLayerObjects OBJECT
  Buffers.cpp
  BuildIdentity.inc
  Cache.cpp
  Chain.cpp
  Descriptors.cpp
  Features.cpp
  Layer.cpp
  Offer.cpp
  Rewriting.cpp
  Settings.cpp
  Shaders.cpp)
target_include_directories(spvfitLayerObjects PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(spvfitLayerObjects PRIVATE
  "SPVFIT_LAYER_DESCRIPTION=\"${SPVFIT_LAYER_DESCRIPTION}\"")
target_link_libraries(spvfitLayerObjects PRIVATE spvfit::CApi spvfit::Runtime spvfit::SPIRV)
target_precompile_headers(spvfitLayerObjects PRIVATE
  <functional> <map> <memory> <mutex> <span> <string> <unordered_map> <variant> <vector>
  <vulkan/vk_layer.h>)

add_library(spvfitLayer MODULE Platform.cpp)
target_link_libraries(spvfitLayer PRIVATE spvfitLayerObjects $<$<PLATFORM_ID:Android>:log>)
spvfit_export_only(spvfitLayer "vk[A-Z]*")
set_target_properties(spvfitLayer PROPERTIES
  OUTPUT_NAME VkLayer_spvfit_types
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

file(STRINGS ${header} versions REGEX "^#define VK_HEADER_VERSION")
string(REGEX MATCH "VERSION ([0-9]+).*[(]0, ([0-9]+), ([0-9]+)" versions "${versions}")
set_target_properties(spvfitLayer PROPERTIES
  SPVFIT_VULKAN_VERSION ${CMAKE_MATCH_2}.${CMAKE_MATCH_3}.${CMAKE_MATCH_1}
  SPVFIT_DESCRIPTION ${SPVFIT_LAYER_DESCRIPTION})

# The manifest names the library by a relative path, so the tree can move.
function(spvfit_write_manifest directory libraryDirectory)
  get_target_property(version spvfitLayer SPVFIT_VULKAN_VERSION)
  get_target_property(description spvfitLayer SPVFIT_DESCRIPTION)
  set(library ../../../${libraryDirectory}/)
  string(APPEND library ${CMAKE_SHARED_MODULE_PREFIX}VkLayer_spvfit_types${CMAKE_SHARED_MODULE_SUFFIX})
  if(WIN32) # There the loader takes a path with no backslash for a bare name.
    string(REPLACE / "\\\\" library ${library})
  endif()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/VkLayer_spvfit_types.json.in
    ${directory}/VkLayer_spvfit_types.json)
endfunction()
spvfit_write_manifest(${PROJECT_BINARY_DIR}/share/vulkan/explicit_layer.d lib)
