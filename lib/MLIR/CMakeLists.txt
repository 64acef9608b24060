add_library(spvfitMLIR INTERFACE)
add_library(spvfit::MLIR ALIAS spvfitMLIR)
