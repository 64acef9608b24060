add_subdirectory(Core)
