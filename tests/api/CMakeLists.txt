bitdose_add_test(api SOURCES interface_test.cpp mock_backend.cpp LIBRARIES bitdose_api bitdose_mock_device)
bitdose_add_test(api_allocation SOURCES allocation_test.cpp mock_backend.cpp LIBRARIES bitdose_api bitdose_mock_device)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_test(NAME api_exports COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:bitdose>
    -DHEADERS=${PROJECT_SOURCE_DIR}/include/bitdose -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)
endif()
