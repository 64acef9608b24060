add_spvfit_library(Vulkan
  SOURCES
    LoopExits.cpp
    ShaderDeclarations.cpp
    ShaderWriter.cpp
    Structurize.cpp
    Tighten.cpp
    WriteArithmetic.cpp
    WriteDeviceCalls.cpp
    WriteImages.cpp
    WriteMemory.cpp
    Writer.cpp
  PUBLIC spvfit::LLVM)
spvfit_precompile_llvm(spvfitVulkan)
