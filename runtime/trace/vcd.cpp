#include "runtime/trace/vcd.hpp"

#include <algorithm>
#include <bit>
#include <system_error>
#include <utility>

#include <fmt/format.h>

namespace taemu {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{64} << 10;

/// A short code of printable characters. It starts past `#` and `$`, which confuse simple readers.
std::string code_of(std::size_t number) {
  constexpr std::size_t base = '~' - '%' + 1;
  std::string code;
  do {
    code += static_cast<char>('%' + number % base);
    number /= base;
  } while (number > 0);
  return code;
}

}  // namespace

VcdWriter::VcdWriter(const std::filesystem::path& path, const Waveform& waveform, std::string_view timescale)
    : waveform_(waveform), file_(path), wires_(waveform.signals.size()) {
  buffer_ = fmt::format("$version taemu $end\n$timescale {} $end\n", timescale);
  for (const Scope& scope : waveform.scopes) {
    declare(scope);
    if (&scope != &waveform.scopes.front()) buffer_ += "$upscope $end\n";
  }
  buffer_ += "$upscope $end\n$enddefinitions $end\n";
}

VcdWriter::~VcdWriter() {
  try {
    if (!buffer_.empty()) flush();
  } catch (const std::system_error&) {
    // Another error is already on its way to the user.
  }
}

void VcdWriter::declare(const Scope& scope) {
  buffer_ += fmt::format("$scope module {} $end\n", scope.name);
  for (const SignalId id : scope.signals) {
    const Signal& signal = waveform_.signals[id];
    wires_[id].code = code_of(queue_.size());
    queue_.push_back(id);
    buffer_ += fmt::format("$var {} {} {} {}{} $end\n", signal.kind == Signal::Kind::word ? "string" : "wire",
                           signal.width, wires_[id].code, signal.name,
                           signal.width > 1 ? fmt::format(" [{}:0]", signal.width - 1) : "");
  }
}

void VcdWriter::commit(std::int64_t time) {
  const bool first = !std::exchange(started_, true);
  if (!first) {
    std::erase_if(queue_, [&](SignalId id) {
      Wire& wire = wires_[id];
      wire.queued = wire.next != wire.shown;
      return !wire.queued;
    });
    if (queue_.empty()) return;
  }
  if (queue_.size() > 1) std::sort(queue_.begin(), queue_.end());

  put_time(time);
  if (first) buffer_ += "$dumpvars\n";
  for (const SignalId id : queue_) put_value(id);
  if (first) buffer_ += "$end\n";
  queue_.clear();

  // Only whole time steps reach the file, so it opens even if the run is cut short.
  if (buffer_.size() >= buffer_bytes) flush();
}

void VcdWriter::flush() {
  file_.write(std::exchange(buffer_, {}), "\n#");
  buffer_.reserve(2 * buffer_bytes);
}

void VcdWriter::extend(std::int64_t time) { put_time(time); }

void VcdWriter::close() {
  flush();
  file_.close();
}

void VcdWriter::put_time(std::int64_t time) {
  const fmt::format_int digits(time);
  buffer_ += '#';
  buffer_.append(digits.data(), digits.size());
  buffer_ += '\n';
}

void VcdWriter::put_value(SignalId id) {
  const Signal& signal = waveform_.signals[id];
  Wire& wire = wires_[id];
  wire.shown = wire.next;
  wire.queued = false;

  if (signal.kind == Signal::Kind::word) {
    buffer_ += 's';
    buffer_ += waveform_.words[signal.first_word + wire.shown];
    buffer_ += ' ';
  } else {
    const auto bits = static_cast<std::uint64_t>(wire.shown);
    // Readers fill up with zeros on the left.
    const int length = std::clamp(static_cast<int>(std::bit_width(bits)), 1, signal.width);
    if (signal.width > 1) buffer_ += 'b';
    for (int bit = length - 1; bit >= 0; --bit) buffer_ += static_cast<char>('0' + ((bits >> bit) & 1));
    if (signal.width > 1) buffer_ += ' ';
  }
  for (const char character : wire.code) buffer_ += character;
  buffer_ += '\n';
}

}  // namespace taemu
