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
  string(REGEX MATCH "VK_STRUCTURE_TYPE_([A-Z0-9_]+)" type "${line}")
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

add_library(spvfitLayer MODULE
  BuildIdentity.inc
  Cache.cpp
  Chain.cpp
  Descriptors.cpp
  Features.cpp
  Layer.cpp
  Shaders.cpp)
target_include_directories(spvfitLayer PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(spvfitLayer PRIVATE spvfit::CApi spvfit::Runtime spvfit::SPIRV)
target_precompile_headers(spvfitLayer PRIVATE
  <functional> <map> <memory> <mutex> <span> <string> <unordered_map> <variant> <vector>
  <vulkan/vk_layer.h>)
spvfit_export_only(spvfitLayer vkNegotiateLoaderLayerInterfaceVersion)
set_target_properties(spvfitLayer PROPERTIES
  OUTPUT_NAME VkLayer_spvfit_types
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The manifest names the library by a relative path, so the tree can move.
set(libraryDirectory lib)
configure_file(VkLayer_spvfit_types.json.in
  ${PROJECT_BINARY_DIR}/share/vulkan/explicit_layer.d/VkLayer_spvfit_types.json)
