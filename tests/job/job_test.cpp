#include "app/job/job.hpp"

#include <utility>

#include "app/settings/files.hpp"
#include "likeness/error.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"
#include "support/process.hpp"

namespace likeness::test {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

class JobFixture : public TemporaryDirectory {
 public:
  Options options;
  JobPolicy policy{.log_callback = [](std::string_view) {},
                   .checkpoint_interval = std::chrono::milliseconds(5)};

  JobFixture() {
    options.inputs = {write("photo.ppm", encode_ppm(make_scene_image({40, 30})))};
    options.outputs = {*this / "a.svg", *this / "a.json"};
    options.settings.stages[0].shapes = 8;
    options.settings.generations = 12;
    options.settings.device = cpu;
  }

  [[nodiscard]] bool wait_for_genome(const std::string& name, const Genome& genome) const {
    return wait_until([&] {
      return fs::exists(*this / name) && read_genome_file(*this / name).genome == genome;
    });
  }
};

void run_to_end(Job& job) {
  while (job.step()) {
  }
}

}  // namespace

TEST_CASE("the checkpoint reaches a new genome output without waiting for another generation") {
  const JobFixture fixture;
  Job job(fixture.options, fixture.policy);
  for (int generation = 0; generation < 3; ++generation) {
    REQUIRE(job.step());
    CHECK(fixture.wait_for_genome("a.json", job.get_evolution().best()));
  }
  run_to_end(job);
  CHECK(job.finish() == fixture.options.outputs);
  CHECK(read_genome_file(fixture / "a.json").genome == job.get_evolution().best());
}

TEST_CASE("the checkpoint overwrites no existing file, and is removed after a normal end") {
  const JobFixture fixture;
  fixture.write("a.json", "last week's");
  fixture.write("a.checkpoint.json", "a killed run's");
  Job job(fixture.options, fixture.policy);
  job.step();
  CHECK(fixture.wait_for_genome("a.checkpoint-2.json", job.get_evolution().best()));
  CHECK(read_contents(fixture / "a.json") == "last week's");
  job.finish();
  CHECK_FALSE(fs::exists(fixture / "a.checkpoint-2.json"));
  CHECK(read_contents(fixture / "a.checkpoint.json") == "a killed run's");
}

TEST_CASE("a checkpoint has the permissions of the existing genome output") {
  const JobFixture fixture;
  fs::permissions(fixture.write("a.json", "private"), fs::perms{0600});
  Job job(fixture.options, fixture.policy);
  REQUIRE(fixture.wait_for_genome("a.checkpoint.json", job.get_evolution().best()));
  CHECK(fs::status(fixture / "a.checkpoint.json").permissions() == fs::perms{0600});
}

TEST_CASE("cancel replaces an existing output, and abort writes beside it") {
  const JobFixture fixture;
  fixture.write("a.svg", "finished");
  Job job(fixture.options, fixture.policy);
  job.step();
  // A checkpoint in a new genome output is not an earlier result.
  REQUIRE(fixture.wait_for_genome("a.json", job.get_evolution().best()));
  if (GENERATE(true, false)) {
    job.abort();
    CHECK(job.finish() == Paths{fixture / "a.partial.svg", fixture / "a.json"});
    CHECK(read_contents(fixture / "a.svg") == "finished");
  } else {
    job.cancel();
    CHECK(job.finish() == fixture.options.outputs);
    CHECK_THAT(read_contents(fixture / "a.svg"), StartsWith("<svg"));
  }
}

TEST_CASE("a checkpoint whose file can no longer be written moves") {
  JobFixture fixture;
  Job job(fixture.options, fixture.policy);
  REQUIRE(fixture.wait_for_genome("a.json", job.get_evolution().best()));
  fs::remove(fixture / "a.json");
  fs::create_directory(fixture / "a.json");
  job.step();
  CHECK(fixture.wait_for_genome("a-2.json", job.get_evolution().best()));
}

TEST_CASE("reconfiguration reaches the checkpoint and the job's options") {
  JobFixture fixture;
  fixture.options.settings.generations.reset();
  fixture.options.watch = true;
  Job job(fixture.options, fixture.policy);
  CHECK(job.get_evolution().settings().endless);
  while (job.get_evolution().best().shapes.size() < 8) job.step();
  Settings settings = job.get_evolution().settings();
  settings.stages[0].shapes = 3;
  job.get_evolution().change(settings);
  job.notify_reconfigured();
  CHECK(fixture.wait_for_genome("a.json", job.get_evolution().best()));
  CHECK(job.get_options().settings.shape_count() == 3);
  CHECK_FALSE(job.get_options().settings.endless);
}

TEST_CASE("each export during a run has a new name") {
  const JobFixture fixture;
  Job job(fixture.options, fixture.policy);
  job.step();
  const Genome early_genome = job.get_evolution().best();
  const Paths first_paths = job.export_now();
  run_to_end(job);
  const Paths second_paths = job.export_now();
  CHECK(first_paths ==
        Paths{fixture / "a-snapshot.png", fixture / "a-snapshot.svg", fixture / "a-snapshot.json"});
  CHECK(read_genome_file(first_paths.at(2)).genome == early_genome);
  CHECK(read_genome_file(second_paths.at(2)).genome == job.get_evolution().best());
}

TEST_CASE("a retargeted job writes the same formats under unused names") {
  JobFixture fixture;
  fixture.options.focus.regions = {Rect{30, 20, 5, 5}};
  fixture.options.report = fixture / "report.json";
  fixture.write("cat.svg", "mine");
  const fs::path cat = fixture.write("pets/cat.ppm", encode_ppm(make_scene_image({10, 10})));
  fixture.policy.naming = Naming::unique;
  Job job(retarget_options(fixture.options, cat), fixture.policy);
  run_to_end(job);
  CHECK(job.finish() == Paths{fixture / "cat-2.svg", fixture / "cat-2.json"});
  CHECK_FALSE(fs::exists(fixture / "report.json"));
}

TEST_CASE("a cancelled placeholder still fits") {
  JobFixture fixture;
  fixture.options.max_bytes = 500;
  Job job(fixture.options, fixture.policy);
  for (int generation = 0; generation < 10; ++generation) job.step();
  job.cancel();
  CHECK_FALSE(job.step());
  job.finish();
  CHECK(fs::file_size(fixture / "a.svg") <= 500);
  CHECK_FALSE(job.make_report().finished);
}

TEST_CASE("a device error or allocation failure ends the run, and the best genome is saved") {
  JobFixture fixture;
  fixture.options.layers = {4, 8};
  // No real device fails on demand, so the error is thrown into the step that ends a layer.
  const bool is_device_error = GENERATE(true, false);
  bool should_throw = false;
  fixture.policy.checkpoint_interval = std::chrono::hours(1);
  fixture.policy.log_callback = [&](std::string_view) {
    if (!std::exchange(should_throw, false)) return;
    if (is_device_error) throw DeviceError("injected device error");
    throw std::bad_alloc();
  };
  fixture.write("a-4.svg", "finished");
  Job job(fixture.options, fixture.policy);
  should_throw = true;
  run_to_end(job);
  CHECK_THROWS_WITH(job.finish(),
                    ContainsSubstring(is_device_error ? "injected device error" : "memory"));
  CHECK(read_genome_file(fixture / "a-4.json").genome == job.get_evolution().best());
  CHECK(read_contents(fixture / "a-4.svg") == "finished");
  CHECK(fs::exists(fixture / "a-4.partial.svg"));
}

}  // namespace likeness::test
