bitdose_add_test(job_model SOURCES iec61217_test.cpp job_test.cpp LIBRARIES bitdose_model)
