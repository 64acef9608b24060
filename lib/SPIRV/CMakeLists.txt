add_spvfit_library(SPIRV
  SOURCES
    Builder.cpp
    Cleanup.cpp
    Index.cpp
    Module.cpp
    Operands.cpp
    Parse.cpp
    Reflection.cpp
    Tools.cpp
  PUBLIC spvfit::Core SPIRV-Headers::SPIRV-Headers
  PRIVATE ${SPVFIT_SPIRV_TOOLS} nlohmann_json::nlohmann_json)
