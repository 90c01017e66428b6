// added_stage.cpp: lets a resumed run add shapes of other kinds than it starts with.
#include <algorithm>
#include <cstdint>
#include <utility>

#include "formats/geometrize/types.hpp"
#include "formats/settings/sources/sources.hpp"

namespace likeness::syntax {
namespace {

bool allows_shape(const Stage& stage, const Shape& shape) {
  return std::ranges::contains(stage.kinds, shape.kind) &&
         (shape.kind != ShapeKind::polygon || shape.vertices == stage.vertices);
}

/// The kinds of `stage` that every output format can store.
std::vector<ShapeKind> select_exportable_kinds(const Stage& stage, const Options& options) {
  std::vector<ShapeKind> kinds = stage.kinds;
  for (const Output& output : list_output_formats(options)) {
    std::erase_if(kinds, [&](ShapeKind kind) {
      return (output.format == Format::forza && !is_forza_kind(kind)) ||
             (output.format == Format::geometrize && !is_geometrize_kind(kind));
    });
  }
  return kinds;
}

}  // namespace

void append_stage_for_added_shapes(Options& options, const std::vector<Stage>& recorded_stages) {
  // `layers` and `max-bytes` set the count themselves, and rescale every stage to reach it.
  if (!options.start || !options.layers.empty() || options.max_bytes) return;
  const std::vector<Stage>& requested_stages = options.settings.stages;
  std::vector<Stage> stages = requested_stages;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    stages[i].shapes = 0;
    if (auto kinds = select_exportable_kinds(recorded_stages[i], options); !kinds.empty()) {
      stages[i].kinds = std::move(kinds);
      stages[i].vertices = recorded_stages[i].vertices;
    }
  }

  bool preserves_shapes = false;
  std::uint8_t index = 0;
  for (Shape& shape : options.start->shapes) {
    // The engine clamps stage indices likewise, but to a last stage that will be the added one.
    index = std::clamp(shape.stage, index, static_cast<std::uint8_t>(stages.size() - 1));
    shape.stage = index;
    ++stages[index].shapes;
    preserves_shapes |=
        allows_shape(stages[index], shape) && !allows_shape(requested_stages[index], shape);
  }
  stages.resize(index + 1);

  Stage added_stage = requested_stages.back();
  added_stage.shapes = options.settings.shape_count();
  for (Stage& stage : stages) {
    stage.shapes = std::max(stage.shapes, 1);
    added_stage.shapes -= stage.shapes;
  }
  if (!preserves_shapes || added_stage.shapes < 1) return;
  if (Stage& last = stages.back();
      last.kinds == added_stage.kinds && last.vertices == added_stage.vertices) {
    last.shapes += added_stage.shapes;
  } else {
    stages.push_back(std::move(added_stage));
  }
  options.settings.stages = std::move(stages);
  validate(options.settings);
}

}  // namespace likeness::syntax
