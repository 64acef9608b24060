# LLVM's shared library with its headers. The build and the installed package both use this.
if(NOT TARGET spvfit::SharedLLVM)
  add_library(spvfit::SharedLLVM INTERFACE IMPORTED)
  target_include_directories(spvfit::SharedLLVM INTERFACE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(spvfit::SharedLLVM INTERFACE LLVM)
endif()
