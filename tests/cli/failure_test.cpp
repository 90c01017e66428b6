#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "cli/workspace.hpp"
#include "support/catch.hpp"

namespace likeness::test {

namespace fs = std::filesystem;

TEST_CASE("usage errors exit with 2, other failures with 1, and neither leaves a file") {
  const Workspace workspace;
  workspace.write("notes.png", "not an image");
  CHECK_THAT(workspace.expect_failure(2, "photo.ppm --shaeps 3"), ContainsSubstring("shapes"));
  CHECK_THAT(workspace.expect_failure(2, "photo.ppm -o a.xyz"), ContainsSubstring("a.xyz"));
  CHECK_THAT(workspace.expect_failure(2, "photo.ppm -o out/"),
             ContainsSubstring("'out/{name}.png'"));
  CHECK_THAT(workspace.expect_failure(2, "photo.ppm -o -"), ContainsSubstring("--format"));
  CHECK_THAT(workspace.expect_failure(2, "photo.ppm --shape curve -o a.forza.json"),
             ContainsSubstring("curve"));
  CHECK_THAT(workspace.expect_failure(2, "photo.ppm --max-bytes 900 --layers 2,3"),
             ContainsSubstring("layers"));
  CHECK_THAT(workspace.expect_failure(2, "photo.ppm --max-bytes 900 --animate shapes"),
             ContainsSubstring("still"));
  CHECK_THAT(workspace.expect_failure(1, "missing.png"), ContainsSubstring("missing.png"));
  CHECK_THAT(workspace.expect_failure(1, "notes.png"), ContainsSubstring("notes.png"));
  CHECK_THAT(workspace.expect_failure(1, "photo.ppm --device cuda:63"), StartsWith("likeness: "));
  CHECK_THAT(workspace.expect_failure(1, "photo.ppm --time 999 -o photo.ppm/a.png"),
             ContainsSubstring("a.png"));
  CHECK(workspace.list_files() == StringSet{"photo.ppm", "notes.png"});
}

TEST_CASE("an output that is an input, by any name, is rejected") {
  const Workspace workspace;
  workspace.add_image("in.png");
  workspace.add_image("frame002.png");
  workspace.expect_success("photo.ppm -n 2 --effort draft -o start.json");
  fs::create_symlink("in.png", workspace / "link.png");
  fs::create_hard_link(workspace / "in.png", workspace / "twin.png");
  for (const char* line :
       {"in.png -o in.png", "in.png -o ./in.png", "in.png -o link.png", "link.png -o twin.png",
        "in.png -o new/../in.png", "in.png -o {name}.png", "in.png --report in.png",
        "photo.ppm --focus in.png -o in.png", "frame002.png -o frame%03d.png",
        "photo.ppm --from start.json --report start.json"}) {
    CAPTURE(line);
    CHECK_THAT(workspace.expect_failure(2, line), ContainsSubstring("would overwrite the input"));
    CHECK(workspace.read_text("in.png").starts_with("P6"));
  }
}

TEST_CASE("two outputs that are one file are rejected") {
  const Workspace workspace;
  fs::create_directory_symlink(".", workspace / "here");
  CHECK_THAT(workspace.expect_failure(2, "photo.ppm -o a.png -o here/a.png"),
             ContainsSubstring("one file"));
  fs::create_symlink("a.png", workspace / "link.svg");
  CHECK_THAT(workspace.expect_failure(2, "photo.ppm -o a.png -o link.svg"),
             ContainsSubstring("one file"));
  CHECK_THAT(workspace.expect_failure(2, "photo.ppm -o a.json --report a.json"),
             ContainsSubstring("one file"));
  CHECK_THAT(workspace.expect_failure(2, "photo.ppm -o - --format svg --report -"),
             ContainsSubstring("standard output"));
}

TEST_CASE("a signal saves everything, and then ends the program") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP);
  const Workspace workspace;
  const auto process =
      workspace.start_process("photo.ppm --time 999 -o a.png -o a.json --report r.json");
  process->send_signal(signal);
  CHECK(process->wait().status == 128 + signal);
  CHECK(workspace.list_files() == StringSet{"photo.ppm", "a.png", "a.json", "r.json"});
  CHECK(workspace.load_image("a.png").size == photo_size);
  CHECK(workspace.load_genome("a.json").shapes.size() ==
        get_json_number(workspace.read_text("r.json"), "/shapes"));
}

TEST_CASE("concurrent runs take different default names") {
  const Workspace workspace;
  const auto first = workspace.start_process("photo.ppm -n 4 --time 999");
  workspace.expect_success("photo.ppm -n 3 --effort draft");
  first->send_signal(SIGTERM);
  first->wait();
  CHECK(workspace.list_files("output") == StringSet{"photo.png", "photo.svg", "photo.json",
                                                    "photo-2.png", "photo-2.svg", "photo-2.json"});
  CHECK(workspace.load_genome("output/photo-2.json").shapes.size() == 3);
}

