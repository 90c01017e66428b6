// backward_kernels.cpp: the kernels that rasterize a tile and then run the backward pass.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/backward_kernels.cpp"
#include <hwy/foreach_target.h>

#include <ranges>

#include "engine/cpu/canvas-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace likeness::engine::cpu::HWY_NAMESPACE {
namespace {

/// Not inlined, so that both kernels share one copy of each coverage function's loop.
template <int Channels>
HWY_NOINLINE HWY_FLATTEN void rasterize(Canvas<Channels>& canvas, const TileJob& job, Tape& tape) {
  canvas.rasterize(job.bins, job.tile, &tape);
}

/// Rasterizes the tile, and initializes each pixel's backward state.
template <template <class, int> class State, int Channels>
const Tape& run_forward_pass(const TileJob& job, State<Lanes, Channels>* states) {
  Tape& tape = Tape::acquire();
  Canvas<Channels> canvas;
  rasterize(canvas, job, tape);
  for (int vector = 0; vector < tile_vectors; ++vector) {
    states[vector] = {canvas.pixels[vector], load_target_pixel<Channels>(job.target, vector)};
  }
  return tape;
}

template <int Count>
struct LaneSums {
  Lanes values[Count];

  LaneSums() {
    LIKENESS_UNROLL
    for (Lanes& value : values) value = 0.0F;
  }

  void add_to(ThreadLocalAccumulator& accumulator, int primitive) const {
    float totals[Count];
    LIKENESS_UNROLL
    for (int i = 0; i < Count; ++i) totals[i] = values[i].sum();
    accumulator.add(primitive, totals, Count);
  }
};

template <int Channels>
void backpropagate_gradients(const TileJob& job, ThreadLocalAccumulator& accumulator) {
  PixelBackwardState<Lanes, Channels> states[tile_vectors];
  const Tape& tape = run_forward_pass(job, states);
  const PixelCenters centers(job.tile);
  for (const Tape::Entry& entry : std::views::reverse(tape.get_entries())) {
    const Paint<float> paint = job.bins[entry.primitive].paint;
    job.bins[entry.primitive].coverage_function.visit([&](const auto coverage_function) HWY_ATTR {
      LaneSums<paint_sum_count + decltype(coverage_function)::sum_count> sums;
      const float* coverages = tape.get_coverages(entry);
      for_each_vector(entry.blocks.edge, [&](int vector) HWY_ATTR {
        const Lanes coverage = Lanes::load(std::exchange(coverages, coverages + lane_count));
        const Lanes loss_gradient = states[vector].backward_step(paint, coverage, sums.values);
        coverage_function.accumulate_gradient(
            centers[vector], coverage, loss_gradient * paint.alpha, sums.values + paint_sum_count);
      });
      for_each_vector(entry.blocks.interior, [&](int vector) HWY_ATTR {
        states[vector].backward_step(paint, 1.0F, sums.values);
      });
      sums.add_to(accumulator, entry.primitive);
    });
  }
}

/// Writes the coverage of the given blocks only.
HWY_NOINLINE HWY_FLATTEN void compute_coverages(const RasterPrimitive& primitive,
                                                std::uint64_t blocks, TileId tile,
                                                Lanes* coverages) {
  const PixelCenters centers(tile);
  primitive.coverage_function.visit([&](const auto coverage_function) HWY_ATTR {
    for_each_vector(blocks, [&](int v) HWY_ATTR {
      coverages[v] = coverage_function.compute_coverage(centers[v]);
    });
  });
}

template <int Channels>
void backpropagate_loss_deltas(const TileJob& job, std::span<const int> swap_candidate_indices,
                               ThreadLocalAccumulator& accumulator) {
  PixelLossDeltaState<Lanes, Channels> states[tile_vectors];
  Lanes partner_coverages[tile_vectors];
  const Tape& tape = run_forward_pass(job, states);
  const std::vector<Tape::Entry>& entries = tape.get_entries();
  for (const Tape::Entry& entry : std::views::reverse(entries)) {
    const int partner = swap_candidate_indices[entry.primitive];
    const auto partner_entry =
        std::ranges::lower_bound(entries, partner, {}, &Tape::Entry::primitive);
    const std::uint64_t overlap_blocks =
        partner == 0 || partner_entry->primitive != partner
            ? 0
            : (partner_entry->blocks.interior | partner_entry->blocks.edge) &
                  (entry.blocks.interior | entry.blocks.edge);
    if (overlap_blocks != 0)
      compute_coverages(job.bins[partner], overlap_blocks, job.tile, partner_coverages);

    const Paint<float> paint = job.bins[entry.primitive].paint;
    const Paint<float> partner_paint = job.bins[partner].paint;
    LaneSums<loss_delta_sum_count> sums;
    const auto backward_step = [&](int vector, Lanes coverage) HWY_ATTR {
      const bool overlaps = ((overlap_blocks >> (vector / block_vectors)) & 1U) != 0;
      states[vector].backward_step(paint, coverage, partner_paint,
                                   overlaps ? partner_coverages[vector] : Lanes(0.0F), sums.values);
    };
    const float* coverages = tape.get_coverages(entry);
    for_each_vector(entry.blocks.edge, [&](int vector) HWY_ATTR {
      backward_step(vector, Lanes::load(std::exchange(coverages, coverages + lane_count)));
    });
    for_each_vector(entry.blocks.interior,
                    [&](int vector) HWY_ATTR { backward_step(vector, 1.0F); });
    sums.add_to(accumulator, entry.primitive);
  }
}

HWY_FLATTEN void gradient_kernel(const TileJob& job, ThreadLocalAccumulator& accumulator) {
  job.is_opaque_unweighted ? backpropagate_gradients<3>(job, accumulator)
                           : backpropagate_gradients<4>(job, accumulator);
}

HWY_FLATTEN void loss_delta_kernel(const TileJob& job, std::span<const int> swap_candidate_indices,
                                   ThreadLocalAccumulator& accumulator) {
  job.is_opaque_unweighted ? backpropagate_loss_deltas<3>(job, swap_candidate_indices, accumulator)
                           : backpropagate_loss_deltas<4>(job, swap_candidate_indices, accumulator);
}

}  // namespace
}  // namespace likeness::engine::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace likeness::engine::cpu {

HWY_EXPORT(gradient_kernel);
HWY_EXPORT(loss_delta_kernel);

void accumulate_gradients(const TileJob& job, ThreadLocalAccumulator& accumulator) {
  HWY_DYNAMIC_DISPATCH(gradient_kernel)(job, accumulator);
}

void accumulate_loss_deltas(const TileJob& job, std::span<const int> swap_candidate_indices,
                            ThreadLocalAccumulator& accumulator) {
  HWY_DYNAMIC_DISPATCH(loss_delta_kernel)(job, swap_candidate_indices, accumulator);
}

}  // namespace likeness::engine::cpu
#endif
