include_guard(GLOBAL)

# PoCL takes about 15 s to compile the kernels, so tests share them, and one copy serves every work-group size.
function(bitdose_share_kernels test)
  set(cache ${PROJECT_BINARY_DIR}/kernel-cache)
  set_property(TEST ${test} APPEND PROPERTY
    ENVIRONMENT XDG_CACHE_HOME=${cache} POCL_CACHE_DIR=${cache}/pocl POCL_WORK_GROUP_SPECIALIZATION=0 ${ARGN})
  set_tests_properties(${test} PROPERTIES TIMEOUT 600)
  if(test STREQUAL "pins_opencl")
    set_tests_properties(${test} PROPERTIES FIXTURES_SETUP kernels)
  else()
    set_property(TEST ${test} APPEND PROPERTY FIXTURES_REQUIRED kernels)
  endif()
endfunction()

# Runs a suite or a case of test_PROGRAM in a process of its own. What follows is added to its environment.
function(bitdose_add_lone_test program path)
  string(REPLACE / _ name ${path})
  add_test(NAME ${name} COMMAND test_${program} --log_level=message --run_test=${path})
  bitdose_share_kernels(${name} ${ARGN})
endfunction()
