# The library exports the functions of its headers, each with a version, and nothing else.
execute_process(COMMAND ${NM} --dynamic --defined-only --format=posix ${LIBRARY}
  OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE " [^\n]*" "" table "${table}")
string(REGEX MATCHALL "[^\n]+" exported "${table}")
list(FILTER exported EXCLUDE REGEX "^BITDOSE_")
list(TRANSFORM exported REPLACE "@@BITDOSE_.*" "(")

file(GLOB headers ${HEADERS}/*.h)
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\nBITDOSE_API [^(]*\\(" declarations "${text}")
  list(TRANSFORM declarations REPLACE ".* " "")
  list(APPEND declared ${declarations})
endforeach()

list(SORT exported)
list(SORT declared)
if(NOT exported STREQUAL declared)
  message(FATAL_ERROR "exported: ${exported}\ndeclared: ${declared}")
endif()
