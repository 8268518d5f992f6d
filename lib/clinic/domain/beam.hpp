// What a linac is told to do for one beam, whether by a plan or for a measurement.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clinic/domain/geometry.hpp"

namespace bitdose::clinic {

enum class Radiation : std::uint8_t { photon, electron };

/// What chooses among a machine's beam models.
struct BeamKind {
    Radiation radiation = Radiation::photon;
    double nominal_energy = 0;  ///< in MV or MeV
    bool is_filter_free = false;
    std::array<double, 2> applicator_mm{};  ///< for electrons: its field along X and Y, at the isocentre; or 0
    std::string applicator_name{};          ///< as a plan gives it
    std::string fluence_mode{};             ///< in capitals, such as "SRS"; empty for the standard one and for FFF

    bool operator==(const BeamKind&) const = default;
};

enum class WedgeType : std::uint8_t { physical, motorised, dynamic };

/// As a plan names it. The machine has its model.
struct Wedge {
    WedgeType type = WedgeType::physical;
    std::string name{};
    double angle_deg = 0;  ///< nominal; 0 where a motorised one does not say
    /// By IEC 61217: the thin end points to the collimator's +Y at 0, to -X at 90, to -Y at 180 and to +X at 270.
    double orientation_deg = 0;
    double tray_mm = 0;     ///< from the target; or 0
    bool is_swept = false;  ///< of a dynamic one: the control points already hold its moving jaw

    bool operator==(const Wedge&) const = default;
};

/// Where a jaw stands that a beam does not set. It is brought in to the machine's largest field.
inline constexpr double open_jaw_mm = 1000;

/// Positions are along X and Y of IEC 61217, projected to the isocentre.
struct ControlPoint {
    double meterset_share = 0;  ///< cumulative, from 0 at the first point to 1 at the last
    Vector isocentre_mm{};      ///< in DICOM patient coordinates
    /// Each angle moves to the next point's by their difference, so that an arc through 0 is 359, 361.
    double gantry_deg = 0;
    double collimator_deg = 0;
    double couch_deg = 0;
    std::array<double, 4> jaws_mm{-open_jaw_mm, open_jaw_mm, -open_jaw_mm, open_jaw_mm};  ///< X1, X2, Y1 and Y2
    std::vector<double> leaves_mm;  ///< for each layer in turn, the bank on the side of -X, then that of +X
    double ssd_mm = 0;              ///< as a plan states it; or 0
    double pitch_deg = 0;           ///< of the table top, about its X
    double roll_deg = 0;            ///< about its Y, after the pitch
    bool is_wedge_out = false;      ///< of a motorised wedge, which moves only while the beam is off
};

/// A block in a photon beam.
struct Block {
    std::vector<double> outline_mm;  ///< X and Y of each corner
    bool is_aperture = false;        ///< the metal is outside the outline
    bool is_divergent = true;        ///< its edges point at the target; else they are parallel to the axis
    std::optional<double> transmission{};
    std::string material{};   ///< with the thickness, it gives a transmission that is not stated
    double thickness_mm = 0;  ///< or 0
};

struct BlockTray {
    std::vector<Block> blocks;
    double distance_mm = 0;    ///< 0: the machine's
    double factor = 0;         ///< the share of the dose that the tray leaves; 0: the machine's
    bool holds_below = false;  ///< the blocks are on the patient's side
};

/// A round collimator for a photon beam, by either or both.
struct ConeChoice {
    std::string name{};
    double diameter_mm = 0;  ///< at the isocentre
};

/// One layer of a delivery's leaves. Among a control point's leaves, its pair i is at `first + i` and `first + pairs +
/// i`.
struct LeafBanks {
    std::span<const double> boundaries_mm;
    std::size_t first = 0;
    std::size_t pairs = 0;
};

struct Delivery {
    double monitor_units = 1;
    std::string patient_position = "HFS";
    std::vector<std::vector<double>> leaf_boundaries_mm;  ///< of each layer; none where the beam sets no leaves
    std::vector<ControlPoint> points;                     ///< two or more
    std::vector<double> cutout_mm;  ///< for electrons: X and Y of each corner of the opening; empty: the applicator's
    /// If so, their boundaries are along X, and their first bank is on the side of -Y.
    bool leaves_travel_along_y = false;
    BlockTray tray{};
    std::optional<ConeChoice> cone{};
    std::optional<Wedge> wedge{};

    /// They point into `leaf_boundaries_mm`.
    [[nodiscard]] std::vector<LeafBanks> layers() const {
        std::vector<LeafBanks> banks;
        std::size_t first = 0;
        for (const std::vector<double>& boundaries_mm : leaf_boundaries_mm) {
            banks.push_back({.boundaries_mm = boundaries_mm, .first = first, .pairs = boundaries_mm.size() - 1});
            first += 2 * banks.back().pairs;
        }
        return banks;
    }
};

}  // namespace bitdose::clinic
