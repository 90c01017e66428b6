#include "engine/evolution/population.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/parallel.hpp"
#include "engine/evolution/apply_constraints.hpp"
#include "engine/evolution/make_constraints.hpp"
#include "engine/evolution/make_problem.hpp"
#include "engine/evolution/posterize.hpp"
#include "engine/evolution/sizing.hpp"
#include "engine/geometry/gene_conversion.hpp"
#include "likeness/fitness.hpp"
#include "likeness/render.hpp"

namespace likeness::engine {
namespace {

/// The mean loss of a pixel, summed along an edge of the typical length.
float estimate_gradient_magnitude(const Problem& problem, const Score& score,
                                  std::size_t gene_count) {
  const auto pixel_count = static_cast<float>(problem.target.size.area());
  const float loss = static_cast<float>(score.objective) * problem.weight_scale / (2 * 255 * 255);
  return (loss / pixel_count + 1e-6F) * 0.8F * sqrt(pixel_count / static_cast<float>(gene_count));
}

/// Fills `layer` up to `shape_count` with minimal shapes under its most opaque large shape.
Genes add_hidden_shapes(Genes genes, int layer, int shape_count, const Constraints& constraints) {
  const LayerRange range = find_layer_range(genes, layer);
  if (range.size() == 0) return genes;
  const auto occluder = std::ranges::max_element(
      genes.begin() + range.begin, genes.begin() + range.end, {},
      [](const Gene& gene) { return get_area(gene) * std::pow(gene.paint.alpha, 64.0F); });
  Gene hidden = *occluder;
  hidden.paint.alpha = constraints.layers[layer].alpha.low;
  dispatch_shape_kind(
      hidden, [&](auto traits) { scale_and_translate(traits, hidden.geometry, 0.05F, {0, 0}); });
  if (constrain_geometry(hidden, constraints))
    genes.insert(occluder, shape_count - range.size(), hidden);
  return genes;
}

std::unique_ptr<Backend> make_backend(const Problem& problem, PoolSize size, Device device) {
  return device.kind == Device::Kind::cuda ? make_cuda_backend(problem, size, device.index)
                                           : make_cpu_backend(problem, size);
}

/// Indexed by Operator.
std::array<bool, operator_count> get_applied_operators(const OffspringPlan& plan,
                                                       const OffspringResult& result) {
  return {plan.mate_slot != OffspringPlan::no_mate,
          plan.mutates,
          plan.reorders,
          plan.pruned_shape_count != OffspringPlan::no_pruning,
          result.candidate_count > 0,
          plan.refines};
}

}  // namespace

Population::Population(const Target& target, const Settings& settings, Device device,
                       const CancellationToken& cancellation)
    : target_(target),
      settings_(settings),
      cancellation_(cancellation),
      search_target_(make_search_target(target, settings)),
      is_target_adjusted_(search_target_.image != target.image || needs_posterizing(settings)),
      clear_pixel_count_(std::ranges::count(search_target_.image.pixels, 0, &Color::a)),
      mask_constraint_(search_target_),
      problem_(make_problem(posterize_target(search_target_, settings), settings)),
      unfrozen_constraints_(make_constraints(search_target_, settings)),
      constraints_(unfrozen_constraints_),
      size_(get_population_size(settings, target.image.size, device)),
      selector_(settings, size_),
      slot_count_(1 + size_ + selector_.get_survivor_count()),
      backend_(make_backend(problem_,
                            {slot_count_, settings.shape_count() + 1,
                             get_max_batch_size(settings, target.image.size, device)},
                            device)) {}

VariationConfig Population::make_variation_config(int stage, int shape_count) const {
  VariationConfig config{.layer = stage + 1,
                         .shape_count = shape_count,
                         .total_shape_count = shape_count,
                         .is_top_layer = stage + 1 == std::ssize(settings_.stages),
                         .kind_mask = 0,
                         .polygon_vertex_count = settings_.stages[stage].vertices,
                         .mutation_scale = settings_.mutation_scale};
  for (int earlier = 0; earlier < stage; ++earlier)
    config.total_shape_count += settings_.stages[earlier].shapes;
  for (const ShapeKind kind : settings_.stages[stage].kinds)
    config.kind_mask |= 1U << static_cast<unsigned>(kind);
  return config;
}

void Population::produce_offspring(std::span<const OffspringPlan> plans,
                                   const VariationConfig& config,
                                   std::span<OffspringResult> results) {
  backend_->produce_offspring(plans, config, cancellation_, results);

  // Weights nearly always keep the mean alpha on clear pixels well under 1%; this makes it certain.
  const bool shows_spill = !settings_.background || settings_.background->a == 0;
  std::vector<std::size_t> indices;
  std::vector<Genes> genomes;
  std::vector<OffspringPlan> rescoring_plans;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (settings_.no_spill || constraints_.grid.inside ||
        (shows_spill && results[i].score.spill > 2 * clear_pixel_count_)) {
      indices.push_back(i);
      genomes.push_back(backend_->download(plans[i].slot));
      rescoring_plans.push_back({.slot = plans[i].slot, .parent_slot = plans[i].slot});
    }
  }
  if (indices.empty()) return;
  parallel_for(genomes.size(),
               [&](std::size_t i) { mask_constraint_.enforce(genomes[i], constraints_); });
  for (std::size_t i = 0; i < indices.size(); ++i)
    backend_->upload(rescoring_plans[i].slot, genomes[i]);
  std::vector<OffspringResult> rescored(indices.size());
  backend_->produce_offspring(rescoring_plans, config, cancellation_, rescored);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    results[indices[i]].score = rescored[i].score;
    results[indices[i]].gene_count = rescored[i].gene_count;
  }
}

