# A third of the compiler's time on a unit goes to parsing the standard library, so the project's own build precompiles
# it. A build without units does not, and so shows an #include that is missing.
set(bitdose_standard_headers algorithm array atomic chrono cmath filesystem fstream functional map memory mutex numeric
  optional random set span sstream stop_token string thread unordered_map variant vector)

# Makes the target NAME, which holds the standard headers and those that follow, precompiled.
function(bitdose_add_headers name)
  set(headers ${bitdose_standard_headers} ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_precompile_headers(${name} PRIVATE ${headers})
endfunction()

# The target must be compiled as the headers are: at their level of optimisation, and as a library's code.
function(bitdose_use_headers target headers)
  if(BITDOSE_UNITY AND PROJECT_IS_TOP_LEVEL)
    target_precompile_headers(${target} REUSE_FROM ${headers})
    target_compile_options(${target} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
  endif()
endfunction()

bitdose_add_headers(bitdose_engine_headers)