TEST_CASE("a killed run leaves a valid checkpoint that another run resumes") {
  const Workspace workspace;
  const auto process = workspace.start_process("photo.ppm -n 10 --time 999 -o a.png");
  // Most of the wait for the first checkpoint needs no CPU time.
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  process->send_signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(9500));
  process->send_signal(SIGCONT);
  REQUIRE(wait_until([&] { return process->read_stderr().contains("a.checkpoint.json"); }));
  process->send_signal(SIGKILL);
  process->wait();
  CHECK(workspace.list_files() == StringSet{"photo.ppm", "a.checkpoint.json"});
  workspace.expect_success("photo.ppm --from a.checkpoint.json --effort draft -o b.json");
  CHECK(workspace.load_genome("b.json").shapes.size() == 10);
}

TEST_CASE("a resumed run keeps its shape settings and never ends worse") {
  const Workspace workspace;
  const std::string first =
      workspace.expect_success("photo.ppm -n 15 --shape circle --size 40 -o a.json --report -").out;
  const std::string second =
      workspace.expect_success("photo.ppm --from a.json --generations 2 -o a.json --report -").out;
  CHECK(get_json_number(second, "/fitness") <= get_json_number(first, "/fitness"));
  CHECK(get_json_number(second, "/width") == 40);

  const std::size_t count = GENERATE(6, 25);
  workspace.expect_success("photo.ppm --from a.json --size 48 --effort draft -o b.json -n",
                           {std::to_string(count)});
  const Genome resumed = workspace.load_genome("b.json");
  CHECK(resumed.shapes.size() == count);
  CHECK(resumed.shapes.back().kind == ShapeKind::circle);
}

TEST_CASE("a resumed placeholder never ends worse") {
  const Workspace workspace;
  const std::string line = "photo.ppm --max-bytes 500 --report - ";
  const auto first = workspace.expect_success(line + "-o a.json -o a.svg");
  const auto second = workspace.expect_success(line + "--effort draft --from a.json -o b.svg");
  CHECK(get_json_number(second.out, "/fitness") <= get_json_number(first.out, "/fitness"));
  CHECK(workspace.read_text("b.svg").size() <= 500);
}

TEST_CASE("a genome that records no size is resumed on its own canvas") {
  const Workspace workspace;
  workspace.expect_success("photo.ppm -n 6 --size 30 --effort draft -o a.geometrize.json");
  workspace.expect_success("photo.ppm --from a.geometrize.json --effort draft -o b.json");
  CHECK(workspace.load_genome("b.json").canvas ==
        workspace.load_genome("a.geometrize.json").canvas);
}

TEST_CASE("a full disk fails only its own output, and the genome is kept") {
  const Workspace workspace;
  fs::create_symlink("/dev/full", workspace / "full.png");
  const std::string message =
      workspace.expect_failure(1, "photo.ppm -n 5 --effort draft -o full.png -o a.svg");
  CHECK_THAT(message, ContainsSubstring("full.png") && ContainsSubstring("a.rescued.json"));
  workspace.expect_success("render a.rescued.json -o b.svg");
  CHECK(workspace.read_text("a.svg") == workspace.read_text("b.svg"));
}

TEST_CASE("if the output directory is removed, the genome goes to a fallback directory") {
  const Workspace workspace;
  const auto process =
      workspace.start_process("photo.ppm -n 5 --time 999 -o out/a.png -o out/a.json");
  fs::remove(workspace / "out");
  workspace.write("out", "now a file");
  process->send_signal(SIGTERM);
  const ProcessResult result = process->wait();
  CHECK(result.status == 1);
  CHECK_THAT(result.err, ContainsSubstring("kept in a.rescued.json"));
  CHECK(workspace.load_genome("a.rescued.json").picture == photo_size);
}

TEST_CASE("a closed pipe prints no error, and the other outputs are written") {
  const Workspace workspace;
  std::array<int, 2> pipe_descriptors{};
  REQUIRE(pipe(pipe_descriptors.data()) == 0);
  close(pipe_descriptors[0]);
  const ProcessResult result =
      workspace.run("photo.ppm -n 5 --effort draft --quiet -o a.png -o -", {"--format", "svg"},
                    {.out_descriptor = pipe_descriptors[1]});
  CHECK(result.status == 128 + SIGPIPE);
  CHECK(result.err.empty());
  workspace.expect_success("photo.ppm -n 5 --effort draft -o b.png", {},
                           {.err_descriptor = pipe_descriptors[1]});
  close(pipe_descriptors[1]);
  CHECK(workspace.list_files() == StringSet{"photo.ppm", "a.png", "b.png"});
}

}  // namespace likeness::test
