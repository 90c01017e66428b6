#include "engine/cpu/cpu_executor.hpp"

#include <optional>
#include <utility>

#include "engine/core/parallel.hpp"
#include "engine/cpu/kernels.hpp"
#include "engine/operators/occupancy_grid.hpp"
#include "engine/optimizer/adam.hpp"

namespace likeness::engine::cpu {
namespace {

/// Batches of up to `max_climb_batch_size` candidates of one kind, sorted by height so that lanes
/// sample similar row counts.
std::vector<std::span<const int>> group_candidates(std::span<const Candidate> candidates,
                                                   std::vector<int>& order) {
  std::vector<std::uint64_t> keys(candidates.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Gene& gene = candidates[i].gene;
    const Box<float> box = get_bounds(gene);
    const std::uint64_t scale = std::bit_width(static_cast<unsigned>(box.high.y - box.low.y));
    keys[i] = (static_cast<std::uint64_t>(gene.kind) << 40U) | (scale << 32U) | i;
  }
  std::ranges::sort(keys);
  order.assign_range(keys);

  std::vector<std::span<const int>> groups;
  for (std::size_t first = 0, end = 1; end <= order.size(); ++end) {
    if (end == order.size() || end - first == max_climb_batch_size ||
        candidates[order[end]].gene.kind != candidates[order[first]].gene.kind) {
      groups.emplace_back(&order[first], end - first);
      first = end;
    }
  }
  return groups;
}

/// For each gene, the nearest one below that overlaps it. Bands of the canvas are searched apart.
std::vector<int> find_swap_candidates(GeneSpan genes, Vec2<float> canvas) {
  constexpr int cells_per_shape = 20;
  const auto gene_count = static_cast<int>(genes.size());
  const int band_count = std::clamp(gene_count / 100, 1, 16);
  std::vector<Box<float>> bounds(gene_count);
  std::ranges::transform(genes, bounds.begin(), get_bounds);
  std::vector<int> indices(gene_count);
  parallel_for(band_count, [&](int band) {
    const float height = canvas.y / static_cast<float>(band_count);
    const float top = height * static_cast<float>(band);
    const OccupancyGrid grid({canvas.x, height}, cells_per_shape * gene_count / band_count);
    std::vector<int> top_indices(grid.get_cell_count());
    for (int i = 1; i < gene_count; ++i) {
      if (bounds[i].high.y < top || bounds[i].low.y > top + height) continue;
      Gene gene = genes[i];
      dispatch_shape_kind(
          gene, [&](auto traits) { scale_and_translate(traits, gene.geometry, 1.0F, {0, -top}); });
      int nearest = 0;
      grid.for_each_cell(gene, {}, [&](int cell) {
        const int index = std::exchange(top_indices[cell], i);
        if (index != i) nearest = std::max(nearest, index);
      });
      atomic_max(indices[i], nearest);
    }
  });
  return indices;
}

std::span<Gene> get_genes(GenomeBatch genomes, int genome) {
  return {genomes[genome], static_cast<std::size_t>(genomes.counts[genome])};
}

}  // namespace

/// The target in tile order, and the constraints: what all workspaces read.
struct CpuExecutor::TiledTarget {
  TileGrid grid;
  Size cells;
  bool is_opaque_unweighted;
  std::vector<TargetTile> tiles;
  std::vector<float> weight_sums;
  Constraints constraints{};

  explicit TiledTarget(const Problem& problem)
      : grid(problem.target.size),
        cells(get_cell_grid_size(problem.target.size)),
        is_opaque_unweighted(problem.is_opaque_unweighted()),
        tiles(grid.count()),
        weight_sums(problem.compute_weight_sums(PrefixSumTable::compute_pitch(grid))) {
    const auto [width, height] = problem.target.size;
    parallel_for(height, [&](int y) {
      for (int x = 0; x < width; ++x) {
        TargetTile& tile = tiles[y / tile_side * grid.columns + x / tile_side];
        const int index = get_pixel_index(x % tile_side, y % tile_side);
        tile.pixels[index] = problem.target.at(x, y);
        if (!is_opaque_unweighted) tile.weights[index] = problem.weights[y * width + x];
      }
    });
    for (TargetTile& tile : tiles) tile.weight_scale = problem.weight_scale;
  }

