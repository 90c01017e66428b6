// overwrite_test.cpp: no run destroys a finished output or a file that it reads.
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <string>

#include "app/io/descriptor.hpp"
#include "cli/workspace.hpp"
#include "support/catch.hpp"

namespace likeness::test {
namespace {

namespace fs = std::filesystem;

const std::string draft_command = "photo.ppm --effort draft ";

std::map<std::string, std::string> read_files(const Workspace& workspace,
                                              const std::string& directory = ".") {
  std::map<std::string, std::string> contents;
  for (const std::string& name : workspace.list_files(directory)) {
    contents[name] = workspace.read_text(std::filesystem::path(directory) / name);
  }
  return contents;
}

/// Returns the standard error of a run that SIGINT ends.
std::string interrupt_run(const Workspace& workspace, const std::string& line) {
  const auto process = workspace.start_process("photo.ppm --time 999 " + line);
  process->send_signal(SIGINT);
  const ProcessResult result = process->wait();
  INFO(result.err);
  CHECK(result.status == 128 + SIGINT);
  return result.err;
}

}  // namespace

TEST_CASE("an interrupted run writes beside existing outputs, with their permissions") {
  const Workspace workspace;
  const std::string line = "-n 6 -o a.json -o a.svg -o f/%d.png --duration 0.2 --report r.json";
  workspace.expect_success(draft_command + line);
  fs::permissions(workspace / "a.json", fs::perms{0600});
  const auto original_contents = read_files(workspace);
  CHECK_THAT(interrupt_run(workspace, line + " -o new.png"),
             ContainsSubstring("a.svg is unchanged; the partial result is in a.partial.svg"));
  CHECK_THAT(interrupt_run(workspace, line), ContainsSubstring("a.partial-2.json"));
  CHECK(std::ranges::includes(read_files(workspace), original_contents));
  CHECK(std::ranges::includes(workspace.list_files(), StringSet{"a.partial.json", "f/1.partial.png",
                                                                "r.partial.json", "new.png"}));
  CHECK(fs::status(workspace / "a.partial.json").permissions() == fs::perms{0600});
}

TEST_CASE("an interrupted run replaces the genome that it resumes only if it is no worse") {
  const Workspace workspace;
  workspace.expect_success(draft_command + "-n 12 -o a.json -o a.svg");
  const std::string original_contents = workspace.read_text("a.json");
  const std::string line = "--from a.json -o a.json -o a.svg ";
  SECTION("no worse") {
    interrupt_run(workspace, line);
    CHECK(workspace.list_files() == StringSet{"photo.ppm", "a.json", "a.svg", "a.partial.svg"});
    CHECK(workspace.read_text("a.json") != original_contents);  // It records the new --time.
  }
  SECTION("worse") {
    interrupt_run(workspace, line + GENERATE("-n 2", "--size 12"));
    CHECK(workspace.read_text("a.json") == original_contents);
    CHECK(fs::exists(workspace / "a.partial.json"));
  }
}

TEST_CASE("a signal during an export cancels it, and keeps the existing frames and the genome") {
  const Workspace workspace;
  const std::string outputs = " -o f/%03d.png --duration 8";
  workspace.expect_success(draft_command + "-n 3 -o start.json" + outputs);
  const auto original_contents = read_files(workspace, "f");
  const bool is_render = GENERATE(false, true);
  const std::string command = is_render ? "render start.json" : draft_command + "-n 200";
  Arguments arguments = split_arguments(command + outputs + " --output-size 16000 -j 1");
  arguments.insert(arguments.begin(), LIKENESS_PROGRAM);
  Process process(arguments, {.directory = workspace.path()});
  // The lock file for the staged frames' names appears when the export starts.
  REQUIRE(wait_until([&] { return fs::exists(workspace / "f/.001.partial.claim"); }));
  process.send_signal(SIGINT);
  CHECK(process.wait().status == 128 + SIGINT);
  CHECK(fs::remove(workspace / "f/photo.rescued.json") == !is_render);
  CHECK(read_files(workspace, "f") == original_contents);
}

TEST_CASE("a signal ends a run that is blocked while loading, and no file is left") {
  const Workspace workspace;
  REQUIRE(mkfifo((workspace / "input").c_str(), 0600) == 0);
  Process process({LIKENESS_PROGRAM, "input"}, {.directory = workspace.path()});
  Descriptor writer;
  REQUIRE(wait_until([&] {
    writer.reset(open((workspace / "input").c_str(), O_WRONLY | O_NONBLOCK));
    return writer.get() >= 0;
  }));
  process.send_signal(SIGTERM);
  const ProcessResult result = process.wait();
  CHECK(result.status == 128 + SIGTERM);
  CHECK_THAT(result.err, ContainsSubstring("interrupted while loading"));
  CHECK(workspace.list_files() == StringSet{"photo.ppm", "input"});
}

TEST_CASE("no output or report overwrites a config, palette, kernel or starting genome") {
  const Workspace workspace;
  workspace.write("inner.toml", "shapes = 3\n");
  workspace.write("outer.toml", "config = 'inner.toml'\n");
  workspace.write("colors.gpl", "GIMP Palette\n0 0 0\n255 255 255\n");
  workspace.write("kernel.csv", "0,1,0\n1,-4,1\n0,1,0\n");
  workspace.expect_success(draft_command + "-n 2 -o photo.json -o start --format json");
  const auto original = read_files(workspace);
  for (const char* line :
       {"--config inner.toml --report inner.toml", "--config outer.toml --report inner.toml",
        "--config outer.toml -o inner.toml --format svg",
        "--palette colors.gpl --report colors.gpl", "--focus-kernel kernel.csv --report kernel.csv",
        "--from start -o start --format png", "--config outer.toml --report inner.toml --shard 1/1",
        "--from photo.json -o {name}.json --shard 1/1"}) {
    CAPTURE(line);
    CHECK_THAT(workspace.expect_failure(2, draft_command + line),
               ContainsSubstring("would overwrite the input"));
    CHECK(read_files(workspace) == original);
  }
}

TEST_CASE("a resumed checkpoint is removed once its outputs supersede it") {
  const Workspace workspace;
  const std::string checkpoint = GENERATE("a.checkpoint.json", "a.checkpoint-2.json");
  workspace.expect_success(draft_command + "-n 8 -o " + checkpoint);
  const std::string resume = draft_command + "--from " + checkpoint;
  workspace.expect_success(resume + " -o other.json");
  workspace.expect_success(resume + " -o a.json -n 2");
  REQUIRE(fs::exists(workspace / checkpoint));
  workspace.expect_success(resume + " -o a.json");
  CHECK(workspace.list_files() == StringSet{"photo.ppm", "a.json", "other.json"});
}

TEST_CASE("a frame sequence is replaced whole, and a shorter one is rejected") {
  const Workspace workspace;
  workspace.expect_success(draft_command + "-n 3 -o a.json -o f/%d.png --duration 0.4");
  const auto original_contents = read_files(workspace, "f");
  const std::string command = GENERATE("render a.json", "photo.ppm --effort draft -n 3");
  CHECK_THAT(workspace.expect_failure(2, command + " -o f/%d.png --duration 0.2"),
             ContainsSubstring("f/6.png to f/10.png"));
  CHECK(read_files(workspace, "f") == original_contents);
  workspace.expect_success(command + " -o f/%d.png --duration 0.4 --output-size 12");
  CHECK(workspace.list_files("f").size() == 10);
  CHECK(workspace.load_image("f/10.png").size == Size{12, 8});
}

TEST_CASE("a genome is flushed before its rename, and its directory afterwards") {
  const Workspace workspace;
  Arguments command =
      split_arguments("strace -f -o trace -e trace=fsync,rename,renameat,renameat2");
  command.emplace_back(LIKENESS_PROGRAM);
  command.append_range(split_arguments(draft_command + "-n 2 -o a.json"));
  // LeakSanitizer does not work under ptrace.
  run_process(command,
              {.directory = workspace.path(), .environment = {{"LSAN_OPTIONS", "detect_leaks=0"}}});
  const std::string trace = workspace.read_text("trace");
  const std::size_t rename_offset = trace.find("a.json");
  REQUIRE(rename_offset != std::string::npos);
  CHECK(trace.substr(0, rename_offset).contains("fsync("));
  CHECK(trace.substr(rename_offset).contains("fsync("));
}

}  // namespace likeness::test
