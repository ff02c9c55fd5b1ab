if(NOT SYLVITE_TUNER)
  return()
endif()

add_subdirectory(unit)
sylvite_add_plain_generator(faulty_generator faulty_generator.cpp)