ScoredGenome Population::vary_genome(GeneSpan genes, const OffspringPlan& plan,
                                     const VariationConfig& config) {
  static_assert(OffspringPlan{}.slot == scratch_slot &&
                OffspringPlan{}.parent_slot == scratch_slot);
  backend_->upload(scratch_slot, genes);
  OffspringResult result{};
  produce_offspring({&plan, 1}, config, {&result, 1});
  return {backend_->download(scratch_slot), result.score};
}

ScoredGenome Population::import_genome(const std::optional<Genome>& genome) {
  backend_->set_constraints(constraints_ = unfrozen_constraints_);
  ScoredGenome imported =
      vary_genome(apply_constraints(genome, search_target_, settings_, constraints_), {}, {});
  for (int stage = 0; stage < std::ssize(settings_.stages); ++stage) {
    const int max_count = settings_.stages[stage].shapes;
    // Shapes that hide one another all look useless at once, so only a fifth are pruned at a time.
    for (int count = 0; (count = find_layer_range(imported.genes, stage + 1).size()) > max_count;) {
      imported =
          vary_genome(imported.genes, {.pruned_shape_count = std::max(max_count, count * 4 / 5)},
                      make_variation_config(stage, max_count));
    }
  }
  return imported;
}

ScoredGenome Population::add_missing_shapes(ScoredGenome genome, int stage) {
  quantize_frozen_genes(genome.genes);
  const int max_count = settings_.stages[stage].shapes;
  const auto count_shapes = [&](const ScoredGenome& scored) {
    return find_layer_range(scored.genes, stage + 1).size();
  };
  // The alpha mask may remove what was just added, and a coarse grid may turn its gain into a loss.
  // Fewer shapes at a time have a better chance.
  constexpr int max_attempts = 48;
  int increment = max_count - count_shapes(genome);
  for (int attempt = 0; attempt < max_attempts && count_shapes(genome) < max_count &&
                        !cancellation_.stop_requested();
       ++attempt) {
    ScoredGenome grown = vary_genome(
        genome.genes, {.grows = true, .random = Random(settings_.seed).fork(-1 - attempt)},
        make_variation_config(stage, std::min(count_shapes(genome) + increment, max_count)));
    const bool has_more = count_shapes(grown) > count_shapes(genome);
    if (has_more && grown.score.objective <= genome.score.objective) {
      genome = std::move(grown);
    } else if (!has_more && !settings_.no_spill && !constraints_.grid.inside) {
      break;
    } else {
      increment = ceil_div(increment, 2);
    }
  }
  // A format with mask layers, or a decal, is imported into a template with a fixed layer count.
  const bool needs_exact_count = settings_.no_spill || std::isfinite(settings_.grid.max_overhang);
  if (!needs_exact_count || count_shapes(genome) == max_count || cancellation_.stop_requested())
    return genome;
  ScoredGenome padded =
      vary_genome(add_hidden_shapes(genome.genes, stage + 1, max_count, constraints_), {}, {});
  return padded.score.objective <= genome.score.objective ? padded : genome;
}