  [[nodiscard]] TileJob make_job(const TileBins& bins, int tile) const {
    return {bins, grid[tile], tiles[tile], is_opaque_unweighted};
  }
};

/// The memory for the passes over one genome.
class CpuExecutor::Workspace {
 public:
  explicit Workspace(const TiledTarget& target) : target_(target), bins_(target.grid) {}

  void refine(std::span<Gene> genes, const OptimizerConfig& config,
              const CancellationToken& cancellation) {
    const auto gene_count = static_cast<int>(genes.size());
    adam_states_.resize(gene_count);
    prepare(genes, config.precision);
    for (int step = 0; step < config.steps && !cancellation.stop_requested(); ++step) {
      accumulate_tiles(gene_count, accumulate_gradients);
      const AdamStepParameters parameters(config, step);
      const Optimizer optimizer(config, parameters, target_.constraints);
      bins_.build(gene_count, [&](int i, RasterPrimitive& primitive) {
        optimizer.step(genes[i], adam_states_[i], accumulator_.extract_sums(i).data());
        primitive.prepare_for_search(genes[i], target_.constraints, config.precision);
      });
    }
  }

  void compute_gradients(GeneSpan genes, Precision precision, std::span<GradientSums> sums) {
    prepare(genes, precision);
    accumulate_tiles(static_cast<int>(genes.size()), accumulate_gradients);
    for (int i = 0; i < std::ssize(genes); ++i) sums[i] = accumulator_.extract_sums(i);
  }

  void compute_loss_deltas(GeneSpan genes, bool finds_swap_candidates, LossDelta* deltas) {
    const auto gene_count = static_cast<int>(genes.size());
    const std::vector<int> indices = finds_swap_candidates
                                         ? find_swap_candidates(genes, target_.constraints.canvas)
                                         : std::vector<int>(gene_count);
    prepare(genes, Precision::quick);
    accumulate_tiles(gene_count, [&](const TileJob& job, ThreadLocalAccumulator& accumulator) {
      accumulate_loss_deltas(job, indices, accumulator);
    });
    for (int i = 0; i < gene_count; ++i) {
      const auto sums = accumulator_.extract_sums(i);
      deltas[i] = {sums[0], sums[1], indices[i]};
    }
  }

  void build_prefix_sum_table(GeneSpan genes, std::span<float> cell_errors) {
    if (!table_) table_.emplace(target_.grid, target_.weight_sums);
    prepare(genes, Precision::quick);
    const int column_count = target_.grid.columns;
    parallel_for(target_.grid.rows, [&](int row) {
      for (int tile = row * column_count; tile < (row + 1) * column_count; ++tile) {
        extend_prefix_sums(target_.make_job(bins_, tile), *table_, {cell_errors, target_.cells});
      }
    });
  }

  void climb(std::span<Candidate> candidates, const HillClimbConfig& config) {
    std::vector<int> order;
    const auto groups = group_candidates(candidates, order);
    parallel_for(groups.size(), [&](std::size_t group) {
      climb_batch(candidates, groups[group], config, table_.value(), target_.constraints);
    });
  }

 private:
  void prepare(GeneSpan genes, Precision precision) {
    bins_.build(static_cast<int>(genes.size()), [&](int i, RasterPrimitive& primitive) {
      primitive.prepare_for_search(genes[i], target_.constraints, precision);
    });
  }

  template <class Kernel>
  void accumulate_tiles(int gene_count, const Kernel& kernel) {
    accumulator_.reserve(gene_count);
    const auto accumulate_range = [&](int begin, int end) {
      ThreadLocalAccumulator& accumulator = accumulator_.get_local_accumulator();
      for (int tile = begin; tile < end; ++tile) kernel(target_.make_job(bins_, tile), accumulator);
    };
    parallel_for_range({target_.grid.count()}, accumulate_range, affinity_);
  }

