# What find_package and pkg-config read. Each file finds the prefix from its own place, so the prefix may be moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bitdose)
install(EXPORT bitdose_targets NAMESPACE bitdose:: FILE bitdoseTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(bitdoseConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/bitdoseConfig.cmake ${PROJECT_BINARY_DIR}/bitdoseConfigVersion.cmake DESTINATION ${package_folder})

function(bitdose_install_pkg_config name library description requires)
  file(RELATIVE_PATH includes_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/library.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# What follows the destination goes to install().
function(bitdose_install_examples destination)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${destination} ${ARGN}
    REGEX "/examples/(.*/)?(__pycache__|bin|build|obj)$" EXCLUDE)
endfunction()

bitdose_install_pkg_config(bitdose bitdose "${PROJECT_DESCRIPTION}" "")
if(BITDOSE_BUILD_CLINIC)
  bitdose_install_pkg_config(bitdose-clinic bitdose_clinic "Files, plan checks and commissioning for bitdose"
    "bitdose >= ${PROJECT_VERSION}")
  install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/bitdose)
  install(FILES examples/CLINIC.json DESTINATION ${CMAKE_INSTALL_DATADIR}/bitdose)
  bitdose_install_examples(${CMAKE_INSTALL_DATADIR}/bitdose)
endif()

install(FILES LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/bitdose)
