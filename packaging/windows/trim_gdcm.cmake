# Included in GDCM's project. Its largest library is cut to what reads images, and the standard headers are compiled
# once. A source that is missing here shows as an undefined symbol.
function(trim_gdcm)
  set(needed "Bitmap|Pixmap|PixmapReader|Image|ImageHelper|IconImage|StringFilter|DataSetHelper|DirectionCosines")
  string(APPEND needed "|Spacing|Overlay|Curve|PixelFormat|PhotometricInterpretation|.*LookupTable|.*Codec")
  get_target_property(sources gdcmMSFF SOURCES)
  list(FILTER sources INCLUDE REGEX "^gdcm(${needed})\\.cxx$|/gdcmrle/")
  list(REMOVE_ITEM sources gdcmImageApplyLookupTable.cxx gdcmFileDecompressLookupTable.cxx)
  set_target_properties(gdcmMSFF PROPERTIES SOURCES "${sources}")

  foreach(header algorithm fstream iomanip iostream map set sstream vector)
    foreach(part Common DSED IOD DICT MSFF)
      target_precompile_headers(gdcm${part} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>)
    endforeach()
  endforeach()
endfunction()

cmake_language(DEFER CALL trim_gdcm)