  const TiledTarget& target_;
  TileBins bins_;
  GradientAccumulator accumulator_;
  std::vector<AdamState> adam_states_;
  std::optional<PrefixSumTable> table_;
  AffinityPartitioner affinity_;
};

CpuExecutor::CpuExecutor(const Problem& problem)
    : problem_(problem), target_(std::make_unique<TiledTarget>(problem)) {}
CpuExecutor::~CpuExecutor() = default;

void CpuExecutor::set_constraints(const Constraints& constraints) {
  target_->constraints = constraints;
}

OperatorContext CpuExecutor::make_context(const VariationConfig& config,
                                          const OffspringPlan* plans) const {
  const Image& image = problem_.target;
  return {config, &target_->constraints, plans, image.pixels.data(), image.size.width, image.size};
}

void CpuExecutor::for_each_genome(int batch_size, const std::function<void(int)>& function) {
  batch_size == 1 ? function(0) : parallel_for(batch_size, function);
}

void CpuExecutor::for_each_range(int batch_size, int count,
                                 const std::function<void(int, int, int)>& function) {
  // Smaller tasks cost more to schedule than to run.
  constexpr int grain_size = 128;
  if (batch_size * count <= grain_size) {
    for (int genome = 0; genome < batch_size; ++genome) function(genome, 0, count);
    return;
  }
  for_each_genome(batch_size, [&](int genome) {
    parallel_for_range({count, grain_size},
                       [&](int begin, int end) { function(genome, begin, end); });
  });
}

void CpuExecutor::sort_entries(std::vector<std::uint64_t>& entries) { parallel_sort(entries); }

void CpuExecutor::scan(float* values, int batch_size, int count) {
  for (int genome = 0; genome < batch_size; ++genome) {
    double sum = 0;
    for (int i = 0; i < count; ++i, ++values) *values = static_cast<float>(sum += *values);
  }
}

void CpuExecutor::for_each_workspace(int batch_size,
                                     const std::function<void(int, Workspace&)>& function) {
  while (std::ssize(workspaces_) < batch_size)
    workspaces_.push_back(std::make_unique<Workspace>(*target_));
  for_each_genome(batch_size, [&](int genome) { function(genome, *workspaces_[genome]); });
}

void CpuExecutor::score(GenomeBatch genomes, const OffspringPlan* /*plans*/,
                        int /*cached_slot_count*/, OffspringResult* results) const {
  for_each_genome(genomes.size, [&](int genome) {
    TileBins bins(target_->grid);
    bins.build(genomes.counts[genome], [&](int i, RasterPrimitive& primitive) {
      primitive.prepare_for_score(genomes[genome][i], target_->constraints);
    });
    results[genome].score =
        parallel_reduce<Score>({target_->grid.count()}, [&](int begin, int end) {
          Score score;
          for (int tile = begin; tile < end; ++tile)
            score = score + score_tile(target_->make_job(bins, tile));
          return score;
        });
  });
}

void CpuExecutor::refine(GenomeBatch genomes, const OffspringPlan* plans,
                         const OptimizerConfig& config, const CancellationToken& cancellation) {
  for_each_workspace(genomes.size, [&](int genome, Workspace& workspace) {
    if (!plans[genome].refines) return;
    OptimizerConfig genome_config = config;
    genome_config.reference_gradient_magnitude = plans[genome].reference_gradient_magnitude;
    workspace.refine(get_genes(genomes, genome), genome_config, cancellation);
  });
}

void CpuExecutor::compute_gradients(GenomeBatch genome, Precision precision,
                                    std::span<GradientSums> sums) {
  for_each_workspace(1, [&](int, Workspace& workspace) {
    workspace.compute_gradients(get_genes(genome, 0), precision, sums);
  });
}

void CpuExecutor::compute_loss_deltas(GenomeBatch genomes, bool finds_swap_candidates,
                                      Batch<LossDelta> deltas) {
  for_each_workspace(genomes.size, [&](int genome, Workspace& workspace) {
    workspace.compute_loss_deltas(get_genes(genomes, genome), finds_swap_candidates,
                                  deltas[genome]);
  });
}

void CpuExecutor::build_prefix_sum_tables(GenomeBatch genomes, Batch<float> cell_errors) {
  for_each_workspace(genomes.size, [&](int genome, Workspace& workspace) {
    if (cell_errors.counts[genome] == 0) return;
    workspace.build_prefix_sum_table(get_genes(genomes, genome),
                                     std::span(cell_errors[genome], cell_errors.capacity));
  });
}

void CpuExecutor::climb(CandidateBatch candidates, int /*max_count*/,
                        const HillClimbConfig& config) {
  for_each_workspace(candidates.size, [&](int genome, Workspace& workspace) {
    workspace.climb(std::span(candidates[genome], candidates.counts[genome]), config);
  });
}

}  // namespace likeness::engine::cpu
