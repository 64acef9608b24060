find_library(SPVFIT_Z3 z3 REQUIRED)
find_library(SPVFIT_GMP gmp REQUIRED)

add_executable(spvfit-prove
  AccessClaims.cpp
  Algebra.cpp
  Claim.cpp
  Definitions.cpp
  DivisionLemmas.cpp
  Encoder.cpp
  Enumeration.cpp
  EstimateClaims.cpp
  FloatArithmeticClaims.cpp
  FloatClaims.cpp
  FloatDefinitions.cpp
  GraphClaims.cpp
  IntegerClaims.cpp
  Integers.cpp
  Interleavings.cpp
  Main.cpp
  Mutants.cpp
  PlantedFaults.cpp
  Problem.cpp
  RecipeClaims.cpp
  Solvers.cpp
  Table.cpp
  TinyFloatClaims.cpp
  Trace.cpp)
target_link_libraries(spvfit-prove PRIVATE spvfit::Core CLI11::CLI11 ${SPVFIT_Z3} ${SPVFIT_GMP})
target_precompile_headers(spvfit-prove PRIVATE
  <z3++.h> <gmpxx.h> <algorithm> <functional> <map> <optional> <random> <span> <unordered_map>)
# Optimizing the option parser would take longer than compiling all the rest.
set_source_files_properties(Main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

add_test(NAME proofs COMMAND spvfit-prove --widths 0,8,64
  --check ${CMAKE_CURRENT_SOURCE_DIR}/verdicts.md)
