// table.cpp: every setting. A new one needs a field and a row here, from which its flag, config
// key, validation, help, manual entries and completion are derived.
#include "formats/settings/table.hpp"

namespace likeness::syntax {
namespace {

struct ShapeCountAccessor {
  static int get_value(const Options& options) { return options.settings.shape_count(); }
  static void set_value(Options& options, int count) { set_shape_count(options.settings, count); }
};

struct PaletteAccessor {
  static PaletteChoice get_value(const Options& options) {
    return {options.settings.palette, options.settings.palette_size};
  }
  static void set_value(Options& options, const PaletteChoice& palette) {
    options.settings.palette = palette.colors;
    options.settings.palette_size = palette.size;
  }
};

struct FocusAccessor : FieldAccessor<&Options::focus, &FocusSource::regions> {
  static void set_value(Options& options, const std::vector<FocusRegion>& regions) {
    options.focus.regions = regions;
    // A kernel from a lower layer is invalid without an edge region.
    if (!options.focus.has_edge_region()) options.focus.kernel.reset();
  }
};

/// `resolve_layers` loads configs before any setting is applied, so `config` has no field.
struct ConfigAccessor {
  static std::vector<std::filesystem::path> get_value(const Options& /*options*/) { return {}; }
  static void set_value(Options& /*options*/, const std::vector<std::filesystem::path>& /*paths*/) {
  }
};

// clang-format off
Section make_file_section() {
  using enum ValueType;
  return {"File", {
    {"input", "IMAGE", for_render | for_score, field<&Options::inputs>, {paths},
     "An image, or a directory of images",
     "Any argument that is not a flag is one. `-` is standard input."},
    {"o,output", "FILE", common | for_render, field<&Options::outputs>, {paths},
     "A .png .jpg .webp .svg .gif .mp4 or .json to write",
     "May be repeated. Also `.webm`, `.geometrize.json`, `.forza.json` and `frame%04d.png`; `-` is "
     "standard output. `{name}` and `{path}` expand to each input's. Without it, PNG, SVG and JSON "
     "go to `output/`."},
    {"format", "NAME", for_render, field<&Options::format>,
     {.type = choice, .keyword = "auto", .choices = list_format_names()},
     "The format of an output without a known extension"},
    {"config", "FILE", common, make_binding<ConfigAccessor>(), {paths},
     "Settings from a TOML file, or by name, as in forza",
     "May be repeated. As a key, it names a config to include."},
    {"from", "GENOME", common, field<&Options::from>, {path},
     "Continue from a genome or a Geometrize file",
     "Its shape settings apply unless others are given."},
    {"report", "FILE", for_score, field<&Options::report>, {path},
     "Write the statistics as JSON", "`-` is standard output."},
    {"log", "FILE", 0, field<&Options::log>, {path},
     "Write each generation's statistics as CSV", "`-` is standard output."},
  }};
}

Section make_shape_section() {
  using enum ValueType;
  return {"Shape", {
    {"n,shapes", "N", common | inheritable, make_binding<ShapeCountAccessor>(true),
     {integer, 1, limits::shapes}, "The shape count", "With stages, it is their total."},
    {"shape", "KINDS", common | inheritable, stage_field<&Stage::kinds>,
     {.type = choices, .choices = list_kind_choices()}, "Kinds, as in circle,line or mix",
     "`mix` is all the filled kinds. With several, each shape gets the kind that fits best."},
    {"vertices", "N", inheritable, stage_field<&Stage::vertices>, {integer, 3, limits::vertices},
     "The vertex count of each polygon"},
    {"alpha", "N|MIN-MAX", inheritable, stage_field<&Stage::alpha>, {text, 1, 255, "auto"},
     "The opacity of shapes", "255 is opaque."},
    {"min-size", "LENGTH", inheritable, stage_field<&Stage::min_size>, {.keyword = "none"},
     "The minimum size of a shape",
     "A length is in pixels of the image, as in `12`, or relative to its longer side, as in `5%`."},
    {"max-size", "LENGTH", inheritable, stage_field<&Stage::max_size>, {.keyword = "none"},
     "The maximum size of a shape"},
    {"min-thickness", "LENGTH", inheritable, stage_field<&Stage::min_thickness>,
     {.keyword = "auto"}, "The minimum thickness of a shape",
     "`auto` is about one pixel of the working size, and `0` allows hairlines."},
    {"stroke-width", "LENGTH", inheritable, stage_field<&Stage::stroke_width>, {.keyword = "auto"},
     "The width of lines and curves", "`auto` fits it for each."},
    {"frozen", "", inheritable, stage_field<&Stage::frozen>, {toggle},
     "Later stages leave this stage's shapes unchanged"},
  }};
}

Section make_color_section() {
  return {"Colour and focus", {
    {"background", "COLOUR", inheritable, engine_field<&Settings::background>,
     {.keyword = "auto", .choices = {"none"}}, "The colour under the shapes",
     "`auto` is fitted, or is `none` for an image with transparency."},
    {"no-spill", "", inheritable, engine_field<&Settings::no_spill>, {ValueType::toggle},
     "No shape touches a fully transparent pixel"},
    {"palette", "COLOURS|FILE|N", inheritable, make_binding<PaletteAccessor>(), {.keyword = "none"},
     "The only colours that shapes may have",
     "A list; a `.gpl`, `.pal` or `.hex` file; or how many to choose from the image, up to 256."},
    {"focus", "MASK|X,Y,W,H", inheritable | repeatable, make_binding<FocusAccessor>(),
     {.keyword = "none", .choices = {"edges"}}, "The regions whose error has the highest weight",
     "A greyscale mask in which white is the highest, a box in pixels of the image, or `edges`. May "
     "be repeated: each pixel gets its maximum weight."},
    {"focus-kernel", "FILE|ROWS", inheritable, field<&Options::focus, &FocusSource::kernel>,
     {.keyword = "auto"}, "The convolution kernel for edge detection",
     "A CSV file, an array of rows in a config, or `0,1,0;1,-4,1;0,1,0`. Implies `--focus edges`."},
    {"save-focus", "FILE", 0, field<&Options::save_focus>, {ValueType::path},
     "Write the weight map as a PGM image"},
  }};
}

Section make_run_section() {
  using enum ValueType;
  return {"Run", {
    {"effort", "LEVEL", common | recorded | run_length, engine_field<&Settings::effort>,
     {.type = choice, .choices = {"draft", "normal", "best"}},
     "Run length: draft, normal or best", "`time` and `generations` override it."},
    {"time", "SECONDS", common | recorded | run_length, engine_field<&Settings::seconds>,
     {number, 0.001, 1e7, "none", "s"}, "Search for this long"},
    {"generations", "N", recorded | run_length, engine_field<&Settings::generations>,
     {integer, 0, 1e9, "none"}, "Search for this many generations"},
    {"until", "RMSE", recorded, engine_field<&Settings::until>, {number, 0, 255, "none"},
     "Stop as soon as the error is this low"},
    {"size", "PX", common | inheritable, field<&Options::size>,
     {integer, 1, limits::working_size, "auto", "px"}, "The longer side of the working size",
     "Above the image's own only up to `--output-size`, or for Forza output or an SVG input. "
     "`auto` follows the shape count and the area."},
    {"seed", "N", recorded, engine_field<&Settings::seed>, {},
     "The seed of the random number generator"},
    {"device", "DEVICE", common | for_score, engine_field<&Settings::device>,
     {.choices = {"auto", "cpu", "cuda"}},
     "The device: auto, cpu or cuda[:N]", "`auto` picks the faster for the job."},
    {"j,threads", "N", for_render | for_score, engine_field<&Settings::threads>,
     {integer, 0, limits::threads, "auto"}, "The CPU thread count",
     "The result does not depend on it. `auto` follows the affinity mask and the CPU quota."},
    {"watch", "", common, field<&Options::watch>, {toggle}, "View and control the run in a window",
     "It continues until the window is closed or a given limit is reached."},
    {"q,quiet", "", for_render | for_score, field<&Options::quiet>, {toggle},
     "Print only warnings and errors"},
  }};
}

Section make_export_section() {
  using enum ValueType;
  return {"Export", {
    {"output-size", "PX", common | for_render, export_field<&ExportSettings::output_size>,
     {integer, 1, limits::output_size, "auto", "px"}, "The longer side of the outputs",
     "`auto` is the image's own, or at most 1080p for an animation."},
    {"animate", "MODE", for_render, export_field<&ExportSettings::animate>,
     {.type = choice, .choices = {"none", "shapes", "evolution"}},
     "Add the shapes one by one, or replay the run",
     "GIF, video and numbered frames are always animated; WebP and SVG are on request."},
    {"duration", "SECONDS", for_render, export_field<&ExportSettings::seconds>,
     {number, 0.1, max_animation_seconds, "", "s"}, "An animation's duration"},
    {"fps", "N", for_render, export_field<&ExportSettings::frame_rate>, {number, 1, max_frame_rate},
     "An animation's frames per second"},
    {"max-bytes", "N", recorded, field<&Options::max_bytes>, {integer, 1, 1e8, "none"},
     "Make the best SVG that fits in this many bytes"},
    {"blur", "", for_render, export_field<&ExportSettings::blur>, {toggle},
     "Blur the result, as web placeholders are"},
    {"layers", "N,N...", repeatable, field<&Options::layers>, {.keyword = "none"},
     "Write the outputs at each of these shape counts"},
  }};
}

Section make_batch_section() {
  return {"Batch", {
    {"skip-existing", "", 0, field<&Options::skip_existing>, {ValueType::toggle},
     "Skip images whose outputs all exist"},
    {"shard", "I/N", 0, field<&Options::shard>, {.keyword = "none", .choices = {"auto"}},
     "Process one of N partitions of the images",
     "I counts from 1. `auto` reads both from Open MPI, MPICH, or a Slurm step or array."},
  }};
}

Section make_search_section() {
  using enum ValueType;
  const ValueSchema probability{number, 0, 1};
  return {"Search", {
    {"population", "N", recorded, engine_field<&Settings::population>,
     {integer, 0, limits::population, "auto"},
     "Offspring per generation", "`auto` follows the job and the kind of device."},
    {"elite", "N", recorded, engine_field<&Settings::elite>, {integer, 0, limits::population},
     "Parents that compete, unchanged, with their offspring"},
    {"selection", "METHOD", recorded, engine_field<&Settings::selection>,
     {.type = choice, .choices = {"truncation", "tournament"}},
     "How parents are chosen",
     "`truncation` draws from the fittest eighth of the population, and `tournament` takes the "
     "fittest of a few drawn from all of it."},
    {"tournament-size", "N", recorded, engine_field<&Settings::tournament_size>,
     {integer, 1, limits::population}, "Individuals in each tournament",
     "1 selects at random."},
    {"mutation-scale", "FACTOR", recorded, engine_field<&Settings::mutation_scale>,
     {number, 0, limits::mutation_scale}, "Multiplies the size of mutations",
     "It applies to changes of geometry, colour and alpha."},
    {"cross-rate", "P", recorded, rate_field<&OperatorRates::cross>, probability,
     "Probability of crossover: copying one region from a second parent"},
    {"mutate-rate", "P", recorded, rate_field<&OperatorRates::mutate>, probability,
     "Probability of mutation: changing shapes at random"},
    {"cull-rate", "P", recorded, rate_field<&OperatorRates::cull>, probability,
     "Probability of pruning the shapes that lower the error least"},
    {"grow-rate", "P", recorded, rate_field<&OperatorRates::grow>, probability,
     "Probability of adding missing shapes greedily", "Otherwise they are added at random."},
    {"reorder-rate", "P", recorded, rate_field<&OperatorRates::reorder>, probability,
     "Probability of swapping overlapping shapes where that lowers the error"},
    {"refine-rate", "P", recorded, rate_field<&OperatorRates::refine>, probability,
     "Probability of gradient descent on all shapes"},
    {"refine-steps", "N", recorded, engine_field<&Settings::refine_steps>,
     {integer, 1, limits::refine_steps}, "Gradient steps in each refinement"},
    {"instalments", "N", recorded, engine_field<&Settings::instalments>,
     {integer, 1, limits::instalments}, "Generations over which a stage grows to its count"},
  }};
}
// clang-format on

}  // namespace

std::span<const Section> get_sections() {
  static const Section sections[]{make_file_section(),  make_shape_section(),  make_color_section(),
                                  make_run_section(),   make_export_section(), make_batch_section(),
                                  make_search_section()};
  return sections;
}

}  // namespace likeness::syntax
