find_package(CLI11 2.1 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)

add_library(bitdose_commands STATIC arguments.cpp commission_command.cpp compare_command.cpp computation.cpp
  convert_command.cpp device_commands.cpp dose_commands.cpp interrupts.cpp machine_command.cpp
  messages.cpp plot_command.cpp program_end.cpp qa_command.cpp qa_verdict.cpp)
target_link_libraries(bitdose_commands PUBLIC bitdose_clinic fmt::fmt PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json
  Threads::Threads)
target_compile_options(bitdose_commands PRIVATE $<$<CONFIG:Release>:-O0>)
if(BITDOSE_BUILD_SERVICE)
  target_sources(bitdose_commands PRIVATE serve_command.cpp)
  target_compile_definitions(bitdose_commands PRIVATE BITDOSE_HAS_SERVICE)
  target_link_libraries(bitdose_commands PRIVATE bitdose_service)
endif()

file(RELATIVE_PATH libraries_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

# A program in the build tree's bin folder, and in the installed one.
function(bitdose_add_program target name source)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE bitdose_commands ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    INSTALL_RPATH $ORIGIN/${libraries_from_programs})
  if(MINGW)
    target_sources(${target} PRIVATE windows/console.cpp windows/utf8.rc)
  endif()
endfunction()

bitdose_add_program(bitdose_cli bitdose main.cpp)
install(TARGETS bitdose_cli)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_sources(bitdose_cli PRIVATE large_pages.cpp)
endif()

option(BITDOSE_WITH_MPI "Build bitdose-mpi where MPI is found" ON)
if(BITDOSE_WITH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
  if(MPI_CXX_FOUND)
    bitdose_add_program(bitdose_mpi bitdose-mpi mpi_main.cpp MPI::MPI_CXX)
    install(TARGETS bitdose_mpi COMPONENT mpi)
  endif()
endif()
