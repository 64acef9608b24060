# SPIRV-Headers, SPIRV-Tools and Vulkan: the system's, or else those under the prefix SPVFIT_SDK.

if(SPVFIT_SDK AND EXISTS ${SPVFIT_SDK})
  set(SPIRV-Headers_DIR ${SPVFIT_SDK}/share/cmake/SPIRV-Headers)
  set(SPIRV-Tools_DIR ${SPVFIT_SDK}/lib/cmake/SPIRV-Tools)
  set(SPIRV-Tools-opt_DIR ${SPVFIT_SDK}/lib/cmake/SPIRV-Tools-opt)
  set(Vulkan_INCLUDE_DIR ${SPVFIT_SDK}/include)
  set(SPVFIT_HAS_SDK ON)
  # The assertions in its headers would name it in the installed programs.
  add_compile_options($<$<CXX_COMPILER_ID:Clang,GNU>:-fmacro-prefix-map=${SPVFIT_SDK}=sdk>)
endif()

find_package(SPIRV-Headers REQUIRED CONFIG)

# The run-time libraries call Vulkan only through pointers, so they need no loader.
if(SPVFIT_RUNTIME_ONLY)
  find_path(Vulkan_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)
  if(NOT TARGET Vulkan::Headers)
    add_library(Vulkan::Headers INTERFACE IMPORTED)
    target_include_directories(Vulkan::Headers INTERFACE ${Vulkan_INCLUDE_DIR})
  endif()
else()
  find_package(Vulkan REQUIRED)
endif()

if(NOT SPVFIT_VALIDATOR)
  return()
endif()
find_package(SPIRV-Tools REQUIRED CONFIG)
if(TARGET SPIRV-Tools-static)
  set(SPVFIT_SPIRV_TOOLS SPIRV-Tools-static)
elseif(NOT SPVFIT_HAS_SDK)
  set(SPVFIT_SPIRV_TOOLS SPIRV-Tools-shared)
else()
  # The SDK may go once spvfit is installed, so its shared library is copied along, to lib/spvfit.
  get_target_property(original SPIRV-Tools-shared LOCATION)
  cmake_path(GET original FILENAME name)
  set(SPVFIT_BUNDLED_LIBRARY ${PROJECT_BINARY_DIR}/lib/spvfit/${name})
  configure_file(${original} ${SPVFIT_BUNDLED_LIBRARY} COPYONLY)
  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
  set(SPVFIT_SPIRV_TOOLS $<BUILD_INTERFACE:${SPVFIT_BUNDLED_LIBRARY}>
    $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${libraries}/spvfit/${name}>)
  list(APPEND CMAKE_INSTALL_RPATH $ORIGIN/spvfit $ORIGIN/../lib/spvfit $ORIGIN/../${libraries}/spvfit)
  list(REMOVE_DUPLICATES CMAKE_INSTALL_RPATH)
endif()
