add_spvfit_library(Runtime
  SOURCES
    Dispatch.cpp
    VulkanFeatures.cpp
  PUBLIC spvfit::SPIRV Vulkan::Headers
  PRIVATE nlohmann_json::nlohmann_json)
