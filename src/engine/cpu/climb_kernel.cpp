// climb_kernel.cpp: hill climbing, with one candidate per SIMD lane.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/climb_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/cpu/kernels.hpp"
#include "engine/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace likeness::engine::cpu::HWY_NAMESPACE {
namespace {

/// A vector whose lanes are `generate(lane)`.
Lanes generate_lanes(const auto& generate) {
  float values[lane_count];
  for (int lane = 0; lane < lane_count; ++lane) values[lane] = generate(lane);
  return Lanes::load(values);
}

float extract_lane(Lanes vector, int lane) { return hn::ExtractLane(vector.raw, lane); }

struct LaneRandom {
  Random streams[lane_count];

  HWY_NOINLINE Lanes uniform() {
    return generate_lanes([&](int lane) HWY_ATTR { return streams[lane].uniform(); });
  }
};

/// Sums spans for each lane, with one vector holding all the moments of a table entry.
class SpanSums {
 public:
  explicit SpanSums(const PrefixSumTable& table) : table_(table) {}

  HWY_NOINLINE void operator()(Lanes row, Lanes begin, Lanes end) {
    std::int32_t rows[lane_count];
    std::int32_t begins[lane_count];
    std::int32_t ends[lane_count];
    row.store_integers(rows);
    begin.store_integers(begins);
    end.store_integers(ends);
    const hn::CappedTag<float, moment_count> d;
    const float* entries = table_.get_moments(0);
    const std::size_t stride = table_.get_offset(0, 1);
    LIKENESS_UNROLL
    for (int lane = 0; lane < lane_count; ++lane) {
      const float* row_entries = entries + stride * rows[lane] * moment_count;
      for (std::size_t i = 0; i < moment_count; i += hn::MaxLanes(d)) {
        const auto span = hn::Sub(hn::Load(d, row_entries + ends[lane] * moment_count + i),
                                  hn::Load(d, row_entries + begins[lane] * moment_count + i));
        hn::Store(hn::Add(hn::Load(d, sums_[lane] + i), span), d, sums_[lane] + i);
      }
    }
    const std::span<const float> weights = table_.get_weight_sums();
    weight_ = weight_ + (weights.empty() ? end - begin : generate_lanes([&](int lane) HWY_ATTR {
                return weights[stride * rows[lane] + ends[lane]] -
                       weights[stride * rows[lane] + begins[lane]];
              }));
  }

  [[nodiscard]] HWY_NOINLINE RegionMoments<Lanes> sum_moments(Lanes spacing) const {
    RegionMoments<Lanes> region;
    for (int m = 0; m < moment_count; ++m) {
      region.moments[m] =
          generate_lanes([&](int lane) HWY_ATTR { return sums_[lane][m]; }) * spacing;
    }
    region.weight = weight_ * spacing;
    return region;
  }

 private:
  const PrefixSumTable& table_;
  alignas(64) float sums_[lane_count][moment_count] = {};
  Lanes weight_{0.0F};
};

struct LaneTable {
  const PrefixSumTable& table;

  [[nodiscard]] HWY_NOINLINE HWY_FLATTEN RegionMoments<Lanes> sum_moments(const auto& geometry,
                                                                          Sampling sampling) const {
    SpanSums sums(table);
    const Lanes spacing = geometry.sample_spans(sampling, sums);
    return sums.sum_moments(spacing);
  }
};

/// `indices` has at most `lane_count` candidates; unused lanes repeat the last.
template <class ShapeTraits>
HWY_NOINLINE HWY_FLATTEN void climb_lanes(ShapeTraits traits, std::span<Candidate> candidates,
                                          std::span<const int> indices,
                                          const HillClimbConfig& climb, const LaneTable& table,
                                          const Constraints& constraints) {
  const int count = static_cast<int>(indices.size());
  const auto get_index = [&](int lane) { return indices[std::min(lane, count - 1)]; };
  const Lanes min_alpha = generate_lanes(
      [&](int lane) { return get_min_alpha(candidates[get_index(lane)].gene, constraints); });
  const HillClimb<ShapeTraits, LaneTable, Lanes> climber(
      traits, table, constraints, candidates[get_index(0)].gene.layer, min_alpha);

  LaneRandom noise;
  for (int lane = 0; lane < lane_count; ++lane)
    noise.streams[lane] = candidates[get_index(lane)].random.fork(climb.stream_index);
  typename decltype(climber)::Position position{};
  for (int i = 0; i < traits.count(); ++i) {
    position.geometry[i] =
        generate_lanes([&](int lane) { return candidates[get_index(lane)].gene.geometry[i]; });
  }
  position.gain = climber.evaluate_candidate(position.geometry, climb.rows).gain;
  for (int step = 0; step < climb.steps; ++step)
    position = climber.step(position, climb.rows, noise);
  const Fit<Lanes> fit = climber.evaluate_candidate(position.geometry, climb.final_rows);

  for (int lane = 0; lane < count; ++lane) {
    Gene& gene = candidates[indices[lane]].gene;
    float& gain = candidates[indices[lane]].gain;
    for (int i = 0; i < traits.count(); ++i)
      gene.geometry[i] = extract_lane(position.geometry[i], lane);
    for (int c = 0; c < 3; ++c) gene.paint.color[c] = extract_lane(fit.paint.color[c], lane);
    gene.paint.alpha = extract_lane(fit.paint.alpha, lane);
    gain = extract_lane(fit.gain, lane);
  }
}

void climb_kernel(std::span<Candidate> candidates, std::span<const int> indices,
                  const HillClimbConfig& climb, const PrefixSumTable& table,
                  const Constraints& constraints) {
  for (std::size_t first = 0; first < indices.size(); first += lane_count) {
    const auto batch =
        indices.subspan(first, std::min<std::size_t>(lane_count, indices.size() - first));
    dispatch_shape_kind(candidates[batch.front()].gene, [&](auto traits) HWY_ATTR {
      climb_lanes(traits, candidates, batch, climb, LaneTable{table}, constraints);
    });
  }
}

}  // namespace
}  // namespace likeness::engine::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace likeness::engine::cpu {

HWY_EXPORT(climb_kernel);

void climb_batch(std::span<Candidate> candidates, std::span<const int> indices,
                 const HillClimbConfig& climb, const PrefixSumTable& table,
                 const Constraints& constraints) {
  HWY_DYNAMIC_DISPATCH(climb_kernel)(candidates, indices, climb, table, constraints);
}

}  // namespace likeness::engine::cpu
#endif
