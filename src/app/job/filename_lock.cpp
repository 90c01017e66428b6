#include "app/job/filename_lock.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "app/io/output_file.hpp"

namespace likeness {
namespace {

namespace fs = std::filesystem;

std::mutex lock_paths_mutex;
std::set<fs::path> held_lock_paths;

// A dangling symbolic link counts as existing.
bool has_existing_path(const std::vector<fs::path>& files) {
  return std::ranges::any_of(files, [](const fs::path& file) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(file, ignored));
  });
}

}  // namespace

FilenameLock::FilenameLock(const PathLister& list_paths) {
  for (int number = 2; !try_lock(list_paths(suffix_)); ++number) {
    suffix_ = '-' + std::to_string(number);
  }
}

bool FilenameLock::try_lock(const std::vector<fs::path>& files) {
  if (has_existing_path(files)) return false;
  const fs::path& first_file = files.front();
  check_writable(first_file);  // So that a failure names the user's file, not the lock file.
  const fs::path lock_path =
      first_file.parent_path() / ('.' + first_file.stem().string() + ".claim");
  {
    const std::scoped_lock lock(lock_paths_mutex);
    if (!reserve_file(lock_path)) return false;
    held_lock_paths.insert(lock_path);
  }
  lock_path_ = lock_path;
  // Another process may have written its files and released the lock since the first check.
  if (has_existing_path(files)) release();
  return !lock_path_.empty();
}

void FilenameLock::release() noexcept {
  std::error_code ignored;
  const std::scoped_lock lock(lock_paths_mutex);
  if (held_lock_paths.erase(lock_path_) > 0) fs::remove(lock_path_, ignored);
  lock_path_.clear();
}

void FilenameLock::release_all() noexcept {
  std::error_code ignored;
  const std::scoped_lock lock(lock_paths_mutex);
  for (const fs::path& lock_path : held_lock_paths) fs::remove(lock_path, ignored);
  held_lock_paths.clear();
}

}  // namespace likeness
