bitdose_add_test(gamma SOURCES gamma_test.cpp dicom_test.cpp LIBRARIES bitdose_clinic_parts)

add_test(NAME dose_files WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND ${BITDOSE_TEST_PYTHON} -B -m pytest . --build ${PROJECT_BINARY_DIR} --shared ${BITDOSE_SHARED_FOLDER})
set_tests_properties(dose_files PROPERTIES TIMEOUT 300)
