add_executable(spvfit-test-dispatch Dispatch.cpp)
target_link_libraries(spvfit-test-dispatch PRIVATE spvfit::Driver)

add_executable(spvfit-custom-dialect ${PROJECT_SOURCE_DIR}/examples/mlir/CustomDialect.cpp)
target_link_libraries(spvfit-custom-dialect PRIVATE spvfit::MLIR)

add_executable(spvfit-dispatch-dialect ${PROJECT_SOURCE_DIR}/examples/mlir/Dispatch.cpp)
target_link_libraries(spvfit-dispatch-dialect PRIVATE spvfit::MLIR)
