// tile.cuh: one warp's tile: its pixels, the primitives that touch it, and how it is drawn.
#pragma once
#include "runtime/check.hpp"
#include "search/warp.cuh"

namespace likeness::engine::gpu {

enum class Order : std::uint8_t { back_to_front, front_to_back };

/// Replaces the coverage function of a primitive that contains the whole tile.
struct FullCoverage {
  static constexpr int sum_count = 0;

  __device__ static float compute_coverage(Vec2<float> /*p*/) { return 1; }
  __device__ static void accumulate_gradient(Vec2<float> /*p*/, float /*coverage*/,
                                             float /*gradient*/, float* /*sums*/) {}
};

/// The primitives that touch the tile are listed once, in shared memory, and every pass reads that
/// list. A tile with more than it holds is listed in several segments.
class Tile {
 public:
  static constexpr int row_lanes = tile_width / lane_pixels;
  static constexpr int list_capacity = 256;

  __device__ explicit Tile(const TileBinsView& batch)
      : bins_(batch.get_genome(blockIdx.y)),
        column_(get_warp_index() % batch.grid.columns),
        row_(get_warp_index() / batch.grid.columns),
        word_count_(*bins_.word_counts) {
    __shared__ int lists[block_warps][list_capacity];
    list_ = lists[threadIdx.x / warp_lanes];
    if (exists()) load_segment(0);
  }

  /// False for the spare warps of a launch's last block, and for a genome that is skipped.
  [[nodiscard]] __device__ bool exists() const { return row_ < bins_.grid.rows && word_count_ > 0; }

  /// Of this lane's first pixel.
  [[nodiscard]] __device__ int x() const {
    return column_ * tile_width + get_lane_index() % row_lanes * lane_pixels;
  }
  [[nodiscard]] __device__ int y() const {
    return row_ * tile_height + get_lane_index() / row_lanes;
  }
  [[nodiscard]] __device__ int get_offset() const {
    return y() * bins_.grid.get_padded_size().width + x();
  }

  [[nodiscard]] __device__ Vec2<float> get_center(int pixel) const {
    return {static_cast<float>(x()) + (static_cast<float>(pixel) + 0.5F),
            static_cast<float>(y()) + 0.5F};
  }

  [[nodiscard]] __device__ const RasterPrimitive& get_primitive(int index) const {
    return bins_.primitives[index];
  }

  [[nodiscard]] __device__ bool intersects_box(int index) const {
    return ((load_bits(index / warp_lanes) >> (index % warp_lanes)) & 1U) != 0;
  }

  /// A hash of the touching genes and their order, or 0 if they need several segments.
  [[nodiscard]] __device__ std::uint64_t compute_hash(const std::uint64_t* gene_hashes) const {
    if (begin_word_ > 0 || end_word_ < word_count_) return 0;
    std::uint64_t hash = 0;
    for (int rank = get_lane_index(); rank < list_size_; rank += warp_lanes) {
      hash += hash64(gene_hashes[list_[rank] / 2] + rank);
    }
    return warp_sum(hash) | 1U;
  }

  /// Calls `visit(index, is_inside)` on all lanes, for each primitive that touches the tile.
  template <Order Direction, class Visit>
  __device__ __forceinline__ void for_each_index(const Visit& visit) {
    constexpr bool is_forward = Direction == Order::back_to_front;
    for (int word = is_forward ? 0 : word_count_; word != (is_forward ? word_count_ : 0);) {
      if (is_forward) {
        if (begin_word_ != word) load_segment(word);
      } else {
        // Segments are defined from the first word on, so an earlier one is found by starting over.
        while (end_word_ != word) load_segment(end_word_ < word ? end_word_ : 0);
      }
      for (int i = 0; i < list_size_; ++i) {
        const int entry = list_[is_forward ? i : list_size_ - 1 - i];
        visit(entry >> 1, (entry & 1) != 0);
      }
      word = is_forward ? end_word_ : begin_word_;
    }
  }

  template <class Visit>
  __device__ __forceinline__ void visit_coverage(int index, bool is_inside,
                                                 const Visit& visit) const {
    is_inside ? visit(FullCoverage{}) : get_primitive(index).coverage_function.visit(visit);
  }

  /// As `for_each_index`, but calls `visit(index, paint, coverage_function)`.
  template <Order Direction, class Visit>
  __device__ __forceinline__ void for_each_primitive(const Visit& visit) {
    for_each_index<Direction>([&](int index, bool is_inside) {
      const Paint<float> paint = get_primitive(index).paint;
      visit_coverage(index, is_inside,
                     [&](const auto& function) { visit(index, paint, function); });
    });
  }

  template <int Channels>
  __device__ __forceinline__ void rasterize(Pixel<float, Channels>* pixels) {
    LIKENESS_UNROLL
    for (int i = 0; i < lane_pixels; ++i) pixels[i] = Pixel<float, Channels>::make_transparent();
    for_each_primitive<Order::back_to_front>(
        [&](int, const Paint<float>& paint, const auto& function) {
          LIKENESS_UNROLL
          for (int i = 0; i < lane_pixels; ++i) {
            pixels[i].blend(paint.color, function.compute_coverage(get_center(i)) * paint.alpha);
          }
        });
  }

