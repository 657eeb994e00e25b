#include "runtime/os/cache.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sys/utsname.h>
#include <unistd.h>

#include <fmt/format.h>

#include "model/support/hash.hpp"

namespace taemu::os {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_cached = 200;
constexpr const char* checksums_file = "checksums";

fs::path cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache == '/') return fs::path(cache) / "taemu";
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? fs::path(home) / ".cache" / "taemu" : fs::path();
}

/// Removes all but the `max_cached` most recently used entries. Another taemu may be doing the same, so
/// errors are ignored.
void prune(const fs::path& cache) {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(cache, ignored))
    entries.emplace_back(entry.last_write_time(ignored), entry.path());
  std::sort(entries.rbegin(), entries.rend());
  for (std::size_t i = max_cached; i < entries.size(); ++i) fs::remove_all(entries[i].second, ignored);
}

/// The folder of this name in the cache, marked as just used; empty if there can be none.
fs::path cache_entry(const std::string& name) {
  const fs::path cache = cache_folder();
  if (cache.empty()) return {};
  const fs::path folder = cache / name;
  std::error_code error;
  if (fs::create_directories(folder, error)) prune(cache);
  if (!error) fs::last_write_time(folder, fs::file_time_type::clock::now(), error);
  return error ? fs::path() : folder;
}

/// The machine's architecture, such as "x86_64", and its processor's model and features. It belongs in a
/// cache key, since machines of several kinds may share a home folder.
std::string machine_kind() {
  utsname system{};
  uname(&system);
  std::string kind = &system.machine[0];
  // A compiler may be told to use all of this processor's features, so they are part of the kind.
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line) && !line.empty();) {
    for (const std::string_view field : {"model name", "flags", "Features", "CPU part", "isa"})
      kind += line.starts_with(field) ? "\n" + line : "";
  }
  return kind;
}

}  // namespace

CachedFiles::CachedFiles(std::string_view key, std::vector<std::string> names)
    : key_hash_(content_hash(fmt::format("{}\n{}", key, machine_kind()))),
      names_(std::move(names)),
      folder_(cache_entry(key_hash_)) {
  if (!folder_.empty() && access(folder_.c_str(), W_OK) == 0) return;
  scratch_ = std::make_shared<ScratchFolder>();
  folder_ = fs::absolute(scratch_->path());
}

bool CachedFiles::are_there() const { return read_file(path(checksums_file)) == checksums(); }

void CachedFiles::take_from(const fs::path& folder) const {
  for (const std::string& name : names_) {
    // Another taemu may be running the old file.
    const fs::path draft = draft_of(path(name));
    fs::copy_file(folder / name, draft, fs::copy_options::overwrite_existing);
    fs::rename(draft, path(name));
  }
  write_file(path(checksums_file), checksums());
}

std::string CachedFiles::checksums() const {
  std::string text = key_hash_ + '\n';
  for (const std::string& name : names_)
    text += fmt::format("{} {}\n", content_hash(read_file(path(name))), name);
  return text;
}

}  // namespace taemu::os
