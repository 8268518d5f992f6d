set(BITDOSE_TEST_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, pycparser, NumPy and Matplotlib")

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/c examples/c)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/fortran examples/fortran)
  add_executable(binding_test_fortran binding_test.f90)
  target_link_libraries(binding_test_fortran PRIVATE bitdose::fortran_clinic)
  target_compile_options(binding_test_fortran PRIVATE
    $<$<Fortran_COMPILER_ID:GNU>:-O0 -std=f2008 -Wall -Wextra -Wno-maybe-uninitialized -fcheck=bounds,pointer>)
endif()

# A suite whose tools are absent skips as a whole, and CTest lists it.
foreach(suite headers python fortran mono dotnet)
  add_test(NAME bindings_${suite} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${BITDOSE_TEST_PYTHON} -B -m pytest --build ${PROJECT_BINARY_DIR} ${suite}_test.py)
  set_tests_properties(bindings_${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in " TIMEOUT 300)
endforeach()
