find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(SQLite3 3.35 REQUIRED)
find_path(MICROHTTPD_INCLUDE_DIR microhttpd.h REQUIRED)
find_library(MICROHTTPD_LIBRARY microhttpd REQUIRED)
find_path(SODIUM_INCLUDE_DIR sodium.h REQUIRED)
find_library(SODIUM_LIBRARY sodium REQUIRED)
find_library(DCMTK_dcmnet_LIBRARY dcmnet REQUIRED)

file(GLOB embedded_files CONFIGURE_DEPENDS schema.sql web/page/*.css web/page/*.html web/page/*.js)
add_custom_command(OUTPUT embedded.cpp DEPENDS Embed.cmake ${embedded_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded_files}" -DOUTPUT=embedded.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake)

file(GLOB_RECURSE service_sources CONFIGURE_DEPENDS *.cpp)
add_library(bitdose_service STATIC ${service_sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_include_directories(bitdose_service PRIVATE . ${PROJECT_SOURCE_DIR}/apps/cli)
target_include_directories(bitdose_service SYSTEM PRIVATE ${DCMTK_INCLUDE_DIR} ${MICROHTTPD_INCLUDE_DIR} ${SODIUM_INCLUDE_DIR})
target_link_libraries(bitdose_service PRIVATE bitdose_clinic fmt::fmt nlohmann_json::nlohmann_json SQLite::SQLite3
  Threads::Threads ${MICROHTTPD_LIBRARY} ${SODIUM_LIBRARY} ${DCMTK_dcmnet_LIBRARY} ${DCMTK_dcmdata_LIBRARY}
  ${DCMTK_oflog_LIBRARY} ${DCMTK_ofstd_LIBRARY} $<$<PLATFORM_ID:Windows>:ws2_32>)
target_compile_definitions(bitdose_service PRIVATE $<$<PLATFORM_ID:Windows>:SODIUM_STATIC>)
target_compile_options(bitdose_service PRIVATE $<$<CONFIG:Release>:-O0>)
