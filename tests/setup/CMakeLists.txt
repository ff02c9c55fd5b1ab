if(NOT CMAKE_CROSSCOMPILING)
  sylvite_add_pytest(setup CMAKE_COMMAND=${CMAKE_COMMAND})
endif()
