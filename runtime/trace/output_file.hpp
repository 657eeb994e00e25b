#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

namespace taemu {

/// A file that is written from its start. Every failure throws std::system_error, which names the file.
class OutputFile {
 public:
  /// Makes the folder if it is missing.
  explicit OutputFile(std::filesystem::path path);

  void write(std::string_view text);
  void close();

 private:
  void check() const;

  std::filesystem::path path_;
  std::ofstream stream_;
};

}  // namespace taemu
