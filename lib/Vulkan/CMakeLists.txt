add_spvfit_library(Vulkan
  SOURCES
    Declarations.cpp
    FunctionWriter.cpp
    LoopExits.cpp
    Structurize.cpp
    Tighten.cpp
    WriteArithmetic.cpp
    WriteDeviceCalls.cpp
    WriteMemory.cpp
    Writer.cpp
  PUBLIC spvfit::LLVM)
spvfit_precompile_llvm(spvfitVulkan)
