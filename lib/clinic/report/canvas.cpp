#include "clinic/report/canvas.hpp"

#include <cairo-svg.h>
#include <cairo.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>
#include <numbers>

#include "clinic/base/failure.hpp"
#include "clinic/report/printable.hpp"

namespace bitdose::clinic::report {
namespace {

struct CairoRelease {
    void operator()(cairo_t* context) const { cairo_destroy(context); }
    void operator()(cairo_surface_t* surface) const { cairo_surface_destroy(surface); }
    void operator()(cairo_font_options_t* options) const { cairo_font_options_destroy(options); }
};

template <class Object>
using CairoOwner = std::unique_ptr<Object, CairoRelease>;

constexpr double png_dots_per_pixel = 2;

void check_cairo(cairo_status_t status) {
    if (status != CAIRO_STATUS_SUCCESS) fail(BITDOSE_FAILED, "cannot draw: {}", cairo_status_to_string(status));
}

cairo_status_t append_picture_bytes(void* destination, const unsigned char* bytes, unsigned count) noexcept {
    try {
        static_cast<std::string*>(destination)->append(reinterpret_cast<const char*>(bytes), count);
        return CAIRO_STATUS_SUCCESS;
    } catch (const std::bad_alloc&) {
        return CAIRO_STATUS_NO_MEMORY;
    }
}

/// Without hinting, text is as wide on every surface.
CairoOwner<cairo_t> unhinted_context(cairo_surface_t* surface) {
    CairoOwner<cairo_t> context(cairo_create(surface));
    const CairoOwner<cairo_font_options_t> options(cairo_font_options_create());
    cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(context.get(), options.get());
    return context;
}

void set_source_colour(cairo_t* context, Colour colour, double opacity = 1) {
    const auto channel = [&](unsigned shift) { return (colour >> shift & 0xffU) / 255.0; };
    cairo_set_source_rgba(context, channel(16), channel(8), channel(0), opacity);
}

/// On Windows, Cairo 1.16 measures and traces all threads' glyphs in one device context.
std::unique_lock<std::mutex> turn_with_fonts() {
#ifdef _WIN32
    static std::mutex fonts;
    return std::unique_lock(fonts);
#else
    return {};
#endif
}

struct FittedText {
    std::string text;
    double width = 0;
};

/// Also gives `context` the font.
FittedText fitted_text(cairo_t* context, std::string_view text, const Lettering& lettering) {
    // Kept for good, since finding a font takes far longer than drawing with it.
    static const std::array faces{
        cairo_toy_font_face_create("sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL),
        cairo_toy_font_face_create("sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD)};
    cairo_set_font_face(context, faces[lettering.is_bold ? 1 : 0]);
    cairo_set_font_size(context, lettering.size);
    for (std::size_t length = std::min<std::size_t>(text.size(), 200);; --length) {
        std::string shown = abridged(text, length);
        cairo_text_extents_t extents{};
        cairo_text_extents(context, shown.c_str(), &extents);
        if (extents.x_advance <= lettering.max_width || length <= 2) return {std::move(shown), extents.x_advance};
    }
}

/// Within the range of Cairo's fixed-point numbers, and with few digits in an SVG.
Point on_fine_grid(Point point) {
    const auto snapped = [](double value) { return std::round(std::clamp(value, -3e4, 3e4) * 8) / 8; };
    return {snapped(point.x), snapped(point.y)};
}

bool is_finite_point(Point point) { return std::isfinite(point.x) && std::isfinite(point.y); }

/// Leaves out points that are too close to the last to be seen.
void trace_polyline(cairo_t* context, const Polyline& line) {
    Point last{NAN, NAN};
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (!is_finite_point(line[i])) {
            cairo_new_sub_path(context);
            last = {NAN, NAN};
            continue;
        }
        const Point point = on_fine_grid(line[i]);
        if (i + 1 < line.size() && std::abs(point.x - last.x) + std::abs(point.y - last.y) < 1) continue;
        cairo_line_to(context, point.x, point.y);
        last = point;
    }
}

/// Each is a line of no length, which its round cap makes a dot. Dots that would overlap are left out.
void trace_markers(cairo_t* context, const Polyline& line, double diameter) {
    Point last{NAN, NAN};
    for (const Point& exact : line) {
        if (!is_finite_point(exact) || std::abs(exact.x - last.x) + std::abs(exact.y - last.y) < diameter) continue;
        last = on_fine_grid(exact);
        cairo_move_to(context, last.x, last.y);
        cairo_line_to(context, last.x, last.y);
    }
}

std::vector<double> dash_lengths(const Pen& pen) {
    const double unit = std::max(pen.width, 1.0);
    if (pen.dash == Dash::dashed) return {3 * unit, 2.5 * unit};
    if (pen.dash == Dash::dotted) return {0.1 * unit, 2 * unit};
    if (pen.dash == Dash::dash_dot) return {5 * unit, 2 * unit, 0.1 * unit, 2 * unit};
    return {};
}

/// Cairo names an SVG's images by a count over the whole process. Counting within the file makes its bytes the same
/// whatever else was drawn, on whichever thread. Base64 holds neither of the marks that precede a name.
std::string with_own_numbering(std::string_view svg) {
    std::string result;
    std::map<std::string_view, std::size_t> numbers;
    const auto next_mark = [&] {
        return std::find_if(svg.begin(), svg.end(), [](char c) { return c == '"' || c == '#'; });
    };
    for (const auto* mark = next_mark(); mark != svg.end(); mark = next_mark()) {
        result.append(svg.begin(), mark + 1);
        svg = {mark + 1, svg.end()};
        for (const std::string_view kind : {"surface", "image"}) {
            if (!svg.starts_with(kind)) continue;
            const std::string_view name = svg.substr(0, svg.find_first_not_of("0123456789", kind.size()));
            if (name == kind) continue;
            result += fmt::format("{}{}", kind, numbers.try_emplace(name, numbers.size()).first->second);
            svg.remove_prefix(name.size());
        }
    }
    return result.append(svg);
}

}  // namespace

double text_width(std::string_view text, const Lettering& lettering) {
    const auto turn = turn_with_fonts();
    const CairoOwner<cairo_surface_t> surface(cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1));
    return fitted_text(unhinted_context(surface.get()).get(), text, lettering).width;
}

struct Canvas::Sheet {
    PictureFormat format{};
    std::string bytes;  ///< outlives the surface, which writes to it
    CairoOwner<cairo_surface_t> surface;
    CairoOwner<cairo_t> context;
};

Canvas::Canvas(PictureFormat format, double width, double height) : sheet_(std::make_unique<Sheet>()) {
    sheet_->format = format;
    if (format == PictureFormat::svg) {
        sheet_->surface.reset(cairo_svg_surface_create_for_stream(append_picture_bytes, &sheet_->bytes,
                                                                  std::ceil(width), std::ceil(height)));
        cairo_svg_surface_set_document_unit(sheet_->surface.get(), CAIRO_SVG_UNIT_PX);
    } else {
        const auto dots = [](double length) { return static_cast<int>(std::ceil(length) * png_dots_per_pixel); };
        sheet_->surface.reset(cairo_image_surface_create(CAIRO_FORMAT_RGB24, dots(width), dots(height)));
        cairo_surface_set_device_scale(sheet_->surface.get(), png_dots_per_pixel, png_dots_per_pixel);
    }
    sheet_->context = unhinted_context(sheet_->surface.get());
    cairo_t* const context = sheet_->context.get();
    cairo_set_line_cap(context, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(context, CAIRO_LINE_JOIN_ROUND);
    set_source_colour(context, paper_colour);
    cairo_paint(context);
    check_cairo(cairo_status(context));
}

Canvas::~Canvas() {
    const auto turn = turn_with_fonts();
    sheet_.reset();
}

void Canvas::stroke(const Polyline& line, const Pen& pen) {
    cairo_t* const context = sheet_->context.get();
    if (pen.dash == Dash::markers) {
        trace_markers(context, line, pen.width);
    } else {
        trace_polyline(context, line);
    }
    const std::vector<double> dashes = dash_lengths(pen);
    cairo_set_dash(context, dashes.data(), static_cast<int>(dashes.size()), 0);
    cairo_set_line_width(context, pen.width);
    set_source_colour(context, pen.colour);
    cairo_stroke(context);
}

void Canvas::fill(const Polyline& polygon, Colour colour, double opacity) {
    cairo_t* const context = sheet_->context.get();
    trace_polyline(context, polygon);
    set_source_colour(context, colour, opacity);
    cairo_fill(context);
}

void Canvas::write(Point point, std::string_view text, const Lettering& lettering) {
    constexpr double digit_height = 0.73;
    const auto turn = turn_with_fonts();
    cairo_t* const context = sheet_->context.get();
    cairo_save(context);
    const FittedText fitted = fitted_text(context, text, lettering);
    cairo_translate(context, point.x, point.y);
    if (lettering.reads_upward) cairo_rotate(context, -std::numbers::pi / 2);
    cairo_move_to(context, -lettering.anchor * fitted.width, lettering.size * digit_height / 2);
    set_source_colour(context, lettering.colour);
    cairo_show_text(context, fitted.text.c_str());
    cairo_new_path(context);
    cairo_restore(context);
}

void Canvas::paint(const Box& box, std::span<const Colour> pixels, std::size_t columns) {
    const std::size_t rows = pixels.size() / columns;
    const CairoOwner<cairo_surface_t> image(
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(columns), static_cast<int>(rows)));
    check_cairo(cairo_surface_status(image.get()));
    const auto stride = static_cast<std::size_t>(cairo_image_surface_get_stride(image.get()));
    for (std::size_t row = 0; row < rows; ++row) {
        std::memcpy(cairo_image_surface_get_data(image.get()) + row * stride, &pixels[row * columns],
                    columns * sizeof(Colour));
    }
    cairo_surface_mark_dirty(image.get());

    cairo_t* const context = sheet_->context.get();
    cairo_save(context);
    cairo_translate(context, box.left, box.top);
    cairo_scale(context, box.width / static_cast<double>(columns), box.height / static_cast<double>(rows));
    cairo_set_source_surface(context, image.get(), 0, 0);
    cairo_paint(context);
    cairo_restore(context);
}

double Canvas::image_density() const { return sheet_->format == PictureFormat::png ? png_dots_per_pixel : 1.25; }

void Canvas::clip_to(const Box& box) {
    cairo_rectangle(sheet_->context.get(), box.left, box.top, box.width, box.height);
    cairo_clip(sheet_->context.get());
}

void Canvas::unclip() { cairo_reset_clip(sheet_->context.get()); }

std::string Canvas::finish() {
    cairo_surface_t* const surface = sheet_->surface.get();
    check_cairo(cairo_status(sheet_->context.get()));
    if (sheet_->format == PictureFormat::png) {
        check_cairo(cairo_surface_write_to_png_stream(surface, append_picture_bytes, &sheet_->bytes));
    }
    const auto turn = turn_with_fonts();
    cairo_surface_finish(surface);
    check_cairo(cairo_surface_status(surface));
    return sheet_->format == PictureFormat::svg ? with_own_numbering(sheet_->bytes) : std::move(sheet_->bytes);
}

}  // namespace bitdose::clinic::report
