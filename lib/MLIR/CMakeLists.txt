add_library(spvfitMLIR INTERFACE)
add_library(spvfit::MLIR ALIAS spvfitMLIR)
target_sources(spvfitCore PRIVATE ${PROJECT_SOURCE_DIR}/lib/Core/Subgroup.cpp)
