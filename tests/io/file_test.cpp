#include "app/io/input_file.hpp"
#include "app/io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "support/catch.hpp"
#include "support/temporary_directory.hpp"

namespace likeness::test {
namespace {

namespace fs = std::filesystem;

auto count_entries(const fs::path& directory) {
  return std::distance(fs::directory_iterator(directory), {});
}

TEST_CASE("a file keeps its old contents until the new ones are committed") {
  const TemporaryDirectory directory;
  const fs::path path = directory.write("a", "old");
  {
    OutputFile uncommitted(path);
    uncommitted.write("half");
    CHECK(read_contents(path) == "old");
    const Descriptor unnamed_file(open(directory.path().c_str(), O_WRONLY | O_TMPFILE, 0600));
    // Where the file system allows it, a process killed now would leave nothing.
    CHECK(count_entries(directory.path()) == (unnamed_file.get() >= 0 ? 1 : 2));
  }
  CHECK(read_contents(path) == "old");
  CHECK(count_entries(directory.path()) == 1);
  write_file(path, "new");
  CHECK(read_contents(path) == "new");
  CHECK(count_entries(directory.path()) == 1);
}

TEST_CASE("a replaced file keeps its permissions, and a new one gets the default") {
  const TemporaryDirectory directory;
  const fs::perms default_permissions = status(directory.write("a", "old")).permissions();
  permissions(directory / "a", fs::perms{0640});
  write_file(directory / "a", "new");
  write_file(directory / "b", "new");
  CHECK(status(directory / "a").permissions() == fs::perms{0640});
  CHECK(status(directory / "b").permissions() == default_permissions);
}

TEST_CASE("only a new file takes the permissions of permissions_source") {
  const TemporaryDirectory directory;
  permissions(directory.write("private", "old"), fs::perms{0600});
  permissions(directory.write("existing", "old"), fs::perms{0640});
  write_file(directory / "new", "new", directory / "private");
  write_file(directory / "existing", "new", directory / "private");
  CHECK(status(directory / "new").permissions() == fs::perms{0600});
  CHECK(status(directory / "existing").permissions() == fs::perms{0640});
}

TEST_CASE("a symbolic link is followed, even if it is dangling") {
  const TemporaryDirectory directory;
  fs::create_symlink("real", directory / "link");
  for (const char* text : {"first", "second"}) {
    write_file(directory / "link", text);
    CHECK(is_symlink(directory / "link"));
    CHECK(read_contents(directory / "real") == text);
  }
  fs::create_symlink("loop", directory / "loop");
  CHECK_THROWS_WITH(write_file(directory / "loop", ""), ContainsSubstring("symbolic links"));
}

TEST_CASE("an inherited descriptor is written at its current offset") {
  const TemporaryDirectory directory;
  const Descriptor log(open(directory.write("log", "earlier ").c_str(), O_WRONLY | O_APPEND));
  write_file("/dev/fd/" + std::to_string(log.get()), "later");
  CHECK(read_contents(directory / "log") == "earlier later");
}

TEST_CASE("a closed pipe is distinguished from other failures") {
  std::signal(SIGPIPE, SIG_IGN);
  std::array<int, 2> pipe_descriptors{};
  REQUIRE(pipe(pipe_descriptors.data()) == 0);
  close(pipe_descriptors[0]);
  const Descriptor writer(pipe_descriptors[1]);
  CHECK_THROWS_AS(write_file("/dev/fd/" + std::to_string(writer.get()), "x"), ClosedPipe);
  CHECK_THROWS_WITH(write_file("/dev/full", "x"),
                    "cannot write /dev/full: No space left on device");
}

TEST_CASE("check_writable creates only parent directories") {
  const TemporaryDirectory directory;
  check_writable(directory / "a/b/c.png");
  CHECK(fs::is_empty(directory / "a/b"));
  REQUIRE(mkfifo((directory / "pipe").c_str(), 0600) == 0);
  CHECK_NOTHROW(check_writable(directory / "pipe"));
  CHECK_THROWS_WITH(check_writable(directory / "a"), ContainsSubstring("Is a directory"));
  CHECK_THROWS_WITH(check_writable(directory.write("f", "") / "g"),
                    ContainsSubstring("Not a directory"));
  CHECK_THROWS_WITH(check_writable(directory / std::string(300, 'x')),
                    ContainsSubstring("too long"));
}

TEST_CASE("a name can be reserved only once") {
  const TemporaryDirectory directory;
  CHECK(reserve_file(directory / "new/a"));
  CHECK_FALSE(reserve_file(directory / "new/a"));
  CHECK_THROWS_AS(reserve_file(directory / "new/a/b"), Error);
}

TEST_CASE("reading stops at the limit") {
  const TemporaryDirectory directory;
  CHECK(read_file(directory.write("a", "12345"), 5) == "12345");
  CHECK_THROWS_WITH(read_file(directory / "a", 4), ContainsSubstring("too large"));
  CHECK_THROWS_WITH(read_file("/dev/zero", 1 << 20), ContainsSubstring("too large"));
}

}  // namespace
}  // namespace likeness::test
