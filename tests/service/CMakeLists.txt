if(BITDOSE_BUILD_SERVICE)
  add_test(NAME service WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${BITDOSE_TEST_PYTHON} -B -m pytest -p no:cacheprovider -q -rs)
  set_tests_properties(service PROPERTIES TIMEOUT 600 ENVIRONMENT
    "BITDOSE=$<TARGET_FILE:bitdose_cli>;PYTHONPATH=${PROJECT_SOURCE_DIR}/examples/qa:${PROJECT_SOURCE_DIR}/tests/support:${PROJECT_BINARY_DIR}/pynetdicom")
endif()
