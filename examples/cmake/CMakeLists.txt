cmake_minimum_required(VERSION 3.25)
project(mulmod C)

# Under FetchContent or add_subdirectory the targets are there already.
if(NOT TARGET spvfit::Shared)
  find_package(spvfit 0.1 REQUIRED)
endif()
find_package(Vulkan REQUIRED)

add_executable(mulmod main.c)
target_link_libraries(mulmod PRIVATE spvfit::Shared Vulkan::Vulkan)
# It keeps Int64 for the devices that have it. For the others, main.c removes it at run time.
spvfit_add_kernel(mulmod ../mulmod.cl CAPABILITIES Int64)
