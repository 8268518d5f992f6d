cmake_minimum_required(VERSION 3.22)
project(depth_dose_fortran LANGUAGES Fortran)

if(NOT TARGET bitdose::fortran)
  find_package(bitdose CONFIG REQUIRED)
endif()

add_executable(depth_dose_fortran depth_dose.f90)
target_link_libraries(depth_dose_fortran PRIVATE bitdose::fortran)
