include(scattering.cmake)
