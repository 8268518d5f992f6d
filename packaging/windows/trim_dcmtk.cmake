# Included in DCMTK's project. Its libraries are cut to what reads and writes files, codes JPEG and receives,
# and the standard headers are compiled once. A source that is missing here shows as an undefined symbol.
set(CMAKE_CROSSCOMPILING OFF) # or it would start Wine, for tests of the compiler that DCMTK_NO_TRY_RUN leaves out

function(filter_sources target mode names)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources ${mode} REGEX "^(${names})\\.cc?$")
  set_target_properties(${target} PROPERTIES SOURCES "${sources}" OPTIMIZE_DEPENDENCIES ON)
endfunction()

function(trim_dcmtk)
  filter_sources(ofstd EXCLUDE "ofxml")
  filter_sources(dcmdata EXCLUDE "cmdlnarg|dcdatutl|dcddirif|dcencdoc|dcfilter|dcpath|dcrle.*|xml2dcm")
  filter_sources(dcmjpeg INCLUDE "djcparam|djdijg12|djdijg16|djeijg8|djutils")
  filter_sources(dcmjpls EXCLUDE "djcodece|djencode|djdecode")
  filter_sources(dcmnet EXCLUDE "dcasccf.|dccf.*|dfindscu|dim(cancl|find|get|move)|dstorsc.|scp.*|scu")
  foreach(header algorithm fstream iomanip iostream sstream)
    foreach(part ofstd oflog dcmdata dcmnet)
      target_precompile_headers(${part} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>)
    endforeach()
  endforeach()
endfunction()

cmake_language(DEFER CALL trim_dcmtk)
