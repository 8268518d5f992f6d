# Gives bitdose::bitdose and, where it was built, bitdose::clinic. Each is also a component.
include(${CMAKE_CURRENT_LIST_DIR}/bitdoseTargets.cmake)

foreach(bitdose_component IN LISTS bitdose_FIND_COMPONENTS)
  if(TARGET bitdose::${bitdose_component})
    set(bitdose_${bitdose_component}_FOUND TRUE)
  elseif(bitdose_FIND_REQUIRED_${bitdose_component})
    set(bitdose_FOUND FALSE)
    set(bitdose_NOT_FOUND_MESSAGE "This bitdose has no component ${bitdose_component}")
  endif()
endforeach()