 private:
  struct Segment {
    int end_word;
    int size;
  };

  [[nodiscard]] __device__ std::uint32_t load_bits(int word) const {
    return bins_.get_column(column_)[word] & bins_.get_row(row_)[word];
  }

  __device__ __forceinline__ void load_segment(int begin_word) {
    const Vec2<float> center{(static_cast<float>(column_) + 0.5F) * tile_width,
                             (static_cast<float>(row_) + 0.5F) * tile_height};
    const Segment boxes =
        list_boxes(bins_.get_column(column_), bins_.get_row(row_), begin_word, word_count_, list_);
    begin_word_ = begin_word;
    end_word_ = boxes.end_word;
    list_size_ = classify_entries(bins_.primitives, center, list_, boxes.size);
  }

  /// Lists the primitives whose boxes intersect the tile, for as many whole words as fit.
  __device__ __noinline__ static Segment list_boxes(const std::uint32_t* column,
                                                    const std::uint32_t* row, int word,
                                                    int word_count, int* list) {
    __syncwarp();
    int size = 0;
    for (int lane_count = warp_lanes; lane_count == warp_lanes && word < word_count;
         word += lane_count) {
      const int lane_word = word + get_lane_index();
      std::uint32_t bits = lane_word < word_count ? column[lane_word] & row[lane_word] : 0;
      if (!__any_sync(all_lanes, bits != 0)) continue;
      const int end = size + warp_inclusive_scan(__popc(bits));
      lane_count = __popc(__ballot_sync(all_lanes, end <= list_capacity));
      for (int i = end - __popc(bits); end <= list_capacity && bits != 0; bits &= bits - 1) {
        list[i++] = lane_word * warp_lanes + __ffs(static_cast<int>(bits)) - 1;
      }
      if (lane_count > 0) size = warp_shuffle(end, lane_count - 1);
    }
    __syncwarp();
    return {::min(word, word_count), size};
  }

  /// Drops the entries that miss the tile. The others become 2 × index, plus 1 if they contain it.
  __device__ __noinline__ static int classify_entries(const RasterPrimitive* primitives,
                                                      Vec2<float> center, int* list, int size) {
    const Vec2<float> half{(tile_width - 1) / 2.0F, (tile_height - 1) / 2.0F};
    int kept_count = 0;
    for (int first = 0; first < size; first += warp_lanes) {
      int index = 0;
      BlockClassification<float> block{true, false};
      if (first + get_lane_index() < size) {
        index = list[first + get_lane_index()];
        block = primitives[index].coverage_function.visit(
            [&](const auto& function) { return function.classify_block(center, half); });
      }
      __syncwarp();
      const unsigned kept = __ballot_sync(all_lanes, !block.outside);
      const int rank = __popc(kept & ((1U << get_lane_index()) - 1));
      if (!block.outside) list[kept_count + rank] = 2 * index + (block.inside ? 1 : 0);
      kept_count += __popc(kept);
    }
    __syncwarp();
    return kept_count;
  }

  TileBinsView bins_;
  int column_;
  int row_;
  int word_count_;
  int* list_;
  int list_size_ = 0;
  int begin_word_ = 0;
  int end_word_ = 0;
};

struct Levels {
  float values[4];

  __device__ explicit Levels(Color color)
      : values{static_cast<float>(color.r), static_cast<float>(color.g),
               static_cast<float>(color.b), static_cast<float>(color.a)} {}
};

__device__ inline Color load_target_color(const TargetView& target, int offset) {
  const uchar4 bytes = reinterpret_cast<const uchar4*>(target.pixels)[offset];
  return {bytes.x, bytes.y, bytes.z, bytes.w};
}

template <int Channels>
__device__ WeightedTargetPixel<float, Channels> load_target_pixel(const TargetView& target,
                                                                  int offset) {
  auto pixel = WeightedTargetPixel<float, Channels>::from_levels(
      Levels(load_target_color(target, offset)).values);
  if constexpr (Channels == 4) pixel.weight = target.weights[offset] * target.weight_scale;
  return pixel;
}

/// Launches the kernel that suits the target, with one warp for each tile of each genome.
template <class Kernel, class... Arguments>
void launch_on_tiles(Kernel opaque, Kernel weighted, cudaStream_t stream, TileBinsView bins,
                     TargetView target, Arguments... arguments) {
  const dim3 blocks(ceil_div(bins.grid.count(), block_warps), bins.batch_size);
  const Kernel kernel = target.weights == nullptr ? opaque : weighted;
  kernel<<<blocks, block_threads, 0, stream>>>(bins, target, arguments...);
  cuda::check_launch();
}

}  // namespace likeness::engine::gpu
