find_package(Threads REQUIRED)

bitdose_add_layer(bitdose_schedule
  balance.cpp device_thread.cpp dispatcher.cpp dose.cpp engine.cpp foreman.cpp graph.cpp merge.cpp monitor.cpp reducer.cpp result.cpp
  rounds.cpp run.cpp sequencer.cpp settings.cpp speed.cpp stage.cpp stored_state.cpp sums.cpp)
target_link_libraries(bitdose_schedule PUBLIC bitdose_model PRIVATE TBB::tbb Threads::Threads)
target_compile_definitions(bitdose_schedule PRIVATE BITDOSE_RELEASE="${PROJECT_VERSION}")
