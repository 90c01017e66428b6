#include <algorithm>
#include <chrono>
#include <csignal>

#include "cli/workspace.hpp"
#include "support/catch.hpp"

namespace likeness::test {
namespace {

namespace fs = std::filesystem;

const std::string draft_flags = " -n 4 --effort draft";
const StringSet expected_outputs{"a.svg", "b.svg", "deep/a.svg", "deep/er/c.svg"};

class BatchFixture : public Workspace {
 public:
  BatchFixture() {
    unsigned seed = 0;
    for (const char* name : {"a.ppm", "b.PPM", "deep/a.ppm", "deep/er/c.ppm", ".hidden/d.ppm"}) {
      add_image(std::string("in/") + name, ++seed);
    }
    write("in/notes.txt", "not an image");
  }
};

ProcessResult run_under_mpirun(const Workspace& workspace, const std::string& line) {
  Arguments command = split_arguments("mpirun --allow-run-as-root --oversubscribe -np 2");
  command.emplace_back(LIKENESS_PROGRAM);
  for (const std::string& word : split_arguments(line + " --shard auto")) command.push_back(word);
  return run_process(command, {.directory = workspace.path()});
}

void backdate_file(const fs::path& file) {
  fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
}

}  // namespace

TEST_CASE("a batch mirrors a directory, and its outputs equal those of single runs") {
  const BatchFixture workspace;
  const std::string report =
      workspace.expect_success("in -o out/{path}.svg --report -" + draft_flags).out;
  CHECK(workspace.list_files("out") == expected_outputs);
  CHECK(get_json_string(report, "/3/picture") == "in/deep/er/c.ppm");
  workspace.expect_success("in/deep/a.ppm -o single.svg" + draft_flags);
  CHECK(workspace.read_text("out/deep/a.svg") == workspace.read_text("single.svg"));
}

TEST_CASE("a batch can give each image its own report") {
  const BatchFixture workspace;
  workspace.expect_success("in/a.ppm in/b.PPM -o out/{name}.svg --report out/{name}.txt" +
                           draft_flags);
  CHECK(workspace.list_files("out") == StringSet{"a.svg", "a.txt", "b.svg", "b.txt"});
  CHECK(get_json_string(workspace.read_text("out/b.txt"), "/picture") == "in/b.PPM");
}

TEST_CASE("without outputs, images with the same name get different default names") {
  const Workspace workspace;
  workspace.add_image("photo.png", 2);
  workspace.expect_success("." + draft_flags);
  workspace.expect_success("." + draft_flags);
  CHECK(workspace.list_files("output").size() == 4 * 3);
}

TEST_CASE("a bad file is reported and skipped") {
  const BatchFixture workspace;
  workspace.write("in/broken.jpg", "\xff\xd8\xff\xe0 cut short");
  CHECK_THAT(workspace.expect_failure(1, "in missing.png -o out/{path}.svg" + draft_flags),
             ContainsSubstring("in/broken.jpg") && ContainsSubstring("missing.png"));
  CHECK(workspace.list_files("out") == expected_outputs);
}

TEST_CASE("a batch whose outputs conflict is rejected before anything is written") {
  const BatchFixture workspace;
  workspace.add_image("in/b-art.png");
  const StringSet original_files = workspace.list_files();
  CHECK_THAT(workspace.expect_failure(2, "in -o out/{name}.svg"),
             ContainsSubstring("in/a.ppm") && ContainsSubstring("in/deep/a.ppm"));
  CHECK_THAT(workspace.expect_failure(2, "in -o out/{name}.svg --shard 2/4"),
             ContainsSubstring("both"));
  CHECK_THAT(workspace.expect_failure(2, "in -o all.svg"), ContainsSubstring("{name}"));
  CHECK_THAT(workspace.expect_failure(2, "in -o in/{path}-art.png"),
             ContainsSubstring("in/b-art.png"));
  CHECK(workspace.list_files() == original_files);
}

TEST_CASE("a batch that writes among its inputs can be resumed") {
  const BatchFixture workspace;
  const std::string line =
      "in --skip-existing -o " + std::string(GENERATE("in/{path}-art.png", "in/art/{path}.png"));
  workspace.expect_success(line + draft_flags);
  const StringSet expected_files = workspace.list_files();
  CHECK_THAT(workspace.expect_success(line + draft_flags).err, ContainsSubstring("4 already done"));
  CHECK(workspace.list_files() == expected_files);
}

TEST_CASE("--skip-existing resumes an interrupted image") {
  const BatchFixture workspace;
  const auto process =
      workspace.start_process("in -o out/{path}.svg -o out/{path}.json -n 4 --time 999");
  process->send_signal(SIGTERM);
  CHECK(process->wait().status == 128 + SIGTERM);
  CHECK(workspace.list_files("out") == StringSet{"a.unfinished.json"});

  workspace.write("out/a.svg", "what the batch was to replace");
  workspace.write("out/b.svg", "done before");
  workspace.expect_success("in -o out/{path}.svg --skip-existing" + draft_flags);
  CHECK(workspace.list_files("out") == expected_outputs);
  CHECK_THAT(workspace.read_text("out/a.svg"), StartsWith("<svg"));
  CHECK(workspace.read_text("out/b.svg") == "done before");
}

TEST_CASE("an interrupted rerun replaces an earlier checkpoint only if it is no worse") {
  const Workspace workspace;
  const bool is_earlier_better = GENERATE(true, false);
  workspace.add_image("in/a.ppm");
  // At any generation, a 1-shape run beats a nearly black canvas and loses to 30 shapes.
  workspace.expect_success(
      "in/a.ppm --effort draft -o out/a.unfinished.json " +
      std::string(is_earlier_better ? "-n 30" : "-n 1 --palette #111111 --background black"));
  const std::string earlier = workspace.read_text("out/a.unfinished.json");
  const auto process = workspace.start_process("in -o out/{name}.svg -n 1 --time 999");
  process->send_signal(SIGTERM);
  CHECK(process->wait().status == 128 + SIGTERM);
  CHECK(workspace.list_files("out") == StringSet{"a.unfinished.json"});
  CHECK((workspace.read_text("out/a.unfinished.json") == earlier) == is_earlier_better);
}

TEST_CASE("--skip-existing redoes the output of an interrupted single run") {
  const Workspace workspace;
  const auto process = workspace.start_process("photo.ppm -o photo.svg --time 999");
  process->send_signal(SIGTERM);
  CHECK(process->wait().status == 128 + SIGTERM);
  REQUIRE(fs::exists(workspace / "photo.svg"));
  const std::string line = "photo.ppm -o {name}.svg --skip-existing" + draft_flags;
  CHECK_THAT(workspace.expect_success(line).err, ContainsSubstring("1 of 1 done"));
  CHECK_THAT(workspace.expect_success(line).err, ContainsSubstring("0 of 0 done"));
}

TEST_CASE("one image's output can't be another's checkpoint") {
  const Workspace workspace;
  workspace.add_image("in/x.ppm");
  workspace.add_image("in/x.unfinished.ppm");
  CHECK_THAT(workspace.expect_failure(2, "in -o {name}.json" + draft_flags),
             ContainsSubstring("x.unfinished.json"));
  // A later batch with x.ppm would take that output for its checkpoint.
  CHECK_THAT(workspace.expect_failure(
                 2, "in/x.unfinished.ppm -o {name}.json --skip-existing" + draft_flags),
             ContainsSubstring("reserves"));
  CHECK_FALSE(fs::exists(workspace / "x.unfinished.json"));
}

TEST_CASE("a batch whose outputs differ from its inputs only in extension can be resumed") {
  const Workspace workspace;
  workspace.add_image("in/a.ppm");
  workspace.expect_success("in -o in/{name}.png" + draft_flags);
  workspace.add_image("in/b.ppm");
  const std::string line = "in -o in/{name}.png --skip-existing" + draft_flags;
  CHECK_THAT(workspace.expect_success(line).err, ContainsSubstring("1 already done"));
  CHECK(workspace.list_files("in") == StringSet{"a.ppm", "a.png", "b.ppm", "b.png"});

  workspace.add_image("in/a.png", 2);  // An original, which merely has the output's name.
  backdate_file(workspace / "in/a.png");
  CHECK_THAT(workspace.expect_failure(1, line),
             ContainsSubstring("would overwrite the input in/a.png"));
  CHECK(workspace.read_text("in/a.png").starts_with("P6"));
}

TEST_CASE("--skip-existing keeps the report's rows and redoes a newer input") {
  const BatchFixture workspace;
  const std::string line = "in -o out/{path}.svg --skip-existing --report r.json" + draft_flags;
  workspace.expect_success(line);
  const std::string report = workspace.read_text("r.json");
  workspace.expect_success(line);
  CHECK(workspace.read_text("r.json") == report);

  backdate_file(workspace / "out/b.svg");
  CHECK_THAT(workspace.expect_success(line + " --seed 9").err, ContainsSubstring("3 already done"));
  CHECK(get_json_number(workspace.read_text("r.json"), "/1/seed") == 9);
  CHECK(get_json_number(workspace.read_text("r.json"), "/3/seed") ==
        get_json_number(report, "/3/seed"));
  CHECK_THROWS(get_json_string(workspace.read_text("r.json"), "/4/picture"));
}

TEST_CASE("an interrupted batch keeps the rows of the existing report") {
  const BatchFixture workspace;
  workspace.expect_success("in -o out/{path}.svg --report r.json" + draft_flags);
  const std::string report = workspace.read_text("r.json");
  const auto process = workspace.start_process("in -o out/{path}.svg --report r.json --time 999");
  process->send_signal(SIGTERM);
  CHECK(process->wait().status == 128 + SIGTERM);
  CHECK(workspace.read_text("r.json") == report);
}

TEST_CASE("an image whose checkpoint is unreadable or older than it is restarted") {
  const Workspace workspace;
  workspace.expect_success("photo.ppm -o expected.svg" + draft_flags);
  if (GENERATE(true, false)) {
    workspace.write("out/photo.unfinished.json", GENERATE("", "{\"format\": \"like"));
  } else {
    workspace.expect_success("photo.ppm --seed 9 -o out/photo.unfinished.json" + draft_flags);
    backdate_file(workspace / "out/photo.unfinished.json");
  }
  workspace.expect_success("photo.ppm -o out/{name}.svg --skip-existing" + draft_flags);
  CHECK(workspace.list_files("out") == StringSet{"photo.svg"});
  CHECK(workspace.read_text("out/photo.svg") == workspace.read_text("expected.svg"));
}

TEST_CASE("a directory walk counts and skips SVG and camera RAW files") {
  const BatchFixture workspace;
  for (const char* name : {"in/logo.svg", "in/deep/icon.svg"}) {
    workspace.write(name, "<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'/>");
  }
  workspace.write("in/a.dng", "II*");
  CHECK_THAT(workspace.expect_success("in -o out/{path}.svg" + draft_flags).err,
             ContainsSubstring("2 SVG files") && ContainsSubstring("1 camera RAW file"));
  CHECK(workspace.list_files("out") == expected_outputs);
}

TEST_CASE("shards partition a batch with no gap or overlap") {
  const BatchFixture workspace;
  workspace.expect_success("in -o first/{path}.svg --shard 1/3 --report r.json" + draft_flags);
  workspace.expect_success("in -o second/{path}.svg --shard 2/3" + draft_flags);
  workspace.expect_success("in -o third/{path}.svg --shard auto" + draft_flags, {},
                           {.environment = {{"SLURM_PROCID", "2"}, {"SLURM_STEP_NUM_TASKS", "3"}}});
  CHECK(workspace.list_files("first") == StringSet{"a.svg", "deep/er/c.svg"});
  CHECK(workspace.list_files("second") == StringSet{"b.svg"});
  CHECK(workspace.list_files("third") == StringSet{"deep/a.svg"});
  CHECK(get_json_string(workspace.read_text("r-1.json"), "/0/picture") == "in/a.ppm");
  CHECK_THAT(workspace.expect_failure(2, "in -o out/{path}.svg --shard auto"),
             ContainsSubstring("mpirun"));
}

TEST_CASE("mpirun distributes a batch over its processes") {
  const BatchFixture workspace;
  const ProcessResult result =
      run_under_mpirun(workspace, "in -o out/{path}.svg --report r.json" + draft_flags);
  INFO(result.err);
  REQUIRE(result.status == 0);
  CHECK(workspace.list_files("out") == expected_outputs);
  CHECK(get_json_string(workspace.read_text("r-1.json"), "/1/picture") == "in/deep/a.ppm");
  CHECK(get_json_string(workspace.read_text("r-2.json"), "/1/picture") == "in/deep/er/c.ppm");
}

TEST_CASE("under mpirun, one shard's bad file does not abort the others") {
  const Workspace workspace;
  CHECK(
      run_under_mpirun(workspace, "missing.png photo.ppm -o out/{name}.svg -n 4 --time 3").status ==
      1);
  CHECK(workspace.list_files("out") == StringSet{"photo.svg"});
}

TEST_CASE("a batch on a GPU that is missing fails once") {
  const BatchFixture workspace;
  CHECK(std::ranges::count(workspace.expect_failure(1, "in -o out/{path}.svg --device cuda:63"),
                           '\n') == 1);
}

}  // namespace likeness::test
