# <op>.cpp becomes example-<op>.
foreach(op IN LISTS SYLVITE_OPERATORS)
  file(GLOB example CONFIGURE_DEPENDS ${op}.cpp)
  if(example)
    add_executable(example-${op} ${example})
    target_link_libraries(example-${op} PRIVATE sylvite::sylvite)
  endif()
endforeach()
