# Atomic data and cross sections, in double precision.
bitdose_add_layer(bitdose_atoms
  attenuation.cpp bremsstrahlung.cpp form_factors.cpp medium.cpp pair_spectrum.cpp stopping_power.cpp)
target_link_libraries(bitdose_atoms PUBLIC bitdose_model)
