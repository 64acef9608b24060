find_package(SPIRV-Tools-opt REQUIRED CONFIG)

# It links only the Vulkan loader, so that it can be copied to a machine with a GPU.
add_executable(spvfit-bench-runner runner/Device.cpp runner/Main.cpp runner/Workload.cpp)
target_link_libraries(spvfit-bench-runner PRIVATE
  Vulkan::Vulkan CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_options(spvfit-bench-runner PRIVATE -static-libstdc++ -static-libgcc)

add_executable(spvfit-bench-statistics runner/Statistics.cpp)
target_link_libraries(spvfit-bench-statistics PRIVATE
  Vulkan::Vulkan CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(spvfit-bench-rewrite TimeRewrite.cpp)
target_link_libraries(spvfit-bench-rewrite PRIVATE spvfit::Shared SPIRV-Tools-opt)
