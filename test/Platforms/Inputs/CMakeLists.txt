cmake_minimum_required(VERSION 3.25)
project(rewrite-file C CXX)

set(SPVFIT_RUNTIME_ONLY ON)
add_subdirectory(../../.. spvfit)

add_executable(rewrite-file rewrite_file.c)
target_link_libraries(rewrite-file PRIVATE spvfit::Shared)
