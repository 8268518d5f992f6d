# Writes OUTPUT, a C++ file that holds the OpenCL program as one text, with its includes from ROOT put in place.
file(READ ${ROOT}/lib/devices/opencl/program.cl text)
while(text MATCHES "#include \"([^\"]+)\"")
  file(READ ${ROOT}/${CMAKE_MATCH_1} included)
  string(REPLACE "${CMAKE_MATCH_0}" "${included}" text "${text}")
endwhile()
file(WRITE ${OUTPUT} "namespace bitdose::devices::opencl {
extern const char* const program_text;
const char* const program_text = R\"kernels(${text})kernels\";
}
")
