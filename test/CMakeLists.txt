find_program(SPVFIT_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_file(SPVFIT_SWIFTSHADER vk_swiftshader_icd.json HINTS /usr/lib/chromium REQUIRED)
find_file(SPVFIT_LAVAPIPE NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
  HINTS /usr/share/vulkan/icd.d REQUIRED)

add_library(spvfitCpuReference STATIC compare/CpuReference.cpp)
target_link_libraries(spvfitCpuReference PUBLIC spvfit::Driver spvfit::OpenCL)

add_library(spvfitRunKernel STATIC compare/RunKernel.cpp)
target_link_libraries(spvfitRunKernel PUBLIC spvfit::Driver PRIVATE spvfitVulkanDevice)

add_library(spvfitWebGpuDevice STATIC compare/WebGpuDevice.cpp)
target_link_libraries(spvfitWebGpuDevice
  PUBLIC spvfit::Driver PRIVATE spvfit::SharedLLVM nlohmann_json::nlohmann_json)
target_compile_definitions(spvfitWebGpuDevice PRIVATE
  SPVFIT_SERVE="${CMAKE_CURRENT_SOURCE_DIR}/WebGPU/Inputs/serve"
  SPVFIT_EXTERNAL="${PROJECT_BINARY_DIR}/external")

add_executable(spvfit-compare compare/Main.cpp)
target_link_libraries(spvfit-compare PRIVATE spvfitCpuReference spvfitWebGpuDevice)
add_dependencies(spvfit-compare spvfit-runner)

# The SDK's manifest names its validation layer without a directory.
set(validationManifests ${CMAKE_CURRENT_BINARY_DIR}/validation)
if(SPVFIT_HAS_SDK)
  file(READ ${SPVFIT_SDK}/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json manifest)
  string(JSON manifest SET "${manifest}" layer library_path
    "\"${SPVFIT_SDK}/lib/libVkLayer_khronos_validation.so\"")
  file(WRITE ${validationManifests}/VkLayer_khronos_validation.json "${manifest}")
endif()

# Tests see exactly these two devices, and choose between them by name.
function(add_spvfit_device_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT VK_DRIVER_FILES=${SPVFIT_SWIFTSHADER}:${SPVFIT_LAVAPIPE})
endfunction()

add_spvfit_device_test(lit ${SPVFIT_LIT} --succinct --verbose --no-progress-bar
  --param sdk=$<$<BOOL:${SPVFIT_HAS_SDK}>:${SPVFIT_SDK}>
  --param build=${PROJECT_BINARY_DIR} --param llvm_tools=${LLVM_TOOLS_BINARY_DIR}
  ${CMAKE_CURRENT_SOURCE_DIR})

add_subdirectory(MLIR)
add_subdirectory(SPIRV)
add_subdirectory(Layer)
add_subdirectory(Differential)
add_subdirectory(Doubles)
add_subdirectory(Math)
add_subdirectory(Suites)
add_subdirectory(Parsers)
add_subdirectory(Proofs)
add_subdirectory(Package)
add_subdirectory(Platforms)
