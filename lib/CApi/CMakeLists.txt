# spvfit::CApi is for linking into a program or the layer; spvfit::Shared is libspvfit.so.
add_spvfit_library(CApi
  SOURCES CApi.cpp
  PRIVATE spvfit::Rewrite spvfit::Runtime spvfit::WGSL)
target_compile_definitions(spvfitCApi PRIVATE SPVFIT_VERSION="${PROJECT_VERSION}")

add_library(spvfitShared SHARED $<TARGET_OBJECTS:spvfitCApi>)
add_library(spvfit::Shared ALIAS spvfitShared)
target_include_directories(spvfitShared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(spvfitShared PRIVATE spvfit::Rewrite spvfit::Runtime spvfit::WGSL)
spvfit_export_only(spvfitShared "spvfit[A-Z]*")
set_target_properties(spvfitShared PROPERTIES
  EXPORT_NAME Shared
  OUTPUT_NAME spvfit
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
