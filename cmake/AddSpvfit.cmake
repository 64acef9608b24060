# add_spvfit_library(Name SOURCES ... [PUBLIC ...] [PRIVATE ...]) defines spvfit::Name.
function(add_spvfit_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(spvfit${name} STATIC ${arg_SOURCES})
  add_library(spvfit::${name} ALIAS spvfit${name})
  target_include_directories(spvfit${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  # Internal headers, which are never installed, go by their paths under lib/.
  target_include_directories(spvfit${name} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  target_compile_features(spvfit${name} PUBLIC cxx_std_20)
  target_link_libraries(spvfit${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set_target_properties(spvfit${name} PROPERTIES EXPORT_NAME ${name})
endfunction()

# Every target that includes LLVM's IR headers shares one precompiled header.
function(spvfit_precompile_llvm target)
  if(target STREQUAL spvfitLLVM)
    target_precompile_headers(${target} PRIVATE
      <llvm/ADT/SmallVectorExtras.h> <llvm/ADT/StringExtras.h> <llvm/IR/Dominators.h>
      <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h>
      <llvm/IR/Module.h> <llvm/IR/PatternMatch.h> <map> <span> <unordered_map> <variant>)
  else()
    target_precompile_headers(${target} REUSE_FROM spvfitLLVM)
  endif()
endfunction()

# The run-time libraries share a process with drivers and layers that have their own
# copy of SPIRV-Tools, so they show nothing but their interface.
function(spvfit_export_only target pattern)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  file(GENERATE OUTPUT ${script} CONTENT "{ global: ${pattern}; local: *; };\n")
  target_link_options(${target} PRIVATE LINKER:--version-script=${script} LINKER:--no-undefined)
  # A Windows program has no copy of GCC's run-time libraries to share.
  if(MINGW)
    target_link_options(${target} PRIVATE -static)
  endif()
endfunction()
