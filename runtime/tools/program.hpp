#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace taemu {

/// An outside tool is missing or broke. `what()` is the whole message.
class ToolFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ProgramLimits {
  std::chrono::milliseconds time{};
  std::size_t output_bytes = 0;
  std::function<bool()> should_stop;
};

struct ProgramResult {
  enum class End : std::uint8_t { exited, signalled, not_started, timed_out, too_much_output, stopped };

  End end = End::exited;
  int code = 0;  // the exit status, the signal, or the errno of the start
  std::string out;
  std::string err;
};

/// Runs a program with no shell and no input. When this returns, all that it started has been ended.
ProgramResult run_program(const std::vector<std::string>& arguments, const ProgramLimits& limits);

/// A new folder for temporary files, removed with all in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace taemu
