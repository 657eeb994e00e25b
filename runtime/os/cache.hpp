#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/os/files.hpp"

namespace taemu::os {

/// The files of one build in the user's cache. If the cache cannot be written, they go in a scratch folder
/// that lasts as long as any copy of this object.
class CachedFiles {
 public:
  /// `key` holds all that the files depend on, but for the kind of machine. A new key may remove the least
  /// recently used builds. Throws std::system_error.
  CachedFiles(std::string_view key, std::vector<std::string> names);

  /// True if the files were built from this key, and are undamaged.
  bool are_there() const;
  /// Copies the files into the cache from the folder where they were built. Throws std::system_error.
  void take_from(const std::filesystem::path& folder) const;

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path path(const std::string& name) const { return folder_ / name; }

 private:
  /// The hashes of the key and of the files as they are now.
  std::string checksums() const;

  std::string key_hash_;
  std::vector<std::string> names_;
  std::filesystem::path folder_;
  std::shared_ptr<const ScratchFolder> scratch_;
};

}  // namespace taemu::os
