if(NOT vulkan IN_LIST SYLVITE_BACKENDS OR CMAKE_CROSSCOMPILING)
  return()
endif()

sylvite_add_pytest(spirv SYLVITE_BUILD=${PROJECT_BINARY_DIR} SYLVITE_HOST_BUILD=${SYLVITE_HOST_BUILD})

find_package(Vulkan QUIET)
foreach(op concat jpeg scan sort)
  if(NOT op IN_LIST SYLVITE_OPERATORS OR NOT Vulkan_FOUND)
    return()
  endif()
endforeach()

sylvite_add_test(vulkan_test Vulkan::Vulkan)
sylvite_validate_vulkan(vulkan_test)
# This lets lavapipe run the scan's look-back; see tests/support/waiting_blocks.h.
set_property(TEST vulkan_test APPEND PROPERTY ENVIRONMENT LP_NUM_THREADS=1)

# The layer's silence in the other tests means something only if it speaks up about this race.
add_test(NAME vulkan_validation_is_on
         COMMAND vulkan_test --gtest_also_run_disabled_tests --gtest_filter=*.DISABLED_*)
sylvite_validate_vulkan(vulkan_validation_is_on)
set_tests_properties(vulkan_validation_is_on PROPERTIES FAIL_REGULAR_EXPRESSION ""
                     PASS_REGULAR_EXPRESSION SYNC-HAZARD SKIP_REGULAR_EXPRESSION SKIPPED)

if(TARGET example-vulkan_splats)
  add_test(NAME example_vulkan_splats COMMAND example-vulkan_splats)
  sylvite_validate_vulkan(example_vulkan_splats)
  # Only a machine with no driver gives this error.
  set_tests_properties(example_vulkan_splats PROPERTIES SKIP_REGULAR_EXPRESSION "Vulkan's error -9")
endif()
