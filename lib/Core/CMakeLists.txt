add_spvfit_library(Core
  SOURCES
    Access.cpp
    Arithmetic.cpp
    Atomic.cpp
    BitCount.cpp
    BitFields.cpp
    Compare.cpp
    Diagnostic.cpp
    Division.cpp
    FloatConversion.cpp
    FloatFields.cpp
    Fold.cpp
    Graph.cpp
    Integer.cpp
    Interpreter.cpp
    KnownBits.cpp
    Lanes.cpp
    Operation.cpp
    Overflow.cpp
    Shift.cpp
    Spelling.cpp
    Subgroup.cpp
    Target.cpp
    Type.cpp
    TypePlan.cpp)
target_precompile_headers(spvfitCore PRIVATE
  <algorithm> <functional> <map> <memory> <span> <string> <unordered_map> <variant> <vector>)
