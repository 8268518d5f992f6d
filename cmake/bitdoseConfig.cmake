# Gives bitdose::bitdose and, where it was built, bitdose::clinic. Each is also a component.
include(${CMAKE_CURRENT_LIST_DIR}/bitdoseTargets.cmake)

# Microsoft's linker takes NAME.lib, which lies beside MinGW's libNAME.dll.a.
foreach(bitdose_target bitdose::bitdose bitdose::clinic)
  if(CMAKE_IMPORT_LIBRARY_SUFFIX STREQUAL .lib AND TARGET ${bitdose_target})
    get_target_property(bitdose_configurations ${bitdose_target} IMPORTED_CONFIGURATIONS)
    foreach(bitdose_configuration IN LISTS bitdose_configurations)
      get_target_property(bitdose_imports ${bitdose_target} IMPORTED_IMPLIB_${bitdose_configuration})
      string(REGEX REPLACE "/lib([a-z_]+)\\.dll\\.a$" "/\\1.lib" bitdose_imports "${bitdose_imports}")
      set_property(TARGET ${bitdose_target} PROPERTY IMPORTED_IMPLIB_${bitdose_configuration} "${bitdose_imports}")
    endforeach()
  endif()
endforeach()

foreach(bitdose_component IN LISTS bitdose_FIND_COMPONENTS)
  if(TARGET bitdose::${bitdose_component})
    set(bitdose_${bitdose_component}_FOUND TRUE)
  elseif(bitdose_FIND_REQUIRED_${bitdose_component})
    set(bitdose_FOUND FALSE)
    set(bitdose_NOT_FOUND_MESSAGE "This bitdose has no component ${bitdose_component}")
  endif()
endforeach()
