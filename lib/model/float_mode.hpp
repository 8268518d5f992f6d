// The floating-point mode that equal bits need.
#pragma once

#include <cfenv>

namespace bitdose {

/// Rounds to nearest, keeps denormals and masks traps on this thread, then restores the host's mode and flags.
/// Every entry point, and every task that a oneTBB worker may run, holds one while it computes.
class StrictFloatMode {
public:
    StrictFloatMode() {
        std::fegetenv(&saved_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~StrictFloatMode() { std::fesetenv(&saved_); }
    StrictFloatMode(const StrictFloatMode&) = delete;
    StrictFloatMode& operator=(const StrictFloatMode&) = delete;

private:
    std::fenv_t saved_{};
};

}  // namespace bitdose
