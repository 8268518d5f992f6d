// Scan files of a made-up beam, in each format.
#pragma once

#include <fmt/core.h>

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <string>

#include "clinic/base/failure.hpp"
#include "support/refusal_checks.hpp"

namespace bitdose::test {

inline double made_up_depth_dose(double depth_mm) {
    return 110 * (1 - 0.6 * std::exp(-depth_mm / 4)) * std::exp(-depth_mm / 200);
}

inline double made_up_profile(double position_mm, double edge_mm) {
    return 3 + 97 / (1 + std::exp((std::abs(position_mm) - edge_mm) / 2));
}

/// Of a square field at SSD 1000: a depth dose to 80 mm, or else a profile. `keys` replace those that it would have.
inline std::string ptw_block(double field_mm, double depth_mm, const std::string& keys = "", double shift_mm = 0) {
    std::string text = fmt::format(
        "\tBEGIN_SCAN 1\n\t\tLINAC=LA1\n\t\tMODALITY=X\n\t\tENERGY=6.00\n\t\tSSD=1000.00\n\t\tFIELD_INPLANE={0}\n"
        "\t\tFIELD_CROSSPLANE={0}\n\t\tDETECTOR=THIMBLE_CHAMBER\n\t\tDETECTOR_RADIUS=1.5\n\t\tSCAN_DEPTH={1}\n"
        "\t\tSCAN_CURVETYPE={2}\n{3}\n\t\tBEGIN_DATA\n",
        field_mm, depth_mm, depth_mm == 0 ? "PDD" : "CROSSPLANE_PROFILE", keys);
    const double edge_mm = field_mm / 2 * (1 + depth_mm / 1000);
    for (int i = -40; i <= 40; ++i) {
        const double position_mm = depth_mm == 0 ? i + 40 : i * std::ceil(edge_mm / 25);
        const double dose =
            depth_mm == 0 ? made_up_depth_dose(position_mm) : made_up_profile(position_mm - shift_mm, edge_mm);
        text += fmt::format("\t\t\t{:.2f}\t\t{:.4E}\t\t3.6\n", position_mm, dose);
    }
    return text + "\t\tEND_DATA\n\tEND_SCAN 1\n";
}

inline std::string ptw_file(const std::string& blocks) { return "BEGIN_SCAN_DATA\n" + blocks + "END_SCAN_DATA\n"; }

/// A profile at depth 100 along the file's X.
inline std::string iba_file(double field_mm, const std::string& keys = "") {
    std::string text = fmt::format(
        ":MSR 1 # count\n%VNR 1.0\n%SCN PRO\n%FSZ {0}\t{0}\n%BMT PHO 6.0\n%SSD 1000\n%PTS 81\n{1}\n", field_mm, keys);
    for (int i = 40; i >= -40; --i) {
        const double position_mm = i * field_mm / 50;
        text += fmt::format("= {:.1f} 0.0 100.0 {:.1f}\n", position_mm, made_up_profile(position_mm, 0.55 * field_mm));
    }
    return text + ":EOM\n:EOF\n";
}

template <class Work>
void check_refused(const Work& work, const std::string& part) {
    check_contains(message_of<clinic::Failure>(work), part);
}

}  // namespace bitdose::test
