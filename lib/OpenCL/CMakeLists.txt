add_spvfit_library(OpenCL
  SOURCES
    AtomicBuiltins.cpp
    Builtins.cpp
    ConversionBuiltins.cpp
    Frontend.cpp
    IntegerBuiltins.cpp
    MathBuiltins.cpp
    RelationalBuiltins.cpp
    StoredAddresses.cpp
    WorkItemBuiltins.cpp
    Writer.cpp
  PUBLIC spvfit::LLVM
  PRIVATE ${SPVFIT_CLANG_LIBRARY})
set_source_files_properties(Frontend.cpp PROPERTIES
  COMPILE_DEFINITIONS SPVFIT_CLANG_HEADERS="${SPVFIT_CLANG_HEADERS}")
spvfit_precompile_llvm(spvfitOpenCL)
