# What `cmake --install` and CPack deliver. No installed file names the prefix, so it can move.

include(CMakePackageConfigHelpers)

# A distribution may give these as absolute paths.
file(RELATIVE_PATH libraryDirectory ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH includeDirectory ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH dataDirectory ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_DATADIR})
set(packageDirectory ${libraryDirectory}/cmake/spvfit)
set(generated ${PROJECT_BINARY_DIR}/package)

# spvfit_install_libraries(ExportSet Name...) installs spvfit::Name and its headers.
function(spvfit_install_libraries exportSet)
  foreach(name IN LISTS ARGN)
    # It is all headers, and none of ours includes them.
    get_target_property(libraries spvfit${name} INTERFACE_LINK_LIBRARIES)
    if(libraries)
      list(FILTER libraries EXCLUDE REGEX nlohmann_json)
      set_target_properties(spvfit${name} PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries}")
    endif()
    install(TARGETS spvfit${name} EXPORT ${exportSet} INCLUDES DESTINATION ${includeDirectory})
    if(EXISTS ${PROJECT_SOURCE_DIR}/include/spvfit/${name})
      install(DIRECTORY include/spvfit/${name} DESTINATION ${includeDirectory}/spvfit)
    endif()
  endforeach()
  install(EXPORT ${exportSet} NAMESPACE spvfit:: DESTINATION ${packageDirectory})
endfunction()

# Else CMake ends a search path in the build tree with an empty entry: the current directory.
set_target_properties(spvfitShared spvfitLayer PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

spvfit_install_libraries(spvfitTargets Shared)
spvfit_install_libraries(spvfitStaticTargets Core SPIRV Runtime Rewrite WGSL CApi)
install(FILES include/spvfit.h include/spvfit.hpp include/spvfit_vulkan.h TYPE INCLUDE)

if(SPVFIT_BUNDLED_LIBRARY)
  install(FILES ${SPVFIT_BUNDLED_LIBRARY} DESTINATION ${libraryDirectory}/spvfit)
endif()

install(TARGETS spvfitLayer LIBRARY DESTINATION ${libraryDirectory})
spvfit_write_manifest(${generated} ${libraryDirectory})
install(FILES ${generated}/VkLayer_spvfit_types.json DESTINATION share/vulkan/explicit_layer.d)

if(NOT SPVFIT_RUNTIME_ONLY)
  spvfit_install_libraries(spvfitCompilerTargets LLVM Vulkan OpenCL MLIR Driver)
  set_target_properties(spvfit PROPERTIES EXPORT_NAME Command)
  set_target_properties(spvfit spvfit-clspv spvfit-runner spvfit-llvm-plugin spvfitMLIRPlugin
    PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS spvfit EXPORT spvfitTargets)
  install(TARGETS spvfit-clspv spvfit-runner)
  install(TARGETS spvfit-llvm-plugin spvfitMLIRPlugin LIBRARY DESTINATION ${libraryDirectory})
  install(FILES cmake/SpvfitSharedLLVM.cmake DESTINATION ${packageDirectory})
  install(FILES docs/spvfit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(DIRECTORY examples DESTINATION ${dataDirectory}/spvfit PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY docs TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.png PATTERN *.svg)
endif()
install(FILES README.md LICENSE TYPE DOC)

set(usesSystemTools FALSE)
if(SPVFIT_VALIDATOR AND NOT SPVFIT_BUNDLED_LIBRARY)
  set(usesSystemTools TRUE)
endif()
configure_package_config_file(cmake/spvfitConfig.cmake.in ${generated}/spvfitConfig.cmake
  INSTALL_DESTINATION ${packageDirectory})
write_basic_package_version_file(${generated}/spvfitConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/spvfitConfig.cmake ${generated}/spvfitConfigVersion.cmake
  cmake/SpvfitAddKernel.cmake cmake/SpvfitEmbed.cmake DESTINATION ${packageDirectory})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  OUTPUT_VARIABLE pkgConfigToPrefix)
configure_file(cmake/spvfit.pc.in ${generated}/spvfit.pc @ONLY)
install(FILES ${generated}/spvfit.pc DESTINATION ${libraryDirectory}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "Local build" CACHE STRING "The Maintainer field of the .deb")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Rewrites GPU kernels to use only the integers, floats and vectors\nthat a device has, with the same results and the same buffers.")
  if(SPVFIT_RUNTIME_ONLY)
    set(CPACK_PACKAGE_NAME spvfit-runtime)
    set(CPACK_DEBIAN_PACKAGE_CONFLICTS spvfit)
  else()
    # Clang reads OpenCL C's own header from there at run time. dpkg-shlibdeps may miss
    # libLLVM, which it reaches through a link that another package owns.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS
      "libclang-common-${LLVM_VERSION_MAJOR}-dev, libllvm${LLVM_VERSION_MAJOR}")
  endif()
  include(CPack)
endif()
