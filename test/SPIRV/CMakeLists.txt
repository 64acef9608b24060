find_package(GTest REQUIRED CONFIG)

add_executable(run-shader Inputs/RunShader.cpp)
target_link_libraries(run-shader PRIVATE Vulkan::Vulkan)
# Optimizing Vulkan-Hpp takes longer than all the runs do.
target_compile_options(run-shader PRIVATE -O0)

add_executable(spvfit-api-tests Inputs/ApiTest.cpp Inputs/OperandsTest.cpp)
target_link_libraries(spvfit-api-tests PRIVATE
  spvfit::Shared spvfit::SPIRV Vulkan::Headers GTest::gtest_main)
add_test(NAME api COMMAND spvfit-api-tests)

set_target_properties(run-shader spvfit-api-tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
