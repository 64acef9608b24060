get_target_property(grammars SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_file(coreGrammar spirv/unified1/spirv.core.grammar.json PATHS ${grammars}
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
cmake_path(GET coreGrammar PARENT_PATH grammars)
add_custom_command(OUTPUT Grammar.inc
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/write_grammar.py ${grammars} Grammar.inc
  DEPENDS write_grammar.py ${coreGrammar}
  VERBATIM)

add_spvfit_library(SPIRV
  SOURCES
    Builder.cpp
    Cleanup.cpp
    Clspv.cpp
    Decoder.cpp
    Grammar.cpp
    Grammar.inc
    Index.cpp
    Module.cpp
    Operands.cpp
    Parse.cpp
    Reflection.cpp
    $<IF:$<BOOL:${SPVFIT_SPIRV_TOOLS}>,Tools.cpp,NoTools.cpp>
  PUBLIC spvfit::Core SPIRV-Headers::SPIRV-Headers
  PRIVATE ${SPVFIT_SPIRV_TOOLS} nlohmann_json::nlohmann_json)
target_include_directories(spvfitSPIRV PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
