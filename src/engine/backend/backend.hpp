// backend.hpp: a pool of genomes on one device, and the operation that produces offspring from it.
#pragma once
#include <memory>
#include <span>
#include <vector>

#include "engine/backend/problem.hpp"
#include "engine/core/cancellation.hpp"
#include "engine/operators/batch.hpp"
#include "engine/optimizer/gradient.hpp"

namespace likeness::engine {

struct PoolSize {
  int slot_count;
  int gene_count;      ///< Of the longest genome that a run keeps.
  int max_batch_size;  ///< Offspring that are produced at once. It does not affect the results.
};

/// Genomes stay in the device's memory, in numbered slots. Call it from one thread at a time.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual void set_constraints(const Constraints& constraints) = 0;

  /// A genome that is longer than the pool's slots enlarges them, and the other slots are lost.
  virtual void upload(int slot, GeneSpan genes) = 0;
  [[nodiscard]] virtual Genes download(int slot) = 0;

  /// Varies each plan's parent into its slot, and scores it as it would be exported. A plan's slot
  /// must not be another plan's parent or mate. Growth and refinement end early on cancellation.
  virtual void produce_offspring(std::span<const OffspringPlan> plans,
                                 const VariationConfig& config,
                                 const CancellationToken& cancellation,
                                 std::span<OffspringResult> results) = 0;

  // Single passes on the genome in `slot`, whose results `produce_offspring` keeps to itself.

  /// The backward pass of one optimizer step.
  [[nodiscard]] virtual std::vector<GradientSums> compute_gradients(int slot,
                                                                    Precision precision) = 0;
  [[nodiscard]] virtual std::vector<LossDelta> compute_loss_deltas(int slot) = 0;
  /// Hill-climbs `candidates` on top of the genome, and returns its error map.
  virtual std::vector<float> climb(int slot, std::span<Candidate> candidates,
                                   const HillClimbConfig& config) = 0;
};

/// `problem` must outlive the back end.
[[nodiscard]] std::unique_ptr<Backend> make_cpu_backend(const Problem& problem, PoolSize size);
/// Throws DeviceError if that device can't be used.
[[nodiscard]] std::unique_ptr<Backend> make_cuda_backend(const Problem& problem, PoolSize size,
                                                         int device_index);

}  // namespace likeness::engine
