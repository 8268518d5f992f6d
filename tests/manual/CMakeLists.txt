set(environment BITDOSE=${PROJECT_BINARY_DIR}/bin/bitdose MKDOCS=${PROJECT_BINARY_DIR}/manual-tools/bin/mkdocs
  LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/lib/api:${PROJECT_BINARY_DIR}/lib/clinic PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support)

file(GLOB suites CONFIGURE_DEPENDS *_test.py)
foreach(suite IN LISTS suites)
  string(REGEX REPLACE ".*/(.*)_test\\.py" "\\1" name ${suite})
  add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${BITDOSE_TEST_PYTHON} -B -m pytest -p no:cacheprovider -q ${suite})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()
