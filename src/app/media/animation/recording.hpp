// recording.hpp: the history of a run's best genome, for animation.
#pragma once
#include <cstddef>
#include <utility>
#include <vector>

#include "likeness/genome.hpp"

namespace likeness {

/// Samples generations uniformly in bounded memory: the stride doubles whenever a limit is reached.
class Recording {
 public:
  /// Call after each generation. A genome equal to the last sample is ignored.
  void add(const Genome& best) {
    if (!genomes_.empty() && best == genomes_.back()) return;
    if (input_count_++ % stride_ != 0) return;
    genomes_.push_back(best);
    shape_count_ += best.shapes.size();
    while (genomes_.size() > max_genomes || (shape_count_ > max_shapes && genomes_.size() > 1)) {
      std::vector<Genome> samples = std::exchange(genomes_, {});
      shape_count_ = 0;
      for (std::size_t i = 0; i < samples.size(); i += 2) {
        shape_count_ += genomes_.emplace_back(std::move(samples[i])).shapes.size();
      }
      stride_ *= 2;
    }
  }
  /// In chronological order.
  [[nodiscard]] const std::vector<Genome>& get_genomes() const { return genomes_; }

 private:
  static constexpr std::size_t max_genomes = 2048;
  static constexpr std::size_t max_shapes = (64UZ << 20) / sizeof(Shape);

  std::vector<Genome> genomes_;
  std::size_t input_count_ = 0;
  std::size_t stride_ = 1;
  std::size_t shape_count_ = 0;  ///< The total in `genomes_`.
};

}  // namespace likeness
