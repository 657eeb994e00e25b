#include "runtime/hardware/board/host.hpp"

#include <system_error>

#include <fmt/format.h>

#include "model/support/strings.hpp"
#include "runtime/os/program.hpp"

namespace taemu::hardware {
namespace {

using namespace std::chrono_literals;
using SteadyClock = std::chrono::steady_clock;

constexpr std::string_view check_cable = "check its cable and its power, and run again";

}  // namespace

Host::Host(Options options) : options_(std::move(options)) {
  try {
    port_.emplace(options_.port);
  } catch (const std::system_error& problem) {
    fail(fmt::format("is out of reach: {}", problem.what()),
         problem.code() == std::errc::permission_denied
             ? "join the group of that device, which is usually dialout"
             : "plug the board in, and give its serial port as --port");
  }
  head_ = identify();
  // A USB adapter may still hold the answer to an earlier host. Then ours follows within its latency.
  for (int blocks = 0; blocks < 4 && !receive(30ms).empty(); ++blocks) continue;
}

void Host::fail(const std::string& problem, std::string_view advice) const {
  throw os::ToolFailure(fmt::format("error: {} {}\n      = {}", one_line(options_.title), problem, advice));
}

void Host::send(std::string_view bytes) {
  const SteadyClock::time_point limit = SteadyClock::now() + options_.patience;
  try {
    while (!bytes.empty() && SteadyClock::now() < limit) bytes.remove_prefix(port_->write(bytes));
  } catch (const std::system_error& problem) {
    fail(fmt::format("was unplugged: {}", problem.what()), check_cable);
  }
  if (!bytes.empty()) fail("takes no bytes", check_cable);
}

std::string Host::receive(std::chrono::milliseconds patience) {
  const SteadyClock::time_point limit = SteadyClock::now() + patience;
  try {
    while (!options_.should_stop()) {
      // One more look follows the limit, since this process may have been suspended until then.
      const bool is_late = SteadyClock::now() >= limit;
      if (std::string bytes = port_->read(is_late ? 0ms : 25ms); !bytes.empty() || is_late) return bytes;
    }
  } catch (const std::system_error& problem) {
    fail(fmt::format("was unplugged: {}", problem.what()), check_cable);
  }
  return {};
}

std::optional<Head> Host::identify() {
  // The rest of an earlier record may come first, as much as the adapter and the system hold.
  constexpr std::size_t max_bytes = 1 << 18;
  send(identify_command());
  const SteadyClock::time_point limit = SteadyClock::now() + options_.patience;
  std::string bytes;
  while (bytes.size() < max_bytes && SteadyClock::now() < limit) {
    bytes += receive(options_.patience);
    if (options_.should_stop()) return std::nullopt;
    if (const std::optional<Head> head = find_head(bytes)) return head;
  }
  const std::string_view program =
      "program it with --board NAME --program; a board often has two ports, and the second is its UART";
  if (bytes.empty()) fail(fmt::format("is silent: nothing came in {} s", options_.patience / 1s), program);
  if (mentions_head(bytes))
    fail("answers with a bad checksum, or holds the tester of another version of taemu", program);
  fail("answers, but not as a tester does", program);
}

std::optional<Record> Host::run(const Table<PortId, Port>& ports, std::int64_t cycles,
                                std::span<const std::uint64_t> draws, std::uint64_t seed) {
  using State = RecordDecoder::State;
  const std::optional<Head> head = identify();
  if (!head) return std::nullopt;
  if (head != head_) fail("holds another tester than when this command began", "run again");
  RecordDecoder decoder(ports, cycles);
  send(run_command(decoder.board_cycles(), draws));
  State state = State::open;
  std::string bytes;
  while (state == State::open && !(bytes = receive(options_.patience)).empty()) state = decoder.feed(bytes);
  if (state == State::whole) return decoder.take();
  // This ends the run, so that the tester does not go on driving the device.
  send(identify_command());
  if (options_.should_stop()) return std::nullopt;
  const std::string where = fmt::format("cycle {} of the run with seed {}",
                                        std::max<std::int64_t>(0, decoder.reached().count), seed);
  if (state == State::open) fail("fell silent after " + where, check_cable);
  if (state == State::damaged)
    fail(fmt::format("sent a record with a bad checksum, or a bad time after {}", where),
         "bytes were lost or changed on their way; " + std::string(check_cable));
  fail("could not keep its record, which overflowed in " + where,
       "the pins change more often than the UART can tell; look for one that floats or oscillates, or slow "
       "the environment down");
}

void Host::show(bool passed) { send(show_command(passed)); }

}  // namespace taemu::hardware
