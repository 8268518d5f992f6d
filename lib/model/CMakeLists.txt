# Repeatable arithmetic and parallel loops. They hold no state, and the clinic library has a copy of its own.
set(basics portable_math.cpp tasks.cpp vector.cpp)
bitdose_add_layer(bitdose_basics ${basics})
target_link_libraries(bitdose_basics PRIVATE TBB::tbb)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${basics})
bitdose_add_layer(bitdose_model ${sources})

find_path(BITDOSE_XXHASH_FOLDER xxhash.h REQUIRED)
target_include_directories(bitdose_model SYSTEM PRIVATE ${BITDOSE_XXHASH_FOLDER})
target_link_libraries(bitdose_model PUBLIC bitdose_basics PRIVATE TBB::tbb)
