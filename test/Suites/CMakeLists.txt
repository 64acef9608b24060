# VkFFT compiles its shaders as it runs, with Debian's glslang.
find_package(PkgConfig REQUIRED)
pkg_check_modules(SPVFIT_GLSLANG REQUIRED spirv glslang)

add_executable(spvfit-vkfft Inputs/VkFft.cpp)
target_compile_definitions(spvfit-vkfft PRIVATE VKFFT_BACKEND=0)
target_compile_options(spvfit-vkfft PRIVATE -O0)
target_link_libraries(spvfit-vkfft PRIVATE vulkan glslang-default-resource-limits
  ${SPVFIT_GLSLANG_LINK_LIBRARIES})
