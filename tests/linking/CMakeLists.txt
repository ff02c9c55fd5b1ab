if(CMAKE_CROSSCOMPILING OR SYLVITE_HOST_BUILD OR NOT SYLVITE_INSTALL)
  return()
endif()
# It builds the manual's examples.
sylvite_add_pytest(linking SYLVITE_BUILD=${PROJECT_BINARY_DIR}
                   PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/docs)
