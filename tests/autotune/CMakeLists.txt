if(NOT SYLVITE_TUNER)
  return()
endif()

add_subdirectory(unit)
sylvite_add_plain_generator(faulty_generator faulty_generator.cpp)
sylvite_add_pytest(autotune SYLVITE_BUILD=${PROJECT_BINARY_DIR})