ScoredGenome Population::refine_to_convergence(const ScoredGenome& genome) {
  const float magnitude = estimate_gradient_magnitude(problem_, genome.score, genome.genes.size());
  return vary_genome(
      genome.genes, {.refines = true, .reference_gradient_magnitude = magnitude},
      {.optimizer = {2 * settings_.refine_steps, Precision::exact, {0.3F, 0}, {0, 1}}});
}

Genome Population::export_genome(const ScoredGenome& genome) const {
  const Color background = to_color(quantize_gene(genome.genes[0], constraints_).paint);
  Genome exported{target_.image.size, target_.picture, background,
                  std::vector<Shape>(genome.genes.size() - 1)};
  // A GPU waits while the best genome is exported.
  constexpr int grain_size = 512;
  parallel_for_range(
      {static_cast<int>(exported.shapes.size()), grain_size}, [&](int begin, int end) {
        for (int i = begin; i < end; ++i)
          exported.shapes[i] = to_shape(quantize_gene(genome.genes[i + 1], unfrozen_constraints_));
      });
  return exported;
}

std::uint64_t Population::compute_fitness(const ScoredGenome& genome) const {
  if (!is_target_adjusted_) return genome.score.twice_error / 2;
  const Image image = render(export_genome(genome), target_.image.size);
  return composited_error(image, composite_over_background(target_.image, settings_));
}

ScoredGenome Population::download_parent(int rank) const {
  return {backend_->download(parents_[rank].slot), parents_[rank].score};
}

void Population::quantize_frozen_genes(Genes& genes) const {
  for (Gene& gene : genes) {
    if (gene.layer > 0 && !constraints_.layers[gene.layer].geometry_trainable)
      gene = quantize_gene(gene, unfrozen_constraints_);
  }
}

void Population::reset_population(ScoredGenome parent, int stage) {
  backend_->set_constraints(constraints_ =
                                freeze_earlier_stages(unfrozen_constraints_, settings_, stage));
  quantize_frozen_genes(parent.genes);
  parents_ = {{scratch_slot + 1, static_cast<int>(parent.genes.size()), parent.score}};
  backend_->upload(parents_.front().slot, parent.genes);
  collect_free_slots();
}

void Population::collect_free_slots() {
  std::vector<bool> is_used(slot_count_);
  for (const PooledGenome& parent : parents_) is_used[parent.slot] = true;
  free_slots_.clear();
  for (int slot = scratch_slot + 1; slot < slot_count_; ++slot) {
    if (!is_used[slot]) free_slots_.push_back(slot);
  }
}

void Population::run_generation(const GenerationParameters& parameters, Random random,
                                Progress& progress) {
  // `Phase::polish` is deterministic, so one offspring is enough.
  const int count = parameters.phase == Phase::polish ? 1 : size_;
  plans_.resize(count);
  results_.resize(count);
  std::vector<int> parent_ranks(count);
  constexpr int grain_size = 512;
  parallel_for_range({count, grain_size}, [&](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      plans_[i] = plan_offspring(parameters, random.fork(i), parent_ranks[i]);
      plans_[i].slot = free_slots_[i];
    }
  });
  VariationConfig config = make_variation_config(parameters.stage, parameters.count);
  config.optimizer = parameters.optimizer_config;
  produce_offspring(plans_, config, results_);
  record_generation(parent_ranks, progress);
  select_survivors();
}

