sylvite_add_test(scan_test)
# This lets lavapipe run the look-back; see tests/support/waiting_blocks.h.
set_property(TEST scan_test_vulkan APPEND PROPERTY ENVIRONMENT LP_NUM_THREADS=1)
