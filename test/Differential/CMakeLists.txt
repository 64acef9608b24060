add_executable(spvfit-fuzz
  Check.cpp
  Evaluate.cpp
  Expressions.cpp
  Generate.cpp
  Main.cpp
  Operations.cpp
  Reduce.cpp
  Regions.cpp
  WriteLlvm.cpp
  WriteMlir.cpp
  WriteSpirv.cpp
  Writer.cpp)
target_link_libraries(spvfit-fuzz PRIVATE spvfitCpuReference spvfitVulkanDevice spvfitWebGpuDevice)
add_dependencies(spvfit-fuzz spvfit-runner)