OffspringPlan Population::plan_offspring(const GenerationParameters& parameters, Random random,
                                         int& parent_rank) const {
  const OperatorRates& rates = settings_.rates;
  const bool is_evolving = parameters.phase == Phase::evolve;
  const bool is_polishing = parameters.phase == Phase::polish;
  parent_rank = selector_.select_parent(get_parent_count(), random);
  const PooledGenome& parent = parents_[parent_rank];
  OffspringPlan plan{.parent_slot = parent.slot, .random = random.fork(0)};

  const bool crosses = random.bernoulli(rates.cross) && is_evolving && parents_.size() > 1;
  if (crosses)
    plan.mate_slot = parents_[selector_.select_mate(get_parent_count(), parent_rank, random)].slot;
  plan.mutates = random.bernoulli(rates.mutate) && is_evolving;
  plan.reorders = random.bernoulli(rates.reorder) && is_evolving;
  const bool prunes = random.bernoulli(rates.cull) && is_evolving;
  if (prunes) {
    // Stochastic rounding lets a genome of a few shapes lose one now and then.
    const float replaced_count = parameters.prune_fraction * static_cast<float>(parameters.count);
    plan.pruned_shape_count =
        parameters.count - static_cast<int>(replaced_count + random.uniform());
  }
  plan.grows = random.bernoulli(rates.grow);
  plan.resizes_randomly = !is_polishing && (!plan.grows || (crosses && !prunes));
  plan.refines = random.bernoulli(rates.refine) || is_polishing;
  const int gene_count = std::max(parent.gene_count, parameters.count + 1);
  plan.reference_gradient_magnitude =
      estimate_gradient_magnitude(problem_, parent.score, gene_count);
  return plan;
}

void Population::record_generation(std::span<const int> parent_ranks, Progress& progress) const {
  const auto get_objective = [](const OffspringResult& result) { return result.score.objective; };
  const auto best_index = static_cast<std::size_t>(
      std::ranges::min_element(results_, {}, get_objective) - results_.begin());
  const std::uint64_t best_objective = results_[best_index].score.objective;
  const bool has_winner =
      best_objective < parents_[parent_ranks[best_index]].score.objective &&
      (settings_.elite == 0 || best_objective <= parents_.front().score.objective);
  RmseSummary& summary = progress.offspring_rmse = {.min = 255};
  for (std::size_t i = 0; i < results_.size(); ++i) {
    const double error = rmse(results_[i].score.twice_error / 2, target_.image.size);
    summary = {std::min(summary.min, error), summary.mean + error, std::max(summary.max, error)};
    progress.candidates += results_[i].candidate_count + 1;
    const auto applied = get_applied_operators(plans_[i], results_[i]);
    for (int op = 0; op < operator_count; ++op) {
      progress.operators[op].applied += applied[op] ? 1 : 0;
      progress.operators[op].won += applied[op] && has_winner && i == best_index ? 1 : 0;
    }
  }
  summary.mean =
      std::clamp(summary.mean / static_cast<double>(results_.size()), summary.min, summary.max);
  progress.children += results_.size();
}

void Population::select_survivors() {
  std::vector<PooledGenome> pool(results_.size());
  for (std::size_t i = 0; i < pool.size(); ++i)
    pool[i] = {plans_[i].slot, results_[i].gene_count, results_[i].score};
  for (int rank = 0; rank < std::min(settings_.elite, get_parent_count()); ++rank) {
    // An elite parent with fewer shapes than its offspring would hold back their growth.
    if (parents_[rank].gene_count >= results_.front().gene_count) pool.push_back(parents_[rank]);
  }
  // The index breaks ties, in favor of offspring.
  std::vector<std::pair<std::uint64_t, std::size_t>> keys(pool.size());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = {pool[i].score.objective, i};
  const auto end =
      keys.begin() + std::min<std::ptrdiff_t>(std::ssize(keys), selector_.get_survivor_count());
  std::ranges::nth_element(keys, end);
  std::sort(keys.begin(), end);
  parents_.clear();
  for (auto key = keys.begin(); key != end; ++key) parents_.push_back(pool[key->second]);
  collect_free_slots();
}

}  // namespace likeness::engine
