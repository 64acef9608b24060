find_package(GTest REQUIRED CONFIG)

add_library(spvfitLayerAsOnAndroid MODULE ${PROJECT_SOURCE_DIR}/lib/Layer/Platform.cpp)
target_compile_definitions(spvfitLayerAsOnAndroid PRIVATE __ANDROID__)
target_include_directories(spvfitLayerAsOnAndroid PRIVATE Bionic)
target_link_libraries(spvfitLayerAsOnAndroid PRIVATE spvfitLayerObjects)
target_link_options(spvfitLayerAsOnAndroid PRIVATE
  LINKER:--version-script=${PROJECT_BINARY_DIR}/lib/Layer/spvfitLayer.map)

add_executable(spvfit-layer-tests
  AndroidTest.cpp FakeDriver.cpp FeaturesTest.cpp PaddingTest.cpp ShadersTest.cpp)
target_include_directories(spvfit-layer-tests PRIVATE Bionic ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(spvfit-layer-tests PRIVATE
  spvfit::Rewrite spvfit::Runtime GTest::gmock_main ${CMAKE_DL_LIBS})
target_compile_definitions(spvfit-layer-tests PRIVATE SPVFIT_LAYER="$<TARGET_FILE:spvfitLayer>"
  SPVFIT_ANDROID_LAYER="$<TARGET_FILE:spvfitLayerAsOnAndroid>")
target_compile_options(spvfit-layer-tests PRIVATE -O0)
target_precompile_headers(spvfit-layer-tests PRIVATE <gmock/gmock.h> <vulkan/vk_layer.h>)
set_target_properties(spvfit-layer-tests PROPERTIES
  ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(spvfit-layer-tests spvfitLayer spvfitLayerAsOnAndroid)
add_test(NAME layer COMMAND spvfit-layer-tests)
