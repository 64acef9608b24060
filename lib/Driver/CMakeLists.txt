add_spvfit_library(Driver
  SOURCES
    Compile.cpp
    Device.cpp
    Files.cpp
    HostArray.cpp
    Launch.cpp
    LlvmRoute.cpp
    MlirRoute.cpp
    Nesting.cpp
    Npy.cpp
    ReadLlvmIr.cpp
    ReportFormat.cpp
    RunnerProcess.cpp
    ShaderInterface.cpp
    SourceFormat.cpp
    SpirvRoute.cpp
  PUBLIC spvfit::Runtime spvfit::SPIRV
  PRIVATE spvfit::MLIR spvfit::OpenCL spvfit::Rewrite spvfit::Vulkan)
spvfit_precompile_llvm(spvfitDriver)
