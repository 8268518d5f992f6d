cmake_minimum_required(VERSION 3.22)
project(depth_dose_c LANGUAGES C)

if(NOT TARGET bitdose::bitdose)
  find_package(bitdose CONFIG REQUIRED)
endif()

add_executable(depth_dose_c depth_dose.c)
target_link_libraries(depth_dose_c PRIVATE bitdose::bitdose)
