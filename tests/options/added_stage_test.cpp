#include <utility>

#include "helpers.hpp"

namespace likeness::test {
namespace {

using enum ShapeKind;
using StageSummary = std::vector<std::pair<int, Kinds>>;

/// The options for resuming from a genome that has 50 triangles and was made with `settings`.
Options parse_resume_flags(std::vector<std::string> flags,
                           std::string_view settings = "shapes = 50") {
  const Shape shape{triangle, 0, 0, {1, 2, 3, 255}, {0, 0, 8, 0, 0, 8}};
  const Genome genome{{8, 8}, {8, 8}, {}, std::vector(50, shape)};
  const TemporaryDirectory directory;
  flags.emplace_back("--from");
  flags.push_back(directory.write("a.json", format_genome(genome, parse_config_file(settings))));
  return parse_flags(flags);
}

StageSummary summarize_stages(const Options& options) {
  StageSummary summary;
  for (const Stage& stage : options.settings.stages)
    summary.emplace_back(stage.shapes, stage.kinds);
  return summary;
}

TEST_CASE("with --from and a higher count, --shape applies to the added shapes") {
  const auto* settings = GENERATE("shapes = 50", "shapes = 80",
                                  "[[stage]]\nshapes = 50\n[[stage]]\nshapes = 5\nshape = 'line'");
  CHECK(summarize_stages(parse_resume_flags({"-n", "60", "--shape", "circle"}, settings)) ==
        StageSummary{{50, {triangle}}, {10, {circle}}});
}

TEST_CASE("no stage is added unless it preserves shapes") {
  CHECK(summarize_stages(parse_resume_flags({"-n", "60"})) == StageSummary{{60, {triangle}}});
  CHECK(summarize_stages(parse_resume_flags({"-n", "50", "--shape", "circle"})) ==
        StageSummary{{50, {circle}}});
  CHECK(summarize_stages(parse_resume_flags({"-n", "60", "--shape", "circle,triangle"})).size() ==
        1);
  CHECK(summarize_stages(parse_resume_flags({"-n", "60", "--shape", "circle", "-o",
                                             "a.forza.json"})) == StageSummary{{60, {circle}}});
}

TEST_CASE("kinds are inherited only if no flag or config gives them") {
  CHECK(parse_resume_flags({"-n", "60"}).get_explicit_settings().inherited_kinds);
  CHECK_FALSE(parse_resume_flags({"--shape", "triangle"}).get_explicit_settings().inherited_kinds);
  CHECK_FALSE(parse_resume_flags({"--config", "stages"}).get_explicit_settings().inherited_kinds);
  Options options = parse_resume_flags({});
  apply_setting(options, "shape", "line");
  CHECK_FALSE(options.get_explicit_settings().inherited_kinds);
}

}  // namespace
}  // namespace likeness::test
