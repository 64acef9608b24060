add_spvfit_library(Runtime
  SOURCES
    BuiltInProfiles.cpp
    ChooseDevice.cpp
    Dispatch.cpp
    ParseProfile.cpp
    VulkanFeatures.cpp
  PUBLIC spvfit::SPIRV Vulkan::Headers
  PRIVATE nlohmann_json::nlohmann_json)
