add_spvfit_library(Runtime
  SOURCES
    Devices/BuiltInProfiles.cpp
    Devices/ParseProfile.cpp
    Devices/VulkanFeatures.cpp
    Dispatch/ChooseDevice.cpp
    Dispatch/Dispatch.cpp
  PUBLIC spvfit::SPIRV Vulkan::Headers
  PRIVATE nlohmann_json::nlohmann_json)
