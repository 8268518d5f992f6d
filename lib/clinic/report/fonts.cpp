#include "clinic/report/fonts.hpp"

#ifdef __linux__
#include <dlfcn.h>
#include <fontconfig/fontconfig.h>
#endif

#include <array>
#include <filesystem>
#include <map>
#include <mutex>

#include "clinic/report/cairo_objects.hpp"
#include "clinic/report/letters.hpp"
#include "clinic/report/printable.hpp"

namespace bitdose::clinic::report {
namespace {

constexpr double measured_font_size = 256;

/// Those of Linux and of Windows. In the place of one that it lacks, a system gives its usual font.
constexpr std::array font_families{
    "sans-serif",           "DejaVu Sans",         "Segoe UI",       "Noto Sans CJK JP",
    "Microsoft YaHei",      "Yu Gothic",           "Malgun Gothic",  "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",    "Droid Sans Fallback", "IPAGothic",      "NanumGothic",
    "Noto Sans Arabic",     "Noto Sans Hebrew",    "Noto Sans Thai", "Leelawadee UI",
    "Noto Sans Devanagari", "Nirmala UI",          "FreeSerif",      "Unifont"};

/// The Linux wheel has a copy of fontconfig to itself, and beside this library the fonts and the settings for that
/// copy.
void use_bundled_fonts() {
#ifdef __linux__
    Dl_info library{};
    if (dladdr(&font_families, &library) == 0) return;
    const auto settings = std::filesystem::path(library.dli_fname).replace_filename("bitdose-fonts/fonts.conf");
    if (std::error_code unreadable; !std::filesystem::exists(settings, unreadable)) return;
    FcConfig* const config = FcConfigCreate();
    if (FcConfigParseAndLoad(config, reinterpret_cast<const FcChar8*>(settings.c_str()), FcTrue) == FcTrue)
        FcConfigSetCurrent(config);
    FcConfigDestroy(config);
#endif
}

const Font& font_of(std::size_t family, bool is_bold) {
    static std::array<std::array<Font, 2>, font_families.size()> fonts;
    Font& font = fonts[family][is_bold ? 1 : 0];
    if (font.face != nullptr) return font;
    static std::once_flag configured;
    std::call_once(configured, use_bundled_fonts);
    font.face = cairo_toy_font_face_create(font_families[family], CAIRO_FONT_SLANT_NORMAL,
                                           is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    const cairo_matrix_t size{measured_font_size, 0, 0, measured_font_size, 0, 0};
    const cairo_matrix_t identity{1, 0, 0, 1, 0, 0};
    font.measured = cairo_scaled_font_create(font.face, &size, &identity, unhinted_options().get());
    return font;
}

Glyph glyph_in(const Font& font, char32_t form) {
    cairo_glyph_t* found = nullptr;
    int count = 0;
    check_cairo(cairo_scaled_font_text_to_glyphs(font.measured, 0, 0, utf8_of(form).c_str(), -1, &found, &count,
                                                 nullptr, nullptr, nullptr));
    const cairo_glyph_t glyph = count > 0 ? *found : cairo_glyph_t{};
    cairo_glyph_free(found);
    cairo_text_extents_t extents{};
    cairo_scaled_font_glyph_extents(font.measured, &glyph, 1, &extents);
    return {&font, glyph.index, extents.x_advance / measured_font_size};
}

Glyph first_glyph_for(char32_t form, bool is_bold) {
    for (std::size_t family = 0; family < font_families.size(); ++family) {
        if (const Glyph glyph = glyph_in(font_of(family, is_bold), form); glyph.index != 0) return glyph;
    }
    return glyph_in(font_of(0, is_bold), form);
}

}  // namespace

CairoOwner<cairo_font_options_t> unhinted_options() {
    CairoOwner<cairo_font_options_t> options(cairo_font_options_create());
    cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    return options;
}

std::mutex& font_mutex() {
    static std::mutex mutex;
    return mutex;
}

std::vector<Glyph> glyphs_of(std::string_view text, bool is_bold) {
    static std::map<std::pair<char32_t, bool>, Glyph> known;
    const std::vector<Letter> letters = letters_of(text);
    std::vector<Glyph> glyphs;
    glyphs.reserve(letters.size());
    const std::scoped_lock turn(font_mutex());
    for (const Letter& letter : letters) {
        Glyph& glyph = known[{letter.form, is_bold}];
        if (glyph.font == nullptr) glyph = first_glyph_for(letter.form, is_bold);
        glyphs.emplace_back(glyph).character = letter.character;
    }
    return glyphs;
}

double width_em(const std::vector<Glyph>& glyphs) {
    double width = 0;
    for (const Glyph& glyph : glyphs) width += glyph.advance_em;
    return width;
}

void find_fonts() {
    std::string ascii;
    for (char letter = ' '; letter <= '~'; ++letter) ascii += letter;
    for (const bool is_bold : {false, true}) glyphs_of(ascii, is_bold);
}

}  // namespace bitdose::clinic::report
