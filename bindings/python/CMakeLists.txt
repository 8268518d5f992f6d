# A wheel cannot hold links, so each library goes in once, under the name by which it is loaded.
foreach(library bitdose bitdose_clinic)
  set_target_properties(${library} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  install(FILES $<TARGET_FILE:${library}> RENAME $<TARGET_SONAME_FILE_NAME:${library}>
    DESTINATION bitdose COMPONENT python)
endforeach()
