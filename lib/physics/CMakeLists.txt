include(atoms.cmake)
include(scattering.cmake)
