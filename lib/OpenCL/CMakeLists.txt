add_spvfit_library(OpenCL
  SOURCES
    BackEnd/ImageCalls.cpp
    BackEnd/KernelDeclarations.cpp
    BackEnd/KernelWriter.cpp
    BackEnd/Library.cpp
    BackEnd/MathCalls.cpp
    BackEnd/NamedInstructions.cpp
    BackEnd/WorkItemCalls.cpp
    BackEnd/Writer.cpp
    Builtins/AtomicBuiltins.cpp
    Builtins/Builtins.cpp
    Builtins/ConversionBuiltins.cpp
    Builtins/ImageBuiltins.cpp
    Builtins/IntegerBuiltins.cpp
    Builtins/MathBuiltins.cpp
    Builtins/RelationalBuiltins.cpp
    Builtins/SpirvBuiltins.cpp
    Builtins/SpirvGroupBuiltins.cpp
    Builtins/SubgroupBuiltins.cpp
    Builtins/WorkGroupBuiltins.cpp
    Builtins/WorkItemBuiltins.cpp
    Frontend/Frontend.cpp
  PUBLIC spvfit::LLVM
  PRIVATE ${SPVFIT_CLANG_LIBRARY})
set_source_files_properties(Frontend/Frontend.cpp PROPERTIES
  COMPILE_DEFINITIONS SPVFIT_CLANG_HEADERS="${SPVFIT_CLANG_HEADERS}")
spvfit_precompile_llvm(spvfitOpenCL)

# The names, numbers and operand counts of OpenCL.std, from its grammar.
get_target_property(headers SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_file(SPVFIT_OPENCL_GRAMMAR spirv/unified1/extinst.opencl.std.100.grammar.json
  HINTS ${headers} REQUIRED)
file(READ ${SPVFIT_OPENCL_GRAMMAR} grammar)
string(JSON count LENGTH "${grammar}" instructions)
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
  string(JSON instruction GET "${grammar}" instructions ${index})
  string(JSON name GET "${instruction}" opname)
  string(JSON number GET "${instruction}" opcode)
  string(REGEX MATCHALL IdRef ids "${instruction}")
  list(LENGTH ids numIds)
  string(APPEND entries "{\"${name}\", ${number}, ${numIds}},\n")
endforeach()
file(GENERATE OUTPUT OpenCLStd.inc CONTENT "${entries}")
target_include_directories(spvfitOpenCL PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
