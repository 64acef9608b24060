# scripts/fuzz-parsers builds these with instrumentation. Without, they still replay an input.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  return()
endif()

function(add_spvfit_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(spvfit-fuzz-${name} ${arg_SOURCES})
  target_link_libraries(spvfit-fuzz-${name} PRIVATE ${arg_LIBRARIES})
  target_link_options(spvfit-fuzz-${name} PRIVATE -fsanitize=fuzzer)
endfunction()

# Single files, since the whole driver would bring in every host.
set(driver ${PROJECT_SOURCE_DIR}/lib/Driver)
add_library(spvfitFuzzedDriver OBJECT
  ${driver}/Run/HostArray.cpp ${driver}/Run/ImageFormats.cpp ${driver}/Run/Launch.cpp
  ${driver}/Run/Npy.cpp)
target_link_libraries(spvfitFuzzedDriver PUBLIC spvfit::Runtime spvfit::SPIRV spvfit::SharedLLVM)
add_library(spvfitFuzzedSpirv OBJECT SpirvInput.cpp)
target_link_libraries(spvfitFuzzedSpirv PUBLIC spvfit::SPIRV)

add_spvfit_fuzzer(arguments SOURCES FuzzArguments.cpp LIBRARIES spvfitFuzzedDriver)
add_spvfit_fuzzer(module SOURCES FuzzModule.cpp LIBRARIES spvfitFuzzedSpirv)
add_spvfit_fuzzer(npy SOURCES FuzzNpy.cpp ${driver}/Files.cpp LIBRARIES spvfitFuzzedDriver)
add_spvfit_fuzzer(profile SOURCES FuzzProfile.cpp LIBRARIES spvfit::Runtime)
add_spvfit_fuzzer(rewrite SOURCES FuzzRewrite.cpp LIBRARIES spvfitFuzzedSpirv spvfit::Rewrite)
target_include_directories(spvfitFuzzedDriver PRIVATE ${PROJECT_SOURCE_DIR}/lib)
