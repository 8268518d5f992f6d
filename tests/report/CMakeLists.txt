bitdose_add_test(report SOURCES drawing_test.cpp LIBRARIES bitdose_clinic_parts)

add_executable(write_made_up_pages write_made_up_pages.cpp)
target_link_libraries(write_made_up_pages PRIVATE bitdose_clinic_parts)
target_compile_options(write_made_up_pages PRIVATE $<$<CONFIG:Release>:-O1>)

set(suite_environment BITDOSE_PROGRAM=$<TARGET_FILE:bitdose_cli> BITDOSE_PAGE_WRITER=$<TARGET_FILE:write_made_up_pages>
  PYTHONPATH=${PROJECT_SOURCE_DIR}/examples/qa:${PROJECT_SOURCE_DIR}/tests/support)
foreach(suite browser pdf plot)
  add_test(NAME report_${suite} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${BITDOSE_TEST_PYTHON} -B -m pytest -q -ra --tb=short -p no:cacheprovider ${suite}_test.py)
  set_tests_properties(report_${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in " TIMEOUT 300
    ENVIRONMENT "${suite_environment}")
endforeach()
