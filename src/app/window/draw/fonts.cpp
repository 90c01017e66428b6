#include "app/window/draw/fonts.hpp"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>

#include <array>
#include <map>
#include <tuple>

#include "engine/core/owned.hpp"
#include "likeness/error.hpp"

namespace likeness::window {
namespace {

struct Face {
  const char* pattern;
  float size;
};

/// Indexed by Font.
constexpr std::array<Face, 4> faces{{{"DejaVu Sans", 11.5F},
                                     {"DejaVu Sans", 13},
                                     {"DejaVu Sans:bold", 13},
                                     {"DejaVu Sans:bold", 30}}};

/// Numbers that change every frame would otherwise grow the cache without bound.
constexpr std::size_t max_cached_masks = 1024;

std::string find_font_file(const Face& face, FcConfig* config) {
  using Pattern = Owned<FcPattern, FcPatternDestroy>;
  const Pattern query(FcNameParse(reinterpret_cast<const FcChar8*>(face.pattern)));
  FcConfigSubstitute(config, query.get(), FcMatchPattern);
  FcDefaultSubstitute(query.get());
  FcResult result{};
  const Pattern match(FcFontMatch(config, query.get(), &result));
  FcChar8* file = nullptr;
  if (!match || FcPatternGetString(match.get(), FC_FILE, 0, &file) != FcResultMatch) {
    throw Error("the window needs a font, and none is installed: install fonts-dejavu-core");
  }
  return reinterpret_cast<const char*>(file);
}

Mask extract_alpha(const SDL_Surface& argb) {
  Mask mask{{argb.w, argb.h}, {}};
  mask.coverage.reserve(mask.size.area());
  for (int y = 0; y < argb.h; ++y) {
    const auto* row = static_cast<const Uint32*>(argb.pixels) + y * (argb.pitch / 4);
    for (int x = 0; x < argb.w; ++x) mask.coverage.push_back(row[x] >> 24);
  }
  return mask;
}

std::string truncate_text(TTF_Font* font, const std::string& text, int width) {
  int character_count = 0;
  TTF_MeasureUTF8(font, text.c_str(), width, nullptr, &character_count);
  if (static_cast<std::size_t>(character_count) >= SDL_utf8strlen(text.c_str())) return text;
  int kept_count = character_count - 2;
  const auto end = std::ranges::find_if(text, [&kept_count](char byte) {
    const bool is_continuation = (byte & 0xC0) == 0x80;
    return !is_continuation && kept_count-- <= 0;
  });
  return std::string(text.begin(), end) + "…";
}

}  // namespace

/// Keeps SDL2_ttf initialized.
struct TtfLibrary {
  TtfLibrary() {
    if (TTF_Init() != 0) throw Error(std::string("cannot initialize SDL2_ttf: ") + TTF_GetError());
  }
  TtfLibrary(const TtfLibrary&) = delete;
  TtfLibrary& operator=(const TtfLibrary&) = delete;
  ~TtfLibrary() { TTF_Quit(); }
};

class Fonts::Typesetter {
 public:
  Typesetter() {
    const Owned<FcConfig, FcConfigDestroy> config(FcInitLoadConfigAndFonts());
    for (const Face& face : faces) {
      fonts_.emplace_back(
          TTF_OpenFont(find_font_file(face, config.get()).c_str(), round_to_int(face.size)));
      if (!fonts_.back()) throw Error(std::string("can't open a font: ") + TTF_GetError());
      TTF_SetFontHinting(fonts_.back().get(), TTF_HINTING_LIGHT_SUBPIXEL);
    }
  }

  void prepare(float scale) {
    if (scale != scale_ || masks_.size() > max_cached_masks) masks_.clear();
    if (scale == scale_) return;
    scale_ = scale;
    for (std::size_t i = 0; i < faces.size(); ++i) {
      // Sizes are whole points, so fractions are asked for through the resolution.
      constexpr unsigned dpi = 9;
      TTF_SetFontSizeDPI(fonts_[i].get(), round_to_int(faces[i].size * scale * 72 / dpi), dpi, dpi);
    }
  }

  const Mask& set(const std::string& text, Font style, int width, bool wrap) {
    const auto [entry, is_new] = masks_.try_emplace({text, style, width, wrap});
    if (!is_new || text.empty() || width <= 0) return entry->second;
    TTF_Font* font = fonts_[static_cast<std::size_t>(style)].get();
    constexpr SDL_Color ink{255, 255, 255, 255};
    const Owned<SDL_Surface, SDL_FreeSurface> surface(
        wrap ? TTF_RenderUTF8_Blended_Wrapped(font, text.c_str(), ink, width)
             : TTF_RenderUTF8_Blended(font, truncate_text(font, text, width).c_str(), ink));
    if (surface) entry->second = extract_alpha(*surface);
    return entry->second;
  }

 private:
  TtfLibrary library_;
  std::vector<Owned<TTF_Font, TTF_CloseFont>> fonts_;
  std::map<std::tuple<std::string, Font, int, bool>, Mask> masks_;
  float scale_ = 0;
};

Fonts::Fonts() : typesetter_(std::make_unique<Typesetter>()) {}
Fonts::~Fonts() = default;

void Fonts::prepare(float scale) { typesetter_->prepare(scale); }

const Mask& Fonts::line(const std::string& text, Font font, int width) {
  return typesetter_->set(text, font, width, false);
}

const Mask& Fonts::paragraph(const std::string& text, Font font, int width) {
  return typesetter_->set(text, font, width, true);
}

}  // namespace likeness::window
