# Installs, moves the prefix and runs the example from there; and checks what the clinic library exports.
set(scratch ${BUILD}/installed-test)
file(REMOVE_RECURSE ${scratch})
execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --prefix ${scratch}/first COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${scratch}/first ${scratch}/moved)
execute_process(
  COMMAND ${scratch}/moved/bin/bitdose run ${SOURCE}/examples/water.json --devices cpu --histories 1000
          --out ${scratch}/dose.mha
  COMMAND_ERROR_IS_FATAL ANY)

file(GLOB_RECURSE library ${scratch}/moved/libbitdose_clinic.so)
execute_process(COMMAND ${NM} --dynamic --defined-only ${library} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "[0-9a-f]+ [AT] (bitdose|BITDOSE)_[^\n]*\n" "" others "${symbols}")
if(NOT symbols MATCHES bitdose_job_file_read OR NOT others STREQUAL "")
  message(FATAL_ERROR "${library} should export bitdose_* and nothing else, but has:\n${symbols}")
endif()
file(REMOVE_RECURSE ${scratch})
