add_spvfit_library(WGSL
  SOURCES
    Counters.cpp
    Declarations.cpp
    Expressions.cpp
    FunctionWriter.cpp
    Lockstep.cpp
    Names.cpp
    Overrides.cpp
    Patterns.cpp
    Placement.cpp
    Statements.cpp
    Uniformity.cpp
    Writer.cpp
  PUBLIC spvfit::Rewrite)
target_precompile_headers(spvfitWGSL REUSE_FROM spvfitRewrite)
