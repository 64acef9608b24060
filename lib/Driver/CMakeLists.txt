add_spvfit_library(Driver
  SOURCES
    Compile.cpp
    Files.cpp
    HostArray.cpp
    Launch.cpp
    LlvmRoute.cpp
    MlirRoute.cpp
    Npy.cpp
    ReadLlvmIr.cpp
    RunnerProcess.cpp
    SpirvRoute.cpp
  PUBLIC spvfit::Runtime spvfit::SPIRV
  PRIVATE spvfit::MLIR spvfit::OpenCL spvfit::Rewrite spvfit::Vulkan)
spvfit_precompile_llvm(spvfitDriver)
