#ifdef LIKENESS_HAS_CUDA
#include <algorithm>

#include "measure/resident_error.hpp"
#include "runtime/stream.hpp"
#include "support/catch.hpp"
#include "support/images.hpp"
#include "surface.hpp"

namespace likeness::test {

TEST_CASE("a failed CUDA call is an error that names its cause and source location") {
  CHECK_NOTHROW(cuda::check(cudaSuccess));
  CHECK_THROWS_AS(cuda::check(cudaErrorInvalidValue), DeviceError);
  CHECK_THROWS_WITH(cuda::check(cudaErrorMemoryAllocation),
                    ContainsSubstring("out of memory") && ContainsSubstring("runtime_test.cpp:"));
}

TEST_CASE("pitched copies to the device and back return every row and preserve the padding",
          "[gpu]") {
  const Size size = GENERATE(Size{1, 1}, Size{150, 150}, Size{201, 199}, Size{640, 480});
  const PixelFormat format = GENERATE(rgb, bgra);
  const Surface source(make_noise_image(size, 1), format, 7);
  Surface downloaded(make_noise_image(size, 2), format, 13);
  Surface expected = downloaded;
  for (int y = 0; y < size.height; ++y) {
    std::copy_n(&source.bytes[y * source.pitch], format.bytes.size() * size.width,
                &expected.bytes[y * expected.pitch]);
  }

  const cuda::Stream stream;
  const cuda::DeviceImage device_image(source.view(), stream);
  device_image.download(downloaded.bytes.data(), downloaded.pitch, stream);
  stream.synchronize();
  CHECK((downloaded.bytes == expected.bytes));
}

TEST_CASE("a wrong size or pitch never reaches the device", "[gpu]") {
  const cuda::Stream stream;
  Image image(Size{4, 3});
  CHECK_THROWS_AS(cuda::DeviceImage(ImageView{}, stream), UsageError);
  const cuda::DeviceImage full_image(image.view(), stream);
  const cuda::DeviceImage cropped_image(image.view().crop({0, 0, 4, 2}), stream);
  CHECK_THROWS_AS(full_image.download(image.pixels.data(), 15, stream), UsageError);
  CHECK_THROWS_AS(cuda::add_squared_error(full_image, cropped_image, nullptr, stream), UsageError);
  stream.synchronize();
}

TEST_CASE("a buffer keeps its elements when it moves and rejects a copy past its end", "[gpu]") {
  const cuda::Stream stream;
  const std::vector<int> values{1, 2, 3, 4};
  cuda::DeviceBuffer<int> buffer;
  buffer = cuda::DeviceBuffer<int>(values, stream);
  std::vector<int> downloaded(values.size());
  buffer.download(downloaded, stream);
  stream.synchronize();
  CHECK(downloaded == values);
  CHECK_THROWS_AS(buffer.upload(std::vector<int>(5), stream), DeviceError);
}

}  // namespace likeness::test
#endif
