# A user's project that builds bitdose with itself. It names no build type, and asks for fast and loose arithmetic.
cmake_minimum_required(VERSION 3.22)
project(fetch C Fortran)
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-ffast-math>)

include(FetchContent)
FetchContent_Declare(bitdose GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(bitdose)

if(CMAKE_BUILD_TYPE OR CMAKE_CXX_STANDARD OR TARGET bitdose_cli OR TARGET package)
  message(FATAL_ERROR "bitdose has changed the project that encloses it")
endif()

add_subdirectory(${bitdose_SOURCE_DIR}/examples/c c)
add_subdirectory(${bitdose_SOURCE_DIR}/examples/fortran fortran)
add_executable(job_hash ${bitdose_SOURCE_DIR}/tests/packaging/host/job_hash.c)
target_link_libraries(job_hash PRIVATE bitdose::clinic)
