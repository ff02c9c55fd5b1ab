# A relocatable prefix, and CPack's archive of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sylvite)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Installs <name>.pc, which finds the prefix from its own place.
function(sylvite_install_pkgconfig name libraries)
  file(RELATIVE_PATH includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/sylvite.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${pkgconfig_dir})
endfunction()

install(TARGETS sylvite EXPORT sylvite INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(APPLE)
  sylvite_install_pkgconfig(sylvite -lsylvite)
else()
  sylvite_install_pkgconfig(sylvite "-Wl,--gc-sections -l:libsylvite.a -lstdc++ -lm -lpthread -ldl")
endif()
if(TARGET sylvite_shared)
  install(TARGETS sylvite_shared EXPORT sylvite INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  sylvite_install_pkgconfig(sylvite-shared -lsylvite)
endif()
if(TARGET sylvite_cli)
  install(TARGETS sylvite_cli)
endif()
install(DIRECTORY runtime/include/sylvite TYPE INCLUDE PATTERN skeleton.* EXCLUDE)
install(FILES LICENSE TYPE DOC)

install(EXPORT sylvite NAMESPACE sylvite:: FILE sylvite-targets.cmake DESTINATION ${package_dir})
configure_package_config_file(cmake/sylvite-config.cmake.in package/sylvite-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(package/sylvite-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_SYSTEM_NAME)
  include(CPack)
endif()
