add_spvfit_library(Driver
  SOURCES
    Compile.cpp
    Files.cpp
    HostArray.cpp
    Launch.cpp
    LlvmRoute.cpp
    Npy.cpp
    ReadLlvmIr.cpp
    RunnerProcess.cpp
  PUBLIC spvfit::Runtime spvfit::SPIRV
  PRIVATE spvfit::OpenCL spvfit::Vulkan)
spvfit_precompile_llvm(spvfitDriver)
