find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# Debian's DCMTKConfig.cmake and OpenJPEGConfig.cmake ask for the files of tools that are in other packages.
find_path(DCMTK_INCLUDE_DIR dcmtk/dcmdata/dcitem.h REQUIRED)
foreach(part dcmjpeg dcmjpls dcmdata oflog ofstd)
  find_library(DCMTK_${part}_LIBRARY ${part} REQUIRED)
  list(APPEND dcmtk_libraries ${DCMTK_${part}_LIBRARY})
endforeach()
include(io/dicom/Tags.cmake)
find_path(OPENJPEG_INCLUDE_DIR openjpeg.h PATH_SUFFIXES openjpeg-2.5 REQUIRED)
find_library(OPENJPEG_LIBRARY openjp2 REQUIRED)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_package(LibArchive 3.2 REQUIRED)
find_path(CAIRO_INCLUDE_DIR cairo.h PATH_SUFFIXES cairo REQUIRED)
find_library(CAIRO_LIBRARY cairo REQUIRED)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  find_path(FONTCONFIG_INCLUDE_DIR fontconfig/fontconfig.h REQUIRED)
  find_library(FONTCONFIG_LIBRARY fontconfig REQUIRED)
endif()

add_compile_options($<$<CONFIG:Release>:-O2>)

# Tests link this archive, to reach what the library hides.
file(GLOB_RECURSE clinic_sources CONFIGURE_DEPENDS *.cpp)
include(io/machine/generic/Embed.cmake)
add_library(bitdose_clinic_parts STATIC ${clinic_sources} ${generic_machines_source})
target_include_directories(bitdose_clinic_parts PUBLIC ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(bitdose_clinic_parts SYSTEM PUBLIC ${dicom_tags_folder}
  PRIVATE ${CAIRO_INCLUDE_DIR} ${DCMTK_INCLUDE_DIR} ${FONTCONFIG_INCLUDE_DIR} ${OPENJPEG_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(bitdose_clinic_parts PRIVATE $<$<PLATFORM_ID:Windows>:LIBARCHIVE_STATIC OPJ_STATIC>)
target_link_libraries(bitdose_clinic_parts
  PUBLIC bitdose bitdose_support fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE Eigen3::Eigen LibArchive::LibArchive TBB::tbb ZLIB::ZLIB ${CAIRO_LIBRARY} ${dcmtk_libraries}
    ${OPENJPEG_LIBRARY} ${XXHASH_LIBRARY} ${FONTCONFIG_LIBRARY} ${CMAKE_DL_LIBS})
bitdose_add_headers(bitdose_clinic_headers fmt/format.h)
target_link_libraries(bitdose_clinic_headers PRIVATE fmt::fmt)
bitdose_use_headers(bitdose_clinic_parts bitdose_clinic_headers)

add_library(bitdose_clinic SHARED $<TARGET_OBJECTS:bitdose_clinic_parts>)
add_library(bitdose::clinic ALIAS bitdose_clinic)

target_include_directories(bitdose_clinic
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(bitdose_clinic PUBLIC bitdose PRIVATE bitdose_clinic_parts)
set_target_properties(bitdose_clinic PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} EXPORT_NAME clinic INSTALL_RPATH $ORIGIN
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
target_link_options(bitdose_clinic PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)

install(TARGETS bitdose_clinic EXPORT bitdose_targets)
