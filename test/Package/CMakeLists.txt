if(NOT SPVFIT_INSTALL)
  return()
endif()

# Each of these installs the build into a temporary directory outside the checkout.
function(add_spvfit_package_test name script)
  add_spvfit_device_test(${name} ${CMAKE_COMMAND} -E env
    SPVFIT_BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER}
    --modify PATH=path_list_prepend:${LLVM_TOOLS_BINARY_DIR}
    /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  # Every installation writes the same manifest.
  set_tests_properties(${name} PROPERTIES RESOURCE_LOCK install_manifest)
endfunction()

add_spvfit_package_test(package-command consumers.py InstalledCommand)
add_spvfit_package_test(package-find consumers.py FindPackage)
add_spvfit_package_test(package-fetch consumers.py FetchContent)
add_spvfit_package_test(manual manual.py)
