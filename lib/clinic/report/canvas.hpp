// A sheet to draw on, which becomes a PNG or an SVG. Lengths are in CSS pixels, from the top left corner.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clinic/report/palette.hpp"

namespace bitdose::clinic::report {

enum class PictureFormat { png, svg };

struct Point {
    double x = 0;
    double y = 0;
};

using Polyline = std::vector<Point>;

struct Box {
    double left = 0;
    double top = 0;
    double width = 0;
    double height = 0;

    [[nodiscard]] double right() const { return left + width; }
    [[nodiscard]] double bottom() const { return top + height; }
    [[nodiscard]] Point centre() const { return {left + width / 2, top + height / 2}; }
    [[nodiscard]] Polyline outline() const {
        return {{left, top}, {right(), top}, {right(), bottom()}, {left, bottom()}, {left, top}};
    }
};

struct Lettering {
    double size = 10;
    double anchor = 0;  ///< the share of the text that lies before its point: 0.5 centres it
    Colour colour = ink_colour;
    bool is_bold = false;
    bool reads_upward = false;
    double max_width = 1000;  ///< longer text loses its middle
};

/// Of `text` as Canvas::write would show it.
double text_width(std::string_view text, const Lettering& lettering);

class Canvas {
public:
    Canvas(PictureFormat format, double width, double height);
    ~Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

    /// A point that is not finite leaves a gap.
    void stroke(const Polyline& line, const Pen& pen);
    void fill(const Polyline& polygon, Colour colour, double opacity = 1);
    /// Any bytes. `point` is at half the height of a digit.
    void write(Point point, std::string_view text, const Lettering& lettering);
    /// Stretches `pixels`, row by row from the top, over `box`.
    void paint(const Box& box, std::span<const Colour> pixels, std::size_t columns);

    /// The dots to a CSS pixel that an image needs to look sharp.
    [[nodiscard]] double image_density() const;

    void clip_to(const Box& box);
    void unclip();

    /// The file's bytes. Nothing may be drawn after it.
    std::string finish();

private:
    struct Sheet;
    std::unique_ptr<Sheet> sheet_;
};

}  // namespace bitdose::clinic::report
