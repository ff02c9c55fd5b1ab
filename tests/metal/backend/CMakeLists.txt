sylvite_add_test(metal_test)
add_dependencies(metal_test metal-stand-in)
set_property(TEST metal_test PROPERTY ENVIRONMENT
             LD_LIBRARY_PATH=$<TARGET_FILE_DIR:metal-stand-in>)
