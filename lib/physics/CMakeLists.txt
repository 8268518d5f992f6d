include(atoms.cmake)
include(scattering.cmake)

bitdose_add_layer(bitdose_physics
  cells.cpp electron_tables.cpp field_tables.cpp fine_zone.cpp knock_on.cpp linac_tables.cpp majorants.cpp
  pages.cpp photon_tables.cpp plan.cpp quantiles.cpp settings.cpp slowing.cpp source_summary.cpp source_tables.cpp table_block.cpp voxel_boxes.cpp)
target_link_libraries(bitdose_physics PUBLIC bitdose_scattering bitdose_atoms bitdose_model)
