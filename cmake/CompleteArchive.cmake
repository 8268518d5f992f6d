# cpack runs this on the installed files, before it packs them.
set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
set(packaging ${CMAKE_CURRENT_LIST_DIR}/../packaging)
if(NOT EXISTS ${prefix}/share/doc/bitdose/NOTICE)
  return() # an archive of the sources
endif()

if(CPACK_GENERATOR STREQUAL DEB)
  file(COPY_FILE ${prefix}/share/doc/bitdose/NOTICE ${prefix}/share/doc/bitdose/copyright)
  if(CPACK_BITDOSE_HAS_SERVICE)
    file(COPY ${packaging}/deb/bitdose.service DESTINATION ${prefix}/lib/systemd/system NO_SOURCE_PERMISSIONS)
    file(COPY ${packaging}/deb/service.conf DESTINATION ${CPACK_TEMPORARY_DIRECTORY}/etc/bitdose NO_SOURCE_PERMISSIONS)
  endif()
endif()

execute_process(COMMAND /usr/bin/python3 -c "import tomllib" RESULT_VARIABLE python_status ERROR_QUIET)
if(EXISTS /usr/bin/dpkg-query AND python_status EQUAL 0)
  execute_process(COMMAND ${packaging}/materials/write_bill.py ${prefix} --build ${CPACK_BITDOSE_BUILD}
    ${CPACK_BITDOSE_BUNDLED} COMMAND_ERROR_IS_FATAL ANY)
else()
  message(WARNING "The archive has no bill of materials, since writing one needs dpkg and Python 3.11")
endif()
