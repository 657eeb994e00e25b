#pragma once

#include <filesystem>
#include <string>

// Tells the files that taemu wrote from those of its user, by what they hold.

namespace taemu::os {

/// Ends the text of an export, a view or a test with a comment that holds its checksum, so that an edit
/// shows. The file's extension says how to write one, and a kind of file with no comments stays as it is.
std::string sealed(const std::filesystem::path& name, std::string text);

/// True for a file that is still as `sealed` made it.
bool is_unedited(const std::filesystem::path& path);

/// True for a JSON, JUnit or HTML report.
bool is_own_report(const std::filesystem::path& path);

/// True if nothing of the user's is lost by writing there: no regular file, an empty one, or one as taemu
/// wrote it. `ignores_edits` is for the copies in a folder that a tool works in.
bool is_replaceable(const std::filesystem::path& path, bool ignores_edits = false);

/// Throws the BadInput that says that this file is not as taemu wrote it, and will not be replaced.
[[noreturn]] void refuse_to_replace(const std::filesystem::path& path);

inline void check_replaceable(const std::filesystem::path& path, bool force) {
  if (!force && !is_replaceable(path)) refuse_to_replace(path);
}

}  // namespace taemu::os
