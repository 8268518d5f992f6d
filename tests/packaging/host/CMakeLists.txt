# A user's project in C alone, built against an installed bitdose.
cmake_minimum_required(VERSION 3.22)
project(host C)

foreach(refused "1.0" "0.999" "COMPONENTS;absent")
  find_package(bitdose ${refused} CONFIG QUIET)
  if(bitdose_FOUND)
    message(FATAL_ERROR "find_package(bitdose ${refused}) should fail")
  endif()
endforeach()
find_package(bitdose 0.1 CONFIG REQUIRED COMPONENTS clinic)

add_executable(job_hash job_hash.c)
target_link_libraries(job_hash PRIVATE bitdose::clinic)
