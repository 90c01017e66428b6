#include "likeness/device.hpp"

#include "engine/measure/cuda_environment.hpp"
#include "likeness/error.hpp"
#include "support/devices.hpp"

namespace likeness {

TEST_CASE("devices are named as the command line spells them") {
  CHECK(name_of(Device{}) == "auto");
  CHECK(name_of(test::cpu) == "cpu");
  CHECK(name_of(Device{Device::Kind::cuda, 3}) == "cuda:3");
}

TEST_ON_EACH_DEVICE("a usable device describes itself") {
  warm_up(device);
  const DeviceInfo info = describe(device);
  CHECK(info.device == device);
  CHECK_FALSE(info.description.empty());
  CHECK(info.memory_bytes > 100'000'000);
}

TEST_CASE("the list starts with the CPU and lacks a GPU only for a reason") {
  const std::vector<DeviceInfo> devices = list_devices();
  CHECK(devices.at(0).device == test::cpu);
  CHECK_THAT(devices.at(0).description, Matches("[0-9]+ threads?, .+"));
  CHECK((devices.size() > 1) == why_no_gpu().empty());
}

TEST_CASE("a device that is not there can't be described, and warming it up does nothing") {
  const Device missing{Device::Kind::cuda, GENERATE(-1, 1000)};
  CHECK_THROWS_AS(describe(missing), DeviceError);
  CHECK_NOTHROW(warm_up(missing));
}

TEST_CASE("each cause of a missing GPU has its own advice") {
  CudaEnvironment environment;
  const auto get_reason = [&](int index = 0) { return get_unavailable_reason(environment, index); };
  CHECK_THAT(get_reason(),
             StartsWith("this build has no CUDA") && ContainsSubstring("install the CUDA Toolkit"));

  environment.runtime_version = 13000;
  CHECK_THAT(get_reason(), StartsWith("no NVIDIA driver") && ContainsSubstring("CUDA 13"));

  environment.driver_version = 12040;
  CHECK_THAT(get_reason(), ContainsSubstring("CUDA 12") && ContainsSubstring("newer driver"));

  environment.runtime_version = 12080;
  environment.failure = "no CUDA-capable device is detected";
  CHECK_THAT(get_reason(), EndsWith(environment.failure));

  environment.usable_device_count = 2;
  CHECK(get_reason(1).empty());
  CHECK(get_reason(2) == "there is no cuda:2, only cuda:0 to cuda:1");
}

}  // namespace likeness
