#include "runtime/trace/output_file.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

namespace taemu {

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  if (path_.has_parent_path()) std::filesystem::create_directories(path_.parent_path(), error);
  if (error) throw std::system_error(error, "cannot write " + path_.string());
  stream_.open(path_, std::ios::binary);
  check();
}

void OutputFile::write(std::string_view text) {
  stream_ << text;
  check();
}

void OutputFile::close() {
  stream_.close();
  check();
}

void OutputFile::check() const {
  if (!stream_) throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

}  // namespace taemu
