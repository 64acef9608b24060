add_executable(fit-to-device fit_to_device.c)
target_link_libraries(fit-to-device PRIVATE spvfit::Shared Vulkan::Vulkan)
