# The clinic library's own tests, against the installed Windows DLLs. Those on real CTs need a POSIX shell, and skip.
cmake_minimum_required(VERSION 3.22)
project(windows C CXX)
set(CMAKE_CXX_STANDARD 20)
get_filename_component(tests ../.. ABSOLUTE)
find_package(bitdose CONFIG REQUIRED)

# Boost.Test needs no library, but Linux's other headers must stay out of sight.
file(CREATE_LINK /usr/include/boost ${PROJECT_BINARY_DIR}/boost SYMBOLIC)
file(CONFIGURE OUTPUT main.cpp CONTENT "#define BOOST_TEST_MODULE bitdose\n#include <boost/test/included/unit_test.hpp>\n")

add_executable(test_clinic main.cpp ${tests}/clinic/ct_test.cpp ${tests}/clinic/job_file_test.cpp
  ${tests}/clinic/plain_c.c)
target_include_directories(test_clinic SYSTEM PRIVATE ${PROJECT_BINARY_DIR} ${tests})
target_compile_definitions(test_clinic PRIVATE
  BITDOSE_SHARED_FOLDER="absent" BITDOSE_SOURCE_FOLDER="Z:${tests}/..")
target_link_libraries(test_clinic PRIVATE bitdose::clinic)

add_subdirectory(../host host)
# Threads take their stack's size from the host's program, and 256 KiB is the least in common use.
target_link_options(job_hash PRIVATE LINKER:--stack,262144)

add_executable(unload unload.c)
target_include_directories(unload PRIVATE $<TARGET_PROPERTY:bitdose::bitdose,INTERFACE_INCLUDE_DIRECTORIES>)

add_executable(ending_threads ending_threads.c)
target_link_libraries(ending_threads PRIVATE bitdose::clinic)

add_executable(file_version file_version.c)
target_link_libraries(file_version PRIVATE version)
