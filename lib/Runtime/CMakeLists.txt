add_spvfit_library(Runtime
  SOURCES
    Dispatch.cpp
    VulkanFeatures.cpp
  PUBLIC spvfit::Core Vulkan::Headers
  PRIVATE nlohmann_json::nlohmann_json)
