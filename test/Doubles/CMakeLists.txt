add_executable(spvfit-doubles Main.cpp Operands.cpp Operations.cpp)
target_link_libraries(spvfit-doubles PRIVATE spvfitRunKernel CLI11::CLI11)
# The expected results change the CPU's rounding mode, and must not be fused.
set_source_files_properties(Operations.cpp PROPERTIES
  COMPILE_OPTIONS "-frounding-math;-ffp-contract=off" SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(Main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
