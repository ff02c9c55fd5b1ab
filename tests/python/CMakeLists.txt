if(SYLVITE_PYTHON)
  sylvite_add_pytest(python PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
