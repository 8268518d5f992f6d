set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  # An enclosing project that names no build type would get an engine that is not optimised.
  add_compile_options($<$<CONFIG:>:-O3>)
  add_compile_definitions($<$<CONFIG:>:NDEBUG>)
endif()

# Equal bits need strict IEEE arithmetic, whatever flags an enclosing project sets.
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-fno-fast-math;-ffp-contract=off;-fno-math-errno;-Wall;-Wextra;-Wshadow>")

if(MINGW)
  # GCC does not align the Windows stack for AVX registers (GCC bug 54412).
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wa,-muse-unaligned-vector-move>)
  add_compile_definitions(BITDOSE_BUILDING)
endif()

# One layer of the engine: a static library whose headers are included as "layer/name.hpp".
function(bitdose_add_layer name)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR})
  bitdose_use_headers(${name} bitdose_engine_headers)
endfunction()
