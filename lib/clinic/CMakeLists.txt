find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# Debian's GDCMConfig.cmake asks for the files of tools and wrappers that are in other packages.
find_path(GDCM_INCLUDE_DIR gdcmReader.h PATH_SUFFIXES gdcm-3.2 gdcm-3.0 REQUIRED)
foreach(part MSFF DSED Common)
  find_library(GDCM_${part}_LIBRARY gdcm${part} REQUIRED)
  list(APPEND gdcm_libraries ${GDCM_${part}_LIBRARY})
endforeach()

add_library(bitdose_clinic SHARED
  api/boundary.cpp api/checkpoint_file.cpp api/job_file.cpp api/output.cpp
  base/files.cpp base/text.cpp
  formats/ct_series.cpp formats/ct_slice.cpp formats/dicom.cpp formats/dicom_framing.cpp formats/dose_files.cpp
  formats/json_node.cpp formats/table.cpp
  job/beam_keys.cpp job/geometry_keys.cpp job/job_file.cpp job/materials_key.cpp job/phantom_key.cpp
  job/settings_keys.cpp job/source_key.cpp
  phantom/ct_conversion.cpp phantom/curve_table.cpp phantom/density_curve.cpp phantom/phantom.cpp phantom/tissues.cpp
  record/dose_output.cpp record/part_file.cpp record/record.cpp record/record_text.cpp)
add_library(bitdose::clinic ALIAS bitdose_clinic)

target_include_directories(bitdose_clinic
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(bitdose_clinic SYSTEM PRIVATE ${GDCM_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(bitdose_clinic
  PUBLIC bitdose
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json ${gdcm_libraries} ${XXHASH_LIBRARY})
set_target_properties(bitdose_clinic PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} EXPORT_NAME clinic INSTALL_RPATH $ORIGIN
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
target_link_options(bitdose_clinic PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)

install(TARGETS bitdose_clinic EXPORT bitdose_targets)
