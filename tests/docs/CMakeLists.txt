if(NOT CMAKE_CROSSCOMPILING)
  sylvite_add_pytest(docs SYLVITE_BUILD=${PROJECT_BINARY_DIR})
endif()
