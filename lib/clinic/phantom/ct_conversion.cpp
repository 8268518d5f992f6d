#include "clinic/phantom/ct_conversion.hpp"

#include <algorithm>

#include "clinic/base/failure.hpp"
#include "clinic/phantom/tissues.hpp"

namespace bitdose::clinic {
namespace {

/// Where a CT voxel meets one of the phantom's, along one axis.
struct Overlap {
    std::size_t from;
    std::size_t to;
    double share;  ///< of the phantom's voxel
};

/// In rising order of both voxels.
std::vector<Overlap> overlaps(const Axis& from, const Axis& to) {
    std::vector<Overlap> found;
    for (std::size_t i = 0, j = 0; i < from.count() && j < to.count();) {
        const double low_mm = std::max(from.edges_mm[i], to.edges_mm[j]);
        const double high_mm = std::min(from.edges_mm[i + 1], to.edges_mm[j + 1]);
        if (high_mm > low_mm) found.push_back({i, j, (high_mm - low_mm) / (to.edges_mm[j + 1] - to.edges_mm[j])});
        ++(from.edges_mm[i + 1] <= to.edges_mm[j + 1] ? i : j);
    }
    return found;
}

/// With `from` in the order in which the pixels are stored.
std::vector<Overlap> pixel_overlaps(const PixelRun& run, const Geometry& from, const Geometry& to) {
    std::vector<Overlap> found = overlaps(from[run.axis], to[run.axis]);
    for (Overlap& overlap : found) {
        if (run.step_mm < 0) overlap.from = run.count - 1 - overlap.from;
    }
    return found;
}

/// What a voxel holds beyond what it would if it were air.
struct Excess {
    double density_g_cm3 = 0;
    double ct_number = 0;

    void add(const Excess& other, double share) {
        density_g_cm3 += other.density_g_cm3 * share;
        ct_number += other.ct_number * share;
    }
};

/// Works layer by layer, parallel to the slices, so that it holds only one slice at a time.
class Conversion {
public:
    Conversion(Phantom& phantom, const CtSeries& series, const DensityCurve& curve)
        : phantom_(phantom),
          series_(series),
          curve_(curve),
          layout_(series.slices.front()),
          columns_(pixel_overlaps(layout_.columns, series.geometry, phantom.geometry)),
          rows_(pixel_overlaps(layout_.rows, series.geometry, phantom.geometry)),
          width_(phantom.geometry[layout_.columns.axis].count()),
          height_(phantom.geometry[layout_.rows.axis].count()),
          air_g_cm3_(curve.density_g_cm3(air_ct_number)) {}

    Clamped run() {
        const std::size_t normal = layout_.normal_axis();
        const std::vector<Overlap> slices = overlaps(series_.geometry[normal], phantom_.geometry[normal]);
        if (slices.empty() || columns_.empty() || rows_.empty()) refuse("the phantom's voxels all lie outside the CT");
        phantom_.material_numbers.resize(voxel_count(phantom_.geometry));
        phantom_.densities_g_cm3.resize(voxel_count(phantom_.geometry));

        std::vector<Excess> slice;
        std::vector<Excess> layer;
        auto overlap = slices.begin();
        for (std::size_t index = 0; index < phantom_.geometry[normal].count(); ++index) {
            layer.assign(width_ * height_, {});
            for (; overlap != slices.end() && overlap->to == index; ++overlap) {
                const bool is_new = overlap == slices.begin() || overlap->from != (overlap - 1)->from;
                if (is_new) resample(slice, series_.slices[overlap->from]);
                for (std::size_t i = 0; i < layer.size(); ++i) layer[i].add(slice[i], overlap->share);
            }
            store(layer, index);
        }
        return clamped_;
    }

private:
    void resample(std::vector<Excess>& plane, const CtSlice& slice) {
        const auto pixels = within(text_of(slice.path.filename()), [&] { return read_ct_numbers(slice); });
        const std::int32_t first = curve_.first();
        const std::int32_t last = curve_.last();
        for (const std::int32_t pixel : pixels) {
            clamped_.below += pixel < first ? 1 : 0;
            clamped_.above += pixel > last ? 1 : 0;
        }
        plane.assign(width_ * height_, {});
        for (const Overlap& row : rows_) {
            for (const Overlap& column : columns_) {
                const std::int32_t pixel = pixels[row.from * slice.columns.count + column.from];
                const double above_air = std::clamp(pixel, air_ct_number, usual_max_ct_number) - air_ct_number;
                plane[row.to * width_ + column.to].add({curve_.density_g_cm3(pixel) - air_g_cm3_, above_air},
                                                       row.share * column.share);
            }
        }
    }

    void store(const std::vector<Excess>& layer, std::size_t index) {
        const Geometry& geometry = phantom_.geometry;
        const std::array<std::size_t, 3> strides{1, geometry[0].count(), geometry[0].count() * geometry[1].count()};
        for (std::size_t row = 0; row < height_; ++row) {
            for (std::size_t column = 0; column < width_; ++column) {
                const Excess& excess = layer[row * width_ + column];
                const std::size_t voxel = index * strides[layout_.normal_axis()] + row * strides[layout_.rows.axis] +
                                          column * strides[layout_.columns.axis];
                phantom_.densities_g_cm3[voxel] = static_cast<float>(air_g_cm3_ + excess.density_g_cm3);
                phantom_.material_numbers[voxel] =
                    static_cast<std::uint8_t>(tissue_of(air_ct_number + excess.ct_number));
            }
        }
    }

    Phantom& phantom_;
    const CtSeries& series_;
    const DensityCurve& curve_;
    const CtSlice& layout_;
    std::vector<Overlap> columns_;
    std::vector<Overlap> rows_;
    std::size_t width_;
    std::size_t height_;
    double air_g_cm3_;
    Clamped clamped_;
};

/// Turns tissues into material numbers. Only the tissues that occur cost the engine a table.
void number_tissues(Phantom& phantom) {
    std::array<bool, tissue_count> occurs{};
    for (const std::uint8_t tissue : phantom.material_numbers) occurs[tissue] = true;
    std::array<std::uint8_t, tissue_count> numbers{};
    for (std::size_t tissue = 0; tissue < tissue_count; ++tissue) {
        if (occurs[tissue]) numbers[tissue] = phantom.number_of(tissue_material(tissue));
    }
    for (std::uint8_t& voxel : phantom.material_numbers) voxel = numbers[voxel];
}

}  // namespace

Clamped fill_from_ct(Phantom& phantom, const CtSeries& series, const DensityCurve& curve) {
    const Clamped clamped = Conversion(phantom, series, curve).run();
    number_tissues(phantom);
    return clamped;
}

}  // namespace bitdose::clinic
