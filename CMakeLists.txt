cmake_minimum_required(VERSION 3.22)
project(bitdose VERSION 0.1.0 DESCRIPTION "Monte Carlo radiation dose, equal to the bit on any device" LANGUAGES C CXX)

option(BITDOSE_BUILD_TESTS "Build the tests" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Compiler.cmake)

find_package(TBB REQUIRED)
find_package(OpenCL REQUIRED)

add_subdirectory(lib/model)
add_subdirectory(lib/physics)
add_subdirectory(lib/devices)
add_subdirectory(lib/schedule)
add_subdirectory(lib/api)
add_subdirectory(lib/clinic)
add_subdirectory(bindings/cli)

if(BITDOSE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
