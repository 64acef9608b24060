add_executable(spvfit
  spvfit/CompileCommand.cpp
  spvfit/DevicesCommand.cpp
  spvfit/Main.cpp
  spvfit/RunCommand.cpp
  spvfit/SourceFlags.cpp)
target_compile_definitions(spvfit PRIVATE SPVFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(spvfit PRIVATE spvfit::Driver CLI11::CLI11)
target_precompile_headers(spvfit PRIVATE <CLI/CLI.hpp>)

add_executable(spvfit-runner
  spvfit-runner/Main.cpp
  spvfit-runner/VulkanDevice.cpp)
target_link_libraries(spvfit-runner PRIVATE spvfit::Runtime Vulkan::Vulkan)
add_dependencies(spvfit spvfit-runner)
