find_package(GTest REQUIRED CONFIG)

add_executable(spvfit-unittests
  Core/AccessTest.cpp
  Core/ActionTest.cpp
  Core/CostTest.cpp
  Core/ExpansionTest.cpp
  Core/FloatArithmeticTest.cpp
  Core/FloatFormatsTest.cpp
  Core/FloatTest.cpp
  Core/GraphTest.cpp
  Core/IntegerTest.cpp
  Core/LanesTest.cpp
  Core/PairedLanesTest.cpp
  Core/PowerTest.cpp
  Core/StoreRunsTest.cpp
  Core/TargetTest.cpp
  Core/TestSupport.cpp)
target_include_directories(spvfit-unittests PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(spvfit-unittests PRIVATE spvfit::Core spvfit::SharedLLVM GTest::gtest_main)
target_precompile_headers(spvfit-unittests PRIVATE
  <gtest/gtest.h> <llvm/ADT/APFloat.h> <llvm/ADT/APSInt.h> <random>)
add_test(NAME unit COMMAND spvfit-unittests)
