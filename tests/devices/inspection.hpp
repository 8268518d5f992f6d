// Included before transport's own source, to make the CPU target that shows each result to the tests.
#pragma once

namespace bitdose::test {

/// Each returns its argument, and notes one on which devices might disagree.
float inspect_result(float value);
float inspect_conversion(float value);

}  // namespace bitdose::test

#define BITDOSE_INSPECT_RESULT ::bitdose::test::inspect_result
#define BITDOSE_INSPECT_CONVERSION ::bitdose::test::inspect_conversion
