find_library(SPVFIT_MPFR mpfr REQUIRED)
add_executable(spvfit-ulps Functions.cpp Main.cpp Operands.cpp)
target_link_libraries(spvfit-ulps PRIVATE spvfitRunKernel spvfit::SharedLLVM CLI11::CLI11 ${SPVFIT_MPFR})
