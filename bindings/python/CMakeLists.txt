# The component "python": what a wheel holds besides the Python sources. The program and the module load the same files.
set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS bitdose bitdose_clinic bitdose_cli
  RUNTIME DESTINATION bitdose/bin ${in_wheel}
  LIBRARY DESTINATION bitdose/lib ${in_wheel} NAMELINK_SKIP)
if(NOT WIN32)
  # A wheel cannot hold links, so each library takes the name by which it is loaded.
  foreach(library bitdose bitdose_clinic)
    set(folder "\${CMAKE_INSTALL_PREFIX}/bitdose/lib")
    install(CODE "file(RENAME \"${folder}/$<TARGET_FILE_NAME:${library}>\" \"${folder}/$<TARGET_SONAME_FILE_NAME:${library}>\")"
      ${in_wheel})
  endforeach()
  install(FILES ${DCMTK_DICTIONARY} DESTINATION bitdose RENAME dicom.dic ${in_wheel}) # Windows's DCMTK has it built in
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/schemas DESTINATION bitdose ${in_wheel})

if(NOT SKBUILD)
  set(SKBUILD_DATA_DIR bitdose-${PROJECT_VERSION}.data/data)
endif()
bitdose_install_examples(${SKBUILD_DATA_DIR}/share/bitdose ${in_wheel})
