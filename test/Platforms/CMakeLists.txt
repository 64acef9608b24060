add_executable(rewrite-file Inputs/rewrite_file.c)
target_link_libraries(rewrite-file PRIVATE spvfit::Shared)

foreach(platform libcxx aarch64 mingw)
  add_test(NAME platform-${platform} COMMAND /usr/bin/python3 -B
    ${CMAKE_CURRENT_SOURCE_DIR}/platforms.py ${platform} ${CMAKE_CURRENT_BINARY_DIR}/${platform}
    --reference $<TARGET_FILE:rewrite-file> --vulkan ${Vulkan_INCLUDE_DIR}
    --packages ${SPIRV-Headers_DIR} ${nlohmann_json_DIR})
  if(SPVFIT_HAS_SDK)
    set_tests_properties(platform-${platform} PROPERTIES
      ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${SPVFIT_SDK}/bin)
  endif()
endforeach()
