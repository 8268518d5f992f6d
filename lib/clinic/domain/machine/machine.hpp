// A linac's model, as a machine file holds it. include/bitdose/linac.h defines the fields that the engine takes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clinic/domain/beam.hpp"

namespace bitdose::clinic {

/// A histogram, or without bins a Gaussian.
struct Spectrum {
    double energy_mev = 0;
    double energy_sigma_mev = 0;
    std::vector<double> edges_mev;
    std::vector<double> weights;
};

/// In the order of BITDOSE_FROM_SCRAPER and those after it.
enum class ScatterOrigin : std::uint8_t { scraper, edge, metal };

/// Makes an emitter stand for scatter from an electron applicator, and not for a spot.
struct ApplicatorScatter {
    ScatterOrigin origin = ScatterOrigin::edge;
    double spread = 0;
    double edge_mm = 0;
    double wall_mm = 0;
    std::array<double, 2> scraper_mm{};
};

struct Emitter {
    std::string name;           ///< such as "primary"
    std::int32_t particle = 0;  ///< BITDOSE_PHOTON or BITDOSE_ELECTRON
    Spectrum spectrum;
    double distance_mm = 0;
    std::array<double, 2> sigma_mm{};
    double fluence_per_mm2_mu = 0;  ///< absolute: it carries the calibration
    double importance = 1;
    double aperture_transmission = 0;
    std::vector<double> radii_mm;
    std::vector<double> relative_fluences;
    std::vector<double> energy_scales;
    std::optional<ApplicatorScatter> scatter{};
};

struct LeafLayer {
    std::vector<double> boundaries_mm;
    double distance_mm = 0;
    double height_mm = 0;
    double tip_radius_mm = 0;
    double side_mm = 0;
    double side_share = 0.5;
};

struct ConeSize {
    double diameter_mm = 0;            ///< at the isocentre
    std::vector<std::string> names{};  ///< that plans give it
};

/// Round collimators that take one another's place below the jaws and the leaves.
struct ConeSet {
    double distance_mm = 0;  ///< of their lower face
    double height_mm = 0;
    double density_g_cm3 = 17;
    std::vector<ConeSize> sizes{};
};

/// What all energies share.
struct Collimators {
    double isocentre_mm = 1000;
    std::array<double, 2> jaw_distances_mm{};  ///< X and Y
    bool has_x_jaws = true;                    ///< without them, the leaves alone bound the field
    std::array<double, 2> largest_field_mm{400, 400};
    std::vector<LeafLayer> layers;
    bool has_y_jaws = true;  ///< as for X; a Halcyon has neither
    /// From the target, where the size in an applicator's name holds; 0 for the isocentre.
    double applicator_size_distance_mm = 0;
    bool leaves_travel_along_y = false;
    std::optional<ConeSet> cones{};
    double block_tray_mm = 0;  ///< from the target, for plans that do not say; or 0

    /// 0 is X, and 1 is Y.
    [[nodiscard]] bool has_jaws_along(std::size_t axis) const { return axis == 0 ? has_x_jaws : has_y_jaws; }
};

/// An electron applicator, with its standard insert.
struct Applicator {
    std::array<double, 2> field_mm{};  ///< projected to the isocentre
    std::array<double, 2> jaws_mm{};   ///< the opening that stands for the jaws and scrapers, whatever the plan says
    double distance_mm = 950;          ///< of the insert
    std::vector<std::string> names{};  ///< that plans give it
    double jaws_distance_mm = 0;       ///< of that opening; 0 for where the machine has its jaws
};

/// A further applicator of an electron beam, of which only the output was measured.
struct OtherApplicator {
    std::array<double, 2> field_mm{};
    double output_factor = 1;   ///< its dose over that of the beam's own, at the calibration's depth and distance
    double fluence_factor = 1;  ///< which gives that output
    std::vector<std::string> names{};
    double jaw_margin_mm = 0;  ///< by which its jaws stand clear of its field; 0 for as much as the beam's own do
};

/// The dose that the fluence was scaled to, on the axis in water.
struct Calibration {
    double gy_per_mu = 0.01;
    double field_mm = 100;
    double ssd_mm = 1000;
    double depth_mm = 0;
    bool is_assumed = false;
};

struct ConeCorrection {
    double diameter_mm = 0;
    double factor = 1;  ///< its measured output, over the model's own
};

/// A physical or a motorised wedge.
struct WedgeFilter {
    std::vector<std::string> names;  ///< that plans give it
    bool is_motorised = false;
    double angle_deg = 60;  ///< nominal
    std::string material = "lead";
    double distance_mm = 0;
    std::vector<double> positions_mm;  ///< rising toward the thin end; no field may pass the first or the last
    std::vector<double> thicknesses_mm;
    double scatter_scale = 1;          ///< of its first Compton scatter
    double electron_transmission = 0;  ///< the beam's electrons with it, over those without
    double measured_width_mm = 0;      ///< along it, of the widest field whose profile was fitted; or 0
    std::vector<std::string> notes;
};

/// The segmented treatment table of Varian's enhanced dynamic wedge, for 60 degrees.
struct DynamicWedgeTable {
    std::vector<double> positions_mm;  ///< of the moving jaw, rising on its way; negative before it passes the axis
    std::vector<double> weights;       ///< cumulative, on any scale
    std::vector<std::string> notes;
};

/// One energy; for electrons, with one applicator.
struct BeamModel {
    Radiation radiation = Radiation::photon;
    double nominal_energy = 0;  ///< in MV or MeV, as plans name it
    bool is_filter_free = false;
    std::vector<Emitter> emitters;
    std::optional<Applicator> applicator;
    std::vector<OtherApplicator> other_applicators{};

    double leaf_density_g_cm3 = 17;
    double leaf_offset_mm = 0;
    double leaf_side_mm = 0;                 ///< the tongue and groove of all layers for this beam; 0 keeps their own
    std::array<double, 2> jaw_offsets_mm{};  ///< each X jaw, and each Y jaw, stands this much farther open
    /// The share by which a monitor unit grows for each millimetre that the X jaws, and the Y jaws, open beyond the
    /// calibration's field, since less is scattered back into the monitor chamber.
    std::array<double, 2> backscatter_per_mm{};

    Calibration calibration;
    std::array<double, 2> measured_fields_mm{};  ///< the smallest and the largest square that it was fitted to; or 0
    std::array<double, 2> measured_ssds_mm{};    ///< likewise
    std::vector<std::string> notes;              ///< its origin and what is untested, for every report
    bool has_failed_commissioning = false;       ///< it missed its own measurements, so no check may pass on it

    std::string fluence_mode{};   ///< as in BeamKind
    double jaw_transmission = 0;  ///< the share of photons that passes one jaw
    double tray_factor = 0;       ///< of the block tray, for plans that do not say; or 0
    std::vector<ConeCorrection> cone_corrections{};
    std::vector<WedgeFilter> wedges{};
    std::optional<DynamicWedgeTable> dynamic_wedge{};
};

/// The treatment table's top: a slab with a shell on its four long faces.
struct Couch {
    std::string name;
    double width_mm = 0;
    double thickness_mm = 0;
    double shell_mm = 0;
    double shell_density_g_cm3 = 0;
    double core_density_g_cm3 = 0;

    bool operator==(const Couch&) const = default;
};

struct Machine {
    std::string name;
    std::vector<std::string> other_names;  ///< that plans may give it
    bool is_generic = false;
    Collimators collimators;
    std::vector<BeamModel> beams;
    std::string commissioning_date{};  ///< such as "2025-01-31"; may be empty
    std::optional<Couch> couch{};
};

}  // namespace bitdose::clinic
