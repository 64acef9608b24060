find_package(Threads REQUIRED)

add_executable(spvfit
  spvfit/CompileCommand.cpp
  spvfit/Depfile.cpp
  spvfit/DevicesCommand.cpp
  spvfit/Main.cpp
  spvfit/Parallel.cpp
  spvfit/RunCommand.cpp
  spvfit/SourceFlags.cpp
  spvfit/Terminal.cpp)
add_executable(spvfit::Command ALIAS spvfit)
target_compile_definitions(spvfit PRIVATE SPVFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(spvfit PRIVATE spvfit::Driver spvfit::SharedLLVM ${SPVFIT_CLANG_LIBRARY} CLI11::CLI11)
target_include_directories(spvfit PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_precompile_headers(spvfit PRIVATE <CLI/CLI.hpp>)

add_executable(spvfit-clspv spvfit-clspv/Flags.cpp spvfit-clspv/Main.cpp)
target_link_libraries(spvfit-clspv PRIVATE spvfit::Driver spvfit::SharedLLVM ${SPVFIT_CLANG_LIBRARY})

add_library(spvfitVulkanDevice OBJECT
  spvfit-runner/VulkanDevice.cpp spvfit-runner/VulkanImages.cpp spvfit-runner/VulkanNeeds.cpp)
target_link_libraries(spvfitVulkanDevice PUBLIC spvfit::Runtime Vulkan::Vulkan)
target_include_directories(spvfitVulkanDevice PRIVATE ${PROJECT_SOURCE_DIR}/lib)

add_executable(spvfit-runner spvfit-runner/Main.cpp spvfit-runner/OpenCLDevice.cpp)
target_link_libraries(spvfit-runner PRIVATE spvfitVulkanDevice OpenCL::OpenCL Threads::Threads)
add_dependencies(spvfit spvfit-runner)

add_library(spvfit-llvm-plugin MODULE spvfit-llvm-plugin/Plugin.cpp)
set_target_properties(spvfit-llvm-plugin PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_compile_definitions(spvfit-llvm-plugin PRIVATE SPVFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(spvfit-llvm-plugin PRIVATE spvfit::OpenCL)
target_link_options(spvfit-llvm-plugin PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
