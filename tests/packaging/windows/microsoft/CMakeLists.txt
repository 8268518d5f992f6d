# A Visual C++ user's project. Each header is also compiled by itself, as C and as C++.
cmake_minimum_required(VERSION 3.22)
project(microsoft C CXX)
find_package(bitdose CONFIG REQUIRED COMPONENTS clinic)
add_compile_options(/W4 /WX /permissive- -Wpedantic -Wno-language-extension-token)

add_custom_command(OUTPUT msvcrt.lib VERBATIM
  COMMAND llvm-dlltool-14 -m i386:x86-64 -d ${PROJECT_SOURCE_DIR}/msvcrt.def -l msvcrt.lib)
add_custom_target(c_library DEPENDS msvcrt.lib)

get_target_property(includes bitdose::bitdose INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE headers RELATIVE ${includes} ${includes}/*.h)
foreach(ending c cpp)
  configure_file(host.c host.${ending} COPYONLY)
  add_executable(host_${ending} ${PROJECT_BINARY_DIR}/host.${ending})
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.${ending} CONTENT "#include <${header}>\n")
    target_sources(host_${ending} PRIVATE ${PROJECT_BINARY_DIR}/${header}.${ending})
  endforeach()
  target_link_libraries(host_${ending} PRIVATE bitdose::clinic ${PROJECT_BINARY_DIR}/msvcrt.lib)
  set_target_properties(host_${ending} PROPERTIES NO_SYSTEM_FROM_IMPORTED ON) # or the headers' warnings would not show
  add_dependencies(host_${ending} c_library)
endforeach()
# A host's other calling convention and packing must change nothing.
target_compile_options(host_cpp PRIVATE /Gz /Zp1)
