bitdose_add_test(cli SOURCES run_test.cpp split_run_test.cpp)
add_dependencies(test_cli bitdose_cli)
target_compile_definitions(test_cli PRIVATE BITDOSE_PROGRAM="$<TARGET_FILE:bitdose_cli>")
set_tests_properties(cli PROPERTIES TIMEOUT 600)

if(TARGET bitdose_mpi)
  add_dependencies(test_cli bitdose_mpi)
  target_compile_definitions(test_cli PRIVATE
    BITDOSE_MPI_PROGRAM="$<TARGET_FILE:bitdose_mpi>" BITDOSE_MPI_LAUNCHER="${MPIEXEC_EXECUTABLE}")
endif()
