set(BITDOSE_TEST_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, pycparser, NumPy, pydicom and Matplotlib")

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/c examples/c)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/fortran examples/fortran)
  add_library(fortran_modules STATIC)
  target_link_libraries(fortran_modules PRIVATE bitdose::fortran_clinic PUBLIC bitdose::clinic)
  target_compile_options(fortran_modules PUBLIC
    $<$<Fortran_COMPILER_ID:GNU>:-O0 -std=f2008 -Wall -Wextra -Wno-maybe-uninitialized -fcheck=bounds,pointer>)
  foreach(name binding channels clinic)
    add_executable(${name}_test_fortran ${name}_test.f90)
    target_link_libraries(${name}_test_fortran PRIVATE fortran_modules)
  endforeach()
endif()

# A suite whose tools are absent skips as a whole, and CTest lists it.
foreach(suite headers channels engine job_hash python python_clinic objects python_values simpleitk fortran mono dotnet
    eclipse)
  add_test(NAME bindings_${suite} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${BITDOSE_TEST_PYTHON} -B -m pytest --build=${PROJECT_BINARY_DIR} ${suite}_test.py)
  set_tests_properties(bindings_${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in " TIMEOUT 300)
endforeach()
