add_subdirectory(jpeg)
