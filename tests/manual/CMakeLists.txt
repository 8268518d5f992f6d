add_test(NAME manual WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND ${BITDOSE_TEST_PYTHON} -B -m pytest -p no:cacheprovider -q manual_test.py)
set_tests_properties(manual PROPERTIES ENVIRONMENT "BITDOSE=${PROJECT_BINARY_DIR}/bin/bitdose")
