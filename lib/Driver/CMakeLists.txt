add_spvfit_library(Driver
  SOURCES
    Device.cpp
    Files.cpp
    Compile/Compile.cpp
    Compile/LlvmRoute.cpp
    Compile/MlirRoute.cpp
    Compile/Nesting.cpp
    Compile/ReadLlvmIr.cpp
    Compile/ReportFormat.cpp
    Compile/SourceFormat.cpp
    Compile/SpirvRoute.cpp
    Compile/WebGpuRoute.cpp
    Run/HostArray.cpp
    Run/HostImage.cpp
    Run/ImageFormats.cpp
    Run/Launch.cpp
    Run/Npy.cpp
    Run/RunnerProcess.cpp
    Run/ShaderInterface.cpp
  PUBLIC spvfit::Runtime spvfit::SPIRV
  PRIVATE spvfit::MLIR spvfit::OpenCL spvfit::Rewrite spvfit::Vulkan spvfit::WGSL)
spvfit_precompile_llvm(spvfitDriver)
