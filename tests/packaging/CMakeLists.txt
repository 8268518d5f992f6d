if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(Python3 3.11 REQUIRED)

add_test(NAME abi COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/packaging/abi/abi.py check
  $<TARGET_FILE:bitdose> $<TARGET_FILE:bitdose_clinic>)
add_test(NAME abi_rules COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/abi_test.py $<TARGET_FILE:bitdose>)

add_test(NAME package_installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR})
if(BITDOSE_DPKG_SHLIBDEPS)
  add_test(NAME package_archives COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/archives.sh ${PROJECT_BINARY_DIR})
endif()
