add_spvfit_library(Driver
  SOURCES
    Compile.cpp
    Device.cpp
    Files.cpp
    HostArray.cpp
    Includes.cpp
    Launch.cpp
    LlvmRoute.cpp
    MlirRoute.cpp
    Npy.cpp
    ReadLlvmIr.cpp
    ReportFormat.cpp
    RunnerProcess.cpp
    ShaderInterface.cpp
    SpirvRoute.cpp
  PUBLIC spvfit::Runtime spvfit::SPIRV
  PRIVATE spvfit::MLIR spvfit::OpenCL spvfit::Rewrite spvfit::Vulkan ${SPVFIT_CLANG_LIBRARY})
spvfit_precompile_llvm(spvfitDriver)
