# add_spvfit_library(Name SOURCES ... [PUBLIC ...] [PRIVATE ...]) defines spvfit::Name.
function(add_spvfit_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(spvfit${name} STATIC ${arg_SOURCES})
  add_library(spvfit::${name} ALIAS spvfit${name})
  target_include_directories(spvfit${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_compile_features(spvfit${name} PUBLIC cxx_std_20)
  target_link_libraries(spvfit${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
