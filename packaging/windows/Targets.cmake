# What the DLLs and the program have on Windows alone.

function(bitdose_add_version_resource target file_type description)
  string(REPLACE . , version_numbers ${PROJECT_VERSION}.0)
  file(READ ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/version.rc.in text)
  string(CONFIGURE "${text}" text @ONLY)
  file(GENERATE OUTPUT ${target}_version.rc CONTENT "${text}")
  target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/${target}_version.rc)
endfunction()

# An import library in the format of Microsoft's linker, from the list of exports that GNU's linker writes.
find_program(BITDOSE_LLVM_DLLTOOL NAMES llvm-dlltool llvm-dlltool-14)
function(bitdose_add_microsoft_imports target)
  if(NOT BITDOSE_LLVM_DLLTOOL)
    message(WARNING "There will be no ${target}.lib, since llvm-dlltool is missing")
    return()
  endif()
  set(stem ${PROJECT_BINARY_DIR}/${target})
  target_link_options(${target} PRIVATE LINKER:--output-def,${stem}.def)
  add_custom_command(OUTPUT ${stem}.lib DEPENDS ${target} VERBATIM
    COMMAND ${BITDOSE_LLVM_DLLTOOL} -m i386:x86-64 -d ${stem}.def -D $<TARGET_FILE_NAME:${target}> -l ${stem}.lib)
  add_custom_target(${target}_imports ALL DEPENDS ${stem}.lib)
  install(FILES ${stem}.lib TYPE LIB)
endfunction()

bitdose_add_version_resource(bitdose VFT_DLL "bitdose's Monte Carlo dose engine")
bitdose_add_microsoft_imports(bitdose)
if(BITDOSE_BUILD_CLINIC)
  bitdose_add_version_resource(bitdose_clinic VFT_DLL "bitdose's files, plan checks and commissioning")
  bitdose_add_microsoft_imports(bitdose_clinic)
endif()
if(BITDOSE_BUILD_CLI)
  bitdose_add_version_resource(bitdose_cli VFT_APP "bitdose's command line and service")
endif()

set(BITDOSE_ASSEMBLY "" CACHE FILEPATH "Bitdose.dll, the C# binding, to be installed beside the DLLs")
if(BITDOSE_ASSEMBLY)
  install(FILES ${BITDOSE_ASSEMBLY} TYPE BIN)
endif()
